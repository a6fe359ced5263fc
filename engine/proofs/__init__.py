"""Proofs of wins, losses and draws beyond the databases. docs/proofs.md explains them."""

from crownhead.proofs.bounds import Bounds
from crownhead.proofs.explaining import explain
from crownhead.proofs.proof import Finding, Proof, UnsoundProofError

__all__ = ["Bounds", "Finding", "Proof", "UnsoundProofError", "explain"]
