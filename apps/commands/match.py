"""`crownhead match`."""

import json
import signal
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console

from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.output import tell
from crownhead.apps.match import parsing, report
from crownhead.apps.match.archive import Archive
from crownhead.apps.match.schedule import open_deck
from crownhead.apps.match.settings import Rules
from crownhead.apps.match.tournament import Plan, Tournament
from crownhead.board import DEFAULT_DRAW_PLIES
from crownhead.games import DEFAULT_GAME
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.search.threads import available_cores

app = typer.Typer()

DEFAULT_GAMES = 100
DEFAULT_MOVETIME = 100
USUAL_WIN = "300,4"
USUAL_DRAW = "10,10,40"

LIMITS = "Limits for each move"
GAME = "Game and openings"
REFEREE = "Referee"
RUNNING = "Running and output"


def _option(panel: str | None, metavar: str | None, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, **more)


@app.command()
def match(
    engine: Annotated[
        list[str],
        _option(
            None,
            "CMD",
            "An engine's command; give two or more. It may be followed, inside the quotes, by "
            "name=, option.NAME=, tc=, movetime=, nodes=, depth=, dir= and protocol= (uci, ugi, "
            "hub, gtp, or checkerboard for a DLL).",
        ),
    ],
    option: Annotated[
        list[str] | None, _option(None, "NAME=VALUE", "An option for every engine that has it.")
    ] = None,
    games: Annotated[
        int | None,
        _option(None, "N", "Games for each pairing: 100, or as many as --sprt needs.", min=1),
    ] = None,
    gauntlet: Annotated[
        bool, _option(None, None, "Only the first engine plays the others.", "--gauntlet")
    ] = False,
    sprt: Annotated[
        str | None,
        _option(None, "ELO0,ELO1", "Stop once the first engine's lead is shown to be either."),
    ] = None,
    tc: Annotated[
        str | None, _option(LIMITS, "10+0.1", "A clock: seconds, and the increment.")
    ] = None,
    movetime: Annotated[
        int | None, _option(LIMITS, "MS", "Time a move; 100 if there is no other limit.")
    ] = None,
    nodes: Annotated[int | None, _option(LIMITS, "N", "Nodes a move.")] = None,
    depth: Annotated[int | None, _option(LIMITS, "N", "Depth of each search.")] = None,
    game: Annotated[str, _option(GAME, "NAME", "The game to play.")] = DEFAULT_GAME,
    width: Annotated[int, _option(GAME, "N", "Columns, in Connect-4.")] = USUAL_WIDTH,
    height: Annotated[int, _option(GAME, "N", "Rows, in Connect-4.")] = USUAL_HEIGHT,
    openings: Annotated[
        str | None,
        _option(
            GAME,
            "DECK",
            "three-move (usual in checkers), three-move-all, two-move, eleven-man, "
            "eleven-man-all, random (usual in other games), start, or a PDN or FEN file.",
        ),
    ] = None,
    opening_plies: Annotated[
        int | None, _option(GAME, "N", "Length of random openings, or of a file's games.", min=0)
    ] = None,
    seed: Annotated[int, _option(GAME, "N", "Fixes the openings and their order.")] = 1,
    adjudicate: Annotated[
        bool,
        _option(REFEREE, None, f"Short for --win {USUAL_WIN} --draw {USUAL_DRAW}.", "--adjudicate"),
    ] = False,
    win: Annotated[
        str | None,
        _option(REFEREE, "SCORE,MOVES", "A win once both engines see this lead for so long."),
    ] = None,
    draw: Annotated[
        str | None,
        _option(
            REFEREE, "SCORE,MOVES,AFTER", "A draw once both stay within SCORE, past move AFTER."
        ),
    ] = None,
    max_plies: Annotated[
        int | None, _option(REFEREE, "N", "A draw after so many plies.", min=1)
    ] = None,
    draw_plies: Annotated[
        int, _option(REFEREE, "N", "Plies without progress that draw; 0 for no such rule.", min=0)
    ] = DEFAULT_DRAW_PLIES,
    play_forced: Annotated[
        bool,
        _option(REFEREE, None, "Play an only move without asking the engine.", "--play-forced"),
    ] = False,
    margin: Annotated[
        int, _option(REFEREE, "MS", "How far a clock may be overstepped.", min=0)
    ] = 50,
    overrun: Annotated[
        int | None,
        _option(REFEREE, "MS", "Forfeit a move that is this far over its move time.", min=0),
    ] = None,
    timeout: Annotated[
        int | None,
        _option(REFEREE, "SECONDS", "With no clock, when a move counts as a hang.", min=1),
    ] = None,
    jobs: Annotated[
        int | None, _option(RUNNING, "N", "Games at once: 1, or all that a cluster can take.")
    ] = None,
    cluster: Annotated[
        str | None, _option(RUNNING, "ADDRESS", "Play on the workers of this Dask scheduler.")
    ] = None,
    restart: Annotated[
        bool, _option(RUNNING, None, "Start the engines anew for every game.", "--restart")
    ] = False,
    pdn: Annotated[Path | None, _option(RUNNING, "FILE", "Save each game as it ends.")] = None,
    json_file: Annotated[
        Path | None, _option(RUNNING, "FILE", "Save the standings; - prints them.", "--json")
    ] = None,
    overwrite: Annotated[
        bool, _option(RUNNING, None, "Replace the files; do not resume from them.", "--overwrite")
    ] = False,
) -> None:
    """Play engines against each other, and measure the gap in Elo.

    Each opening is played twice, with colours swapped.
    With --pdn or --json, the same command resumes a match that was stopped.

    Example: crownhead match --engine crownhead --engine "crownhead depth=4" --pdn games.pdn
    """
    if (tc, movetime, nodes, depth) == (None,) * 4:
        movetime = DEFAULT_MOVETIME
    if adjudicate:
        win, draw = win or USUAL_WIN, draw or USUAL_DRAW
    parsing.check_sizes(
        {"--games": games, "--margin": margin, "--overrun": overrun, "--timeout": timeout}
    )
    pace = parsing.parse_pace(tc, movetime, nodes, depth)
    rules = Rules(
        game=game,
        width=width,
        height=height,
        draw_plies=draw_plies,
        margin=margin / 1000,
        overrun=None if overrun is None else overrun / 1000,
        timeout=timeout,
        play_forced=play_forced,
        win=None if win is None else parsing.parse_streak(win, "--win"),
        draw=None if draw is None else parsing.parse_streak(draw, "--draw"),
        max_plies=max_plies,
    )
    rules.board()  # Refuses an unknown game or size before anything is started.
    plan = Plan(
        players=[parsing.parse_player(text, pace, option or ()) for text in engine],
        rules=rules,
        deck=open_deck(openings, rules, opening_plies, seed),
        seed=seed,
        games=games or (None if sprt else DEFAULT_GAMES),
        gauntlet=gauntlet,
        sprt=None if sprt is None else parsing.parse_sprt(sprt),
        # A cluster's workers outlive the match, so they are left no engine to keep.
        keep_engines=not restart and cluster is None,
    )
    if cluster is None:
        jobs = 1 if jobs is None else jobs
        if plan.is_timed and jobs > available_cores():
            tell(f"with more jobs than cores ({available_cores()}), engines may lose on time")
    prints_json = str(json_file) == "-"
    archive = Archive(pdn, None if prints_json else json_file, plan.inputs, overwrite=overwrite)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(archive), open_workers(jobs, cluster) as workers:
        _play(Tournament(plan, workers, archive, tell), prints_json=prints_json)


def _play(tournament: Tournament, *, prints_json: bool) -> None:
    try:
        with report.live_table(tournament.standings, tournament.total_games) as update:
            tournament.play(update)
    finally:
        if prints_json:
            print(json.dumps(tournament.summary(), indent=2))
        else:
            Console().print(report.tables(tournament.standings))
