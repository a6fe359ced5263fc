"""Every parser, as a function of bytes that raises only for a fault of ours.

tests/fuzz/test_parsers.py gives each a few hundred inputs, and `.ci/fuzz` as many as it is asked.
"""

from support.fuzzing import dialects, page, positions, proofs, rivals, stored

TARGETS = {
    name: target
    for topic in (positions, dialects, stored, page, rivals, proofs)
    for name, target in topic.TARGETS.items()
}
