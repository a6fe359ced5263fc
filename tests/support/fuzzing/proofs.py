"""Proofs, and the tables of positions to prove."""

from contextlib import suppress

from crownhead import CrownheadError
from crownhead.apps.proving.survey import read_cases
from crownhead.files.header import HEADER_BYTES
from crownhead.proofs import Proof
from crownhead.proofs import proof as proof_format
from crownhead.proofs.strategy import LINE, Strategy, split
from support.fuzzing.target import Target, scratch_file
from support.proofs import SHORT_WIN, proof_of, proving_engine


def _use_proof(payload):
    with suppress(CrownheadError):
        proof = Proof.open(scratch_file("proof", proof_format.FORMAT.pack(payload)))
        endgames = proving_engine().endgames
        proof.line(proof.board(), endgames)
        proof.check(endgames)
        assert len(list(proof.export())) == len(proof) + len(proof.strategies)


def proof_lines(data):
    """What zlib packs in a proof, which its own checksum would otherwise shield."""
    proof = proof_of(SHORT_WIN)
    lines = split(data[: len(data) // LINE.size * LINE.size])
    changed = Proof(proof.board(), 4, [Strategy.of_lines(proof.strategies[0].claim, lines)])
    _use_proof(changed.to_bytes()[HEADER_BYTES:])


def survey_table(data):
    with suppress(CrownheadError):
        list(read_cases(str(scratch_file("table", data)), len))


TARGETS = {
    "proof": Target(_use_proof, lambda: [proof_of(SHORT_WIN).to_bytes()[HEADER_BYTES:]]),
    "proof-lines": Target(proof_lines, lambda: [bytes(proof_of(SHORT_WIN).strategies[0].lines())]),
    "survey": Target(survey_table, lambda: [b"fen\tresult\nW:W18:B14\twin\n"]),
}
