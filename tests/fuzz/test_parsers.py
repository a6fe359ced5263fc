import re
from random import Random

import pytest

from support.fuzzing import TARGETS

INPUTS = 120
EXTREMES = (
    b"0",
    b"-1",
    b"9" * 25,
    b"nan",
    b"\0",
    b"\xff" * 4,
    b'"',
    b"(",
    b"{",
    b"\n",
    b"\xc2\xb2",
)


def mutated(seeds, random):
    data = bytearray(random.choice(seeds))
    for _ in range(random.randint(1, 3)):
        # Files keep their sizes and indices near the start.
        place = random.randint(0, len(data)) >> random.choice((0, 0, 4))
        donor = random.choice(re.split(rb"[\s,]", random.choice(seeds)))[:40]
        new = random.choice((random.randbytes(1), random.choice(EXTREMES), donor, b""))
        data[place : place + random.choice((len(new), len(new), 0, 1, 7))] = new
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused_cleanly(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target, random = TARGETS[name], Random(name)
    seeds = target.seeds()
    for data in [*seeds, b"", *(mutated(seeds, random) for _ in range(INPUTS))]:
        target.run(data)
