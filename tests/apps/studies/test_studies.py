"""`crownhead problem` and `crownhead puzzles`, run as a user runs them."""

import re
from contextlib import suppress
from html import escape

import pytest

from crownhead import Board, Limit, pdn
from crownhead.apps.analysis.inputs import Inputs
from crownhead.apps.analysis.run import choose_settings
from crownhead.apps.studies import problems
from crownhead.apps.studies.running import open_study
from support import process
from support.analyses import CARELESS, MARKUP, rows_of

QUICK = ("--nodes", 2000, "--jobs", 1)
# Gould gives both as draws.
PROBLEMS = """[Event "Gould 30"] [FEN "W:WK27,32:BK18,K19,28"] 1/2-1/2
[Event "Gould 28"] [FEN "W:WK10,K15:BK3,K4,K12"] 1/2-1/2
"""
# The last is the first with the colours reversed.
PUZZLES = ["B:WK31,K32:BK22,K23,28", "W:W7,K18:B10,K11", "W:WK10,K11,5:BK1,K2"]


def solved(path, nodes=2000):
    """Interrupted once all is solved, so that the journal stays."""
    settings = choose_settings(Limit(nodes=nodes), {}, all_moves=True)
    with suppress(KeyboardInterrupt), open_study(settings, [], [], path, 1, None) as study:
        found = list(problems.solve_all(Inputs([str(path.with_name("in.pdn"))]), study))
        raise KeyboardInterrupt
    return found


@pytest.fixture
def output(tmp_path):
    (tmp_path / "in.pdn").write_text(PROBLEMS)
    return tmp_path / "out.txt"


def test_a_wrong_result_is_flagged_and_a_game_costs_only_itself():
    done = process.run("problem", "-", "--format", "jsonl", *QUICK, stdin=PROBLEMS + CARELESS)
    wrong, right = rows_of(done.stdout)
    assert (wrong["result"], wrong["published"], wrong["published_wrong"]) == ("loss", "draw", True)
    assert (right["result"], right["published_wrong"]) == ("draw", False)
    assert right["line"][0].items() >= {"move": "15-11", "holds": ["15-11"]}.items()
    assert "record 3: this is a whole game" in done.stderr
    assert (done.stderr.endswith("wrong in Gould 30\n"), done.returncode) == (True, 1)


def test_the_text_and_the_pdn_say_the_same(output):
    wrong, right = solved(output)
    assert "The published result, that White draws, is wrong." in problems.as_text(wrong)
    assert re.search(r"1\. \.\.\. +15-11\*\n", problems.as_text(right))
    for each, result in ((wrong, "1-0"), (right, "1/2-1/2")):
        [record] = pdn.parse(problems.as_pdn(each))
        assert (record.error, record.result) == (None, result)
        assert record.moves == [step.move for step in each.problem.line]
        branches = sum(len(node.variations) for node in record.nodes)
        assert branches == len(each.problem.defences) + len(each.problem.tries)
        assert ("PublishedResult" in record.tags) == (each is wrong)


def test_a_defence_that_comes_back_to_the_solution_says_so(output):
    output.with_name("in.pdn").write_text("B:WK8,12,13:BK1,3,6")
    [gould_3] = solved(output)
    text = problems.as_text(gould_3)
    assert re.search(r"1\.\.\. (8-4|8-11) 2\. 5-9 \S+, transposing\n", text)
    assert re.search(r"1\.\.\. 13-9 .*\d\*?\n", text)
    assert "Transposes" in problems.as_pdn(gould_3)


def test_a_stopped_run_resumes_to_the_same_output_but_serves_no_other(output, monkeypatch):
    first = solved(output)
    monkeypatch.setattr(problems, "solve_problem", lambda *_, **__: pytest.fail("solved again"))
    for write in (problems.as_text, problems.as_jsonl, problems.as_pdn):
        assert list(map(write, solved(output))) == list(map(write, first))
    with pytest.raises(pytest.fail.Exception):
        solved(output, nodes=3000)


def test_puzzles_come_once_each_easiest_first_with_the_answers_apart(tmp_path):
    games = "".join(pdn.dumps(pdn.Record({"Event": MARKUP}, fen)) for fen in PUZZLES)
    arguments = ["puzzles", "-", "-o", "page.html", "--pdn", "all.pdn", "--title", MARKUP, *QUICK]
    assert process.run(*arguments, stdin=games, cwd=tmp_path).returncode == 0
    records = list(pdn.read(tmp_path / "all.pdn"))
    assert [record.start() for record in records] == [Board(PUZZLES[1]), Board(PUZZLES[0])]
    assert [(r.result, r.nodes[0].nags) for r in records] == [("0-1", (1,)), ("1-0", (1,))]
    diagrams, answers = (tmp_path / "page.html").read_text("utf-8").split('id="answers"')
    assert (diagrams.count("<svg"), "<img" in diagrams, "<script" in diagrams) == (2, False, False)
    assert f"<h1>{escape(MARKUP)}</h1>" in diagrams
    for record in records:
        assert (record.moves[0] in diagrams, f"{record.moves[0]}!" in answers) == (False, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.pdn", "page.html"]


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["problem"], "nothing to solve"),
        (["problem", "--fen", "startpos", "--prove", "nan"], "--prove takes"),
        (["problem", "--fen", "startpos", "-o", "a.html"], "text (.txt), jsonl and pdn"),
        (["puzzles", "-", "--grades", "6"], "--grades takes"),
        (["puzzles", "-", "-o", "a.pdn", *QUICK], "nothing to write"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing_behind(arguments, cause, tmp_path):
    done = process.run(*arguments, stdin="11-15 *", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert cause in done.stderr


@pytest.mark.system
def test_problems_are_the_same_on_a_cluster(cluster):
    arguments = ["problem", "-", "--nodes", 2000]
    here = process.run(*arguments, "--jobs", 1, stdin=PROBLEMS)
    there = process.run(*arguments, "--cluster", cluster.address, stdin=PROBLEMS)
    assert (there.returncode, there.stdout) == (0, here.stdout)
