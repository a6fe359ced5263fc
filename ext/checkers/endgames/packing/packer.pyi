Strides = tuple[int, int, int, int]

class Packer:
    sizes: tuple[int, int, int, int]
    exceptions: int
    def __init__(
        self,
        material: tuple[int, ...],
        placements: range,
        other_placements: range,
        blocks: memoryview,
    ) -> None: ...
    def find_runs(self) -> Strides: ...
    def find_ordered_runs(
        self, inner: list[int], sample_words: int, window: int
    ) -> tuple[Strides, Strides, bytes]: ...
    def spell(
        self, windows: int, rounds: int, choices: int
    ) -> tuple[bytes, bytes, bytes, bytes, int]: ...
