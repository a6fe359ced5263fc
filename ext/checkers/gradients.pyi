import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

class Batch:
    def __init__(self, words: NDArray[np.uint64]) -> None: ...
    def forward(self, rows: Floats, weights: Floats, units: Floats) -> None: ...
    def backward(
        self, rows: Floats, weights: Floats, of_units: Floats, of_rows: Floats, of_weights: Floats
    ) -> None: ...
