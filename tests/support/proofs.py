"""Positions with quick proofs, if the databases are held to four pieces."""

from functools import cache

from crownhead import Engine, Limit

#: The only move captures, and so does the reply.
EXCHANGE = "W:W7,K18,32:B21,K22,K29"
SHORT_WIN = "B:WK5,K13:BK6,K14,K22"
LONG_LOSS = "W:WK3,K12,K13:BK6,K11,K21"
DRAW = "B:WK2,K16,K20:BK4,K24,K32"
#: Far more than any of them takes, so that a broken prover fails and does not hang.
AMPLE = Limit(nodes=2_000_000)


@cache
def proving_engine(pieces=4):
    return Engine(egdb_pieces=pieces)


@cache
def proof_of(fen, pieces=4):
    proving_engine(pieces).new_game()
    return proving_engine(pieces).prove(fen, AMPLE, with_proof=True).proof
