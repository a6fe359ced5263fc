import subprocess

import pytest

from crownhead import Board, Engine, Limit
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.proving import farming, job
from crownhead.apps.proving.survey import read_cases
from crownhead.proofs import Bounds, Proof
from crownhead.proofs.proving import Prover
from crownhead.search.knowledge import Knowledge
from crownhead.search.request import resolve
from support.matches import wait_until
from support.process import COMMAND, run, script
from support.proofs import DRAW, EXCHANGE, LONG_LOSS, SHORT_WIN

FOUR = ["--option", "EgdbPieces=4"]
# Three kings each: about 200,000 nodes.
LONG_DRAW = "W:WK1,K5,K6:BK27,K28,K32"


def new_job(fen, tree=None, workers=None):
    board, options = Board(fen), {**Engine(egdb_pieces=4).options}
    prover = Prover(Knowledge(board.game, options, None), 16, 1)
    work = job.Job(board, prover, workers and farming.Farm(prover, workers, options), tree, str)
    return work, lambda nodes=None: work.search(resolve(options, board, Limit(nodes=nodes)), None)


def test_a_proof_is_made_checked_and_exported(tmp_path):
    path = tmp_path / "a.proof"
    done = run("prove", "--fen", "-", *FOUR, "--output", path, stdin=LONG_LOSS)
    assert (done.returncode, done.stdout.splitlines()[-1], done.stderr) == (0, "proved loss", "")
    assert list(tmp_path.iterdir()) == [path]
    assert "Black wins\nsound" in run("proof", "check", "-", *FOUR, stdin=path.read_bytes()).stdout
    assert run("proof", "export", path).stdout.splitlines() == list(Proof.open(path).export())
    done = run("proof", "check", path, "--option", "EgdbPieces=3")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


@pytest.mark.system
def test_an_unproved_position_leaves_its_tree_and_no_proof(tmp_path):
    arguments = ["prove", "--seconds", 0.05, "--output", tmp_path / "a.proof", "--moves"]
    assert run(*arguments, "1. 11-15 23-19").stdout.endswith("\nunproved\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.proof.tree"]
    assert "resuming" in run(*arguments, "11-15 23-19").stderr
    assert "is the work on B:W19," in run(*arguments, "11-16").stderr
    done = run("prove", "--fen", DRAW, "--goal", "draw", *FOUR)
    assert done.stdout.endswith("\nBlack at least draws\nunproved\n")


def test_a_resumed_search_does_not_start_again(tmp_path):
    work, search = new_job(LONG_LOSS, tmp_path / "tree")
    search()
    needed = work.found.nodes
    work.save()
    work, search = new_job(LONG_LOSS, tmp_path / "tree")
    assert work.resume()
    search()
    assert work.found.nodes < needed / 10
    assert work.proof().bounds.result == "loss"


@pytest.mark.system
def test_a_killed_job_is_resumed(tmp_path):
    arguments = ["prove", "--moves", "11-15", "--jobs", "1", "--output", tmp_path / "a.proof"]
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        try:
            wait_until((tmp_path / "a.proof.tree").exists)
            assert "another command is writing" in run(*arguments).stderr
        finally:
            process.kill()
    done = run(*arguments, "--seconds", 0.01)
    assert (done.returncode, "resuming" in done.stderr) == (0, True)


def test_a_proof_is_shared_out_as_tasks(monkeypatch):
    monkeypatch.setattr(farming, "MIN_TASK_NODES", 40)
    monkeypatch.setattr(farming, "LINES_PER_SLOT", 8)
    tasks = set()
    for name in ("search_leaf", "collect_batch"):
        task = getattr(farming, name)
        monkeypatch.setattr(farming, name, lambda item, t=task: tasks.add(t) or t(item))
    with open_workers(1) as workers:
        work, search = new_job(LONG_LOSS, workers=workers)
        search()
        assert work.proof().bounds.result == "loss"
    assert len(tasks) == 2


@pytest.mark.system
def test_a_cluster_proves_a_draw(cluster, tmp_path):
    path = tmp_path / "a.proof"
    done = run("prove", "--fen", LONG_DRAW, *FOUR, "--cluster", cluster.address, "--output", path)
    assert done.stdout.endswith("\nproved draw\n"), done.stderr
    Proof.open(path).check(Engine(egdb_pieces=4).endgames)


@pytest.mark.system
def test_a_survey_names_the_results_that_proofs_overturn(tmp_path):
    (table := tmp_path / "a.tsv").write_text(f"fen\tresult\n{DRAW}\tdraw\n{LONG_LOSS}\twin\n")
    done = run("proof", "survey", table, "-", *FOUR, stdin=f'[FEN "{SHORT_WIN}"] [Result "1-0"] *')
    assert done.returncode == 1
    assert [line.split("\t")[1] for line in done.stdout.splitlines() if "DISAGREES" in line] == [
        LONG_LOSS
    ]
    assert "\n6\t2\t2\t0\t1\t" in done.stdout
    assert "\n5\t1\t1\t0\t0\t" in done.stdout


@pytest.mark.parametrize(
    "layout", ["{}\t{}", '"{}",{}', "{};{}", "| {} | {} |"], ids=["tsv", "csv", "semicolons", "md"]
)
def test_a_survey_reads_any_table_and_names_its_bad_rows(tmp_path, layout):
    rows = [("FEN", "Result"), (DRAW, "Draw"), ("W:W99:B1", "win"), (DRAW, "maybe"), (DRAW, "")]
    rows += [("W:W18:B14", "win"), ("W:W18:B14", "1-0")]
    (table := tmp_path / "table").write_text("\n".join(layout.format(*row) for row in rows))
    errors = []
    assert [case.published for case in read_cases(str(table), errors.append)] == [
        Bounds("draw", "draw"),
        Bounds(),
        Bounds("win", "win"),
        Bounds("loss", "loss"),
    ]
    assert len(errors) == 2
    assert "99" in errors[0]
    assert "'maybe'" in errors[1]


def test_solve_takes_limits_and_tells_its_bounds():
    lines = script(
        "setoption name EgdbPieces value 4",
        *(f"position fen {EXCHANGE}", "solve", "position startpos"),
        *("solve nodes 500", "solve movetime 10", "solve depth 2 searchmoves 11-15"),
    )
    assert [line for line in lines if not line.startswith(("info depth", "info nodes"))] == [
        "info string Black at least draws",
        "solved draw score 0 move 18x25",
        *["solved unknown"] * 2,
        "info string ignored 'searchmoves'",
        "solved unknown",
    ]
