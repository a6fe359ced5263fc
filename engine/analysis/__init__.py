"""Judging positions, moves and players.

>>> from crownhead import Board, Engine, Limit
>>> from crownhead.analysis import analyse_position
>>> board = Board("W:W30,K31,K32:BK23,K28")
>>> analyse_position(Engine(), board, Limit(depth=8), played="30-26").verdict
<Verdict.BLUNDER: 'blunder'>
"""

from crownhead.analysis.annotation import annotate
from crownhead.analysis.decision import deciding_move, describe_decision
from crownhead.analysis.games import analyse_game, analyse_position, turning_points
from crownhead.analysis.position import PositionAnalysis
from crownhead.analysis.problems import Problem, solve_problem
from crownhead.analysis.puzzles import Puzzle, find_puzzles
from crownhead.analysis.summary import PlayerSummary, Summary
from crownhead.analysis.verdicts import Candidate, Thresholds, Verdict, thresholds_for

__all__ = [
    "Candidate",
    "PlayerSummary",
    "PositionAnalysis",
    "Problem",
    "Puzzle",
    "Summary",
    "Thresholds",
    "Verdict",
    "analyse_game",
    "analyse_position",
    "annotate",
    "deciding_move",
    "describe_decision",
    "find_puzzles",
    "solve_problem",
    "thresholds_for",
    "turning_points",
]
