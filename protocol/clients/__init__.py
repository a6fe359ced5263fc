"""Driving other engines. docs/engines.md explains it."""

from crownhead.protocol.clients.command import PROTOCOLS
from crownhead.protocol.clients.errors import (
    EngineCrashError,
    EngineError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
)
from crownhead.protocol.clients.external import ExternalEngine

__all__ = [
    "PROTOCOLS",
    "EngineCrashError",
    "EngineError",
    "EngineFloodError",
    "EngineSetupError",
    "EngineTimeoutError",
    "ExternalEngine",
]
