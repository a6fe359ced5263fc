"""The ways in which another engine fails."""

from crownhead.errors import CrownheadError


class EngineError(CrownheadError):
    """An engine has failed. A client's message reads on from the engine's name."""


class EngineSetupError(EngineError):
    """It cannot be started, or refuses an option, a game or a limit."""


class EngineCrashError(EngineError):
    """It has exited."""


class EngineTimeoutError(EngineError):
    """It did not answer in time."""


class EngineFloodError(EngineError):
    """It wrote more than any answer needs."""
