import re

import pytest

from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.journal import Journal
from crownhead.apps.match.stats import Sprt
from crownhead.apps.tuning import duels, spsa
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from support.process import run

USUAL = {name: value for name, (value, _) in duels.usual_margins().items()}
SHORT = ("--games", 24, "--test-games", 16, "--nodes", 200, "--set", "lmr_slope = 20")


def side(**changes):
    return duels.Side(tuple((USUAL | changes).values()), Network.read(SHIPPED_WEIGHTS))


def nodes_to_depth(module):
    network, state = Network.read(SHIPPED_WEIGHTS), module.State((0xFFF, 0xFFF << 20, 0, 0, 0))
    evaluator = module.Evaluator(module.Weights(network.width, network.parameters, network.gauges))
    searcher = module.Searcher(1, 1)
    limits = dict.fromkeys(["nodes", "target_seconds", "max_seconds", "algorithm"], 0)
    limits |= {"depth": 12, "multipv": 1, "draw_plies": 80, "textbook_table": False}
    searcher.prepare(state, evaluator, state.moves(), bytearray(2), **limits)
    searcher.run(None, False)
    return searcher.nodes()


def test_only_the_tunable_kernel_has_margins_and_it_searches_the_same_tree():
    assert kernel.tunable_margins() == {}
    duels.kernel.set_margins(side(LMR_SLOPE=10).margins)
    changed = nodes_to_depth(duels.kernel)
    duels.kernel.set_margins(side().margins)
    assert nodes_to_depth(duels.kernel) == nodes_to_depth(kernel) != changed


def test_equal_sides_split_every_pair_and_unequal_ones_do_not():
    assert duels.play_duel(duels.Duel(side(), side(), 5, 200, 0, "a")) == [0.5] * 5
    assert set(duels.play_duel(duels.Duel(side(LMR_SLOPE=60), side(), 8, 200, 0, "a"))) != {0.5}


@pytest.mark.parametrize("end", [0, -1])
def test_the_search_plays_with_every_margin_at_its_limit(end):
    extreme = side(**{name: spsa.allowed_values(name)[end] for name in USUAL})
    assert 0 <= duels.play_duel(duels.Duel(extreme, side(), 1, 2000, 0, "a"))[0] <= 1


def test_spsa_climbs_to_the_best_values_and_the_test_passes_them(monkeypatch):
    best = {"LMR_SLOPE": USUAL["LMR_SLOPE"] + 16, "PROBCUT_BASE": USUAL["PROBCUT_BASE"] - 10}

    def nearer_side_wins_a_game(duel):
        first, second = (dict(zip(USUAL, each.margins, strict=True)) for each in duel[:2])
        gap = sum((second[n] - best[n]) ** 2 - (first[n] - best[n]) ** 2 for n in best)
        return [0.5 + 0.25 * ((gap > 0) - (gap < 0)), 0.5, 0.5, 0.5]

    monkeypatch.setattr(spsa, "play_duel", nearer_side_wins_a_game)
    with open_workers(1) as workers:
        tuning = spsa.Tuning(None, 1, 0, 1, workers, Journal(None), lambda games: None)
        tuned = tuning.tune(USUAL, list(best), 4000)
        assert tuned == pytest.approx(USUAL | best, abs=2)
        assert Sprt(0, 5).verdict(tuning.test(tuned, Sprt(0, 5), 4000)) == "H1"


@pytest.mark.system
def test_a_run_resumes_and_is_the_same_for_any_workers(tmp_path, cluster):
    whole = run("tune", tmp_path / "whole", *SHORT, "--jobs", 1)
    assert (whole.returncode, whole.stderr) == (0, "")
    assert re.search(r"^LMR_SLOPE \d+ to \d+$.*^SPRT .* 16 games", whole.stdout, re.M | re.S)
    saved = (tmp_path / "whole").read_bytes()
    (tmp_path / "cut").write_bytes(saved[:-120])
    assert (
        run("tune", tmp_path / "cut", *SHORT, "--cluster", cluster.address).stdout == whole.stdout
    )
    assert (tmp_path / "cut").read_bytes() == saved
    other = run("tune", tmp_path / "cut", *SHORT, "--seed", 2)
    assert "holds another tuning: --seed was 1, not 2" in other.stderr


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--margin", "LMR_SLOP"], "try LMR_SLOPE"),
        (["--set", "PROBCUT_DEPTH=0"], "PROBCUT_DEPTH goes from"),
        (["--set", "LMR_SLOPE"], "LMR_SLOPE goes from"),
        (["--weights", "missing"], "missing"),
        ([], "is not a Crownhead tuning journal"),
    ],
)
def test_a_bad_request_is_refused_by_name(arguments, cause, tmp_path):
    (tmp_path / "notes").write_text("mine\n")
    done = run("tune", tmp_path / "notes", *arguments)
    assert (done.returncode, done.stdout, (tmp_path / "notes").read_text()) == (1, "", "mine\n")
    assert cause in done.stderr
