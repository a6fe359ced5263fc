"""An opening as a tree, and `book show`, leave no legal move out."""

import pytest

from crownhead import Board, pdn
from crownhead.apps.book import display
from crownhead.apps.book.tree import Tree
from crownhead.book import Book
from crownhead.games.base import Evaluation
from support import process
from support.books import board_after, book_of, entry


def grown(book, line, positions=20, plies=30):
    tree = Tree(book, board_after(line), Evaluation(), None)
    tree.grow(positions, plies, lambda: None)
    [record] = pdn.parse(pdn.dumps(tree.record))
    assert record.error is None
    return record


def choices(board, nodes):
    """Each position that has moves in the tree, with them."""
    board = board.copy()
    for node in nodes:
        yield board.copy(), [node, *(line.nodes[0] for line in node.variations)]
        for line in node.variations:
            after = board.copy()
            after.push(line.nodes[0].move)
            yield from choices(after, line.nodes[1:])
        board.push(node.move)


def check_complete(record, plies):
    found = list(choices(record.board(plies), record.nodes[plies:]))
    for board, nodes in found:
        assert sorted(node.move for node in nodes) == sorted(board.legal_moves)
    assert len({board.fen() for board, _ in found}) == len(found)
    return found


def test_every_position_in_the_tree_has_all_its_moves_and_comes_once():
    record = grown(Book(), "11-15 23-19 8-11", 60)
    assert sum(len(nodes) > 1 for _, nodes in check_complete(record, 3)) == 60
    assert record.moves[3:] == Book().line(record.board(3), len(record.moves) - 3)
    assert "Old Faithful" in record.tags["Event"]
    assert max(board.ply() for board, _ in check_complete(grown(Book(), "9-13", 20, 2), 1)) == 2


def test_only_moves_losses_and_traps_are_marked(tmp_path):
    # No glance would give a man away with 23-18, so the moves that it likes are traps.
    entries = entry("", {"9-14": 0, "9-13": -25, "12-16": -45}), entry("9-14", {"23-18": 0})
    record = grown(book_of(tmp_path / "a.book", *entries), "")
    firsts, replies = ({n.move: n for n in nodes} for _, nodes in check_complete(record, 0))
    said = {move: (node.nags, node.comment.partition(",")[0]) for move, node in firsts.items()}
    assert (said["9-13"], said["12-16"]) == (((6,), "Weak"), ((2,), "Probably loses"))
    assert (firsts["9-14"].nags, "Sets a trap" in firsts["9-14"].comment) == ((5,), True)
    only = replies.pop("23-18")
    assert (only.nags, only.comment[:9]) == ((1,), "Only move")
    assert {node.nags for node in replies.values()} == {(2,)}
    assert {node.comment[:4] for node in replies.values()} == {"Trap", "Lose"}


@pytest.mark.system
def test_a_search_goes_on_where_the_book_ends_and_is_the_same_for_any_jobs(tmp_path):
    book_of(tmp_path / "a.book", entry("", {"9-14": 1}))
    arguments = ["book", "tree", "--ballot", 1, "--book", tmp_path / "a.book", "--positions", 12]
    assert "add --nodes" in process.run(*arguments).stderr
    one, two = (process.run(*arguments, "--nodes", 2000, "--jobs", n).stdout for n in (1, 2))
    [record] = pdn.parse(one)
    assert (one, record.moves[:3]) == (two, ["9-13", "21-17", "5-9"])
    assert all("by search" in n.comment for _, nodes in check_complete(record, 3) for n in nodes)


@pytest.mark.parametrize("fen", [None, "B:W32:B1,2"], ids=["in the book", "not in it"])
def test_show_accounts_for_every_legal_move(tmp_path, capsys, fen):
    board = Board(fen=fen)
    shown = display.describe(book_of(tmp_path / "a.book", entry("", {"9-14": 1})), board)
    moves = [move["move"] for move in shown["moves"] + shown["other_moves"]]
    assert sorted(moves) == sorted(board.legal_moves)
    display.print_position(board, shown)
    text = capsys.readouterr().out
    assert all(move in text for move in moves)
