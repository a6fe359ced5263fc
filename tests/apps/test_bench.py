import os
import re

from support.process import run


def test_both_builds_search_the_same_tree():
    counts = set()
    for build in ("best", "baseline"):
        output = run("bench", "--depth", 11, env={**os.environ, "CROWNHEAD_BUILD": build}).stdout
        counts.add(re.fullmatch(r"nodes (\d+) nps \d+", output.splitlines()[-1])[1])
    assert output.startswith("build baseline")
    assert len(counts) == 1
