"""How records write the card battle."""

from crownhead.games.notation import OR_BACK, Notation


class CardsNotation(Notation):
    move = rf"(?:[A-Za-z][0-9]{OR_BACK})++(?!\w)|(?i:pass)\b"
    position = (
        r"\b(?:[0-9]++:){2}[-\w]++:[-\w]++:[-\w/,]+(?: +\w*:[-\w/,:]+)?(?: +[0-9]+(?![.\w]))?"
    )
    slip = r"\b(?:[A-Z][0-9]+)+[A-Z]?\b"


notation = CardsNotation()
