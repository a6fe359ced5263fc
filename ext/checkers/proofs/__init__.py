"""The prover, and the checker of its proofs."""
