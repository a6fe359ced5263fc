"""All that one link leads to: two seats, a game, and its rematches."""

import secrets
from dataclasses import dataclass, field

from crownhead import CrownheadError, pdn
from crownhead.apps.play.share.referee import NOBODY, Referee, Terms

#: The seats.
HOST, GUEST = 0, 1
SECRET_BYTES = 16
MAX_NAME_LENGTH = 30
MAX_EARLIER_GAMES = 50

_UNNAMED = ("Host", "Guest")


@dataclass
class Sitting:
    """Lists of two are by seat."""

    game: Referee
    #: In hexadecimal, since a messenger may take a dash at the end of a link for punctuation.
    secret: str = field(default_factory=lambda: secrets.token_hex(SECRET_BYTES))
    #: The link's; 0 until it has one.
    port: int = 0
    names: list[str] = field(default_factory=lambda: ["", ""])
    #: The games before this one, as PDN.
    earlier: list[str] = field(default_factory=list)
    #: From those games.
    half_points: list[int] = field(default_factory=lambda: [0, 0])
    rematch_offered_by: int = NOBODY
    #: The name in the host's list of the last game that went there, and that game's `id`.
    last_filed: str = ""
    last_filed_id: int = NOBODY

    def side_of(self, seat: int) -> int:
        """Also the seat of a side."""
        return seat ^ self.game.terms.host_side

    def admits(self, secret: str) -> bool:
        return secret.isascii() and secrets.compare_digest(secret, self.secret)

    def rename(self, seat: int, name: str) -> None:
        name = "".join(filter(str.isprintable, " ".join(name.split())))
        if len(name) > MAX_NAME_LENGTH:
            raise CrownheadError(f"a name has at most {MAX_NAME_LENGTH} characters")
        self.names[seat] = name

    def record(self) -> pdn.Record:
        seats = map(self.side_of, (0, 1))
        return self.game.record(*(self.names[seat] or _UNNAMED[seat] for seat in seats))

    def score(self) -> list[int]:
        """In half points, this game's included."""
        score = self.half_points.copy()
        if outcome := self.game.outcome():
            for side in (0, 1) if outcome["winner"] is None else [outcome["winner"]] * 2:
                score[self.side_of(side)] += 1
        return score

    @property
    def has_play(self) -> bool:
        """Whether there is anything in this game to keep."""
        return bool(self.game.moves_made or self.game.is_over)

    @property
    def is_filed(self) -> bool:
        return self.last_filed_id == self.game.id

    def begin(self, terms: Terms) -> None:
        if self.has_play:
            self.earlier = [*self.earlier, pdn.dumps(self.record())][-MAX_EARLIER_GAMES:]
        self.half_points = self.score()
        self.game, self.rematch_offered_by = Referee(terms), NOBODY

    def with_new_link(self, terms: Terms) -> "Sitting":
        """For another friend, who is to learn nothing of this one."""
        names = [self.names[HOST], ""]
        return Sitting(Referee(terms), port=self.port, names=names, last_filed=self.last_filed)
