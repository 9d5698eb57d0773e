"""Compact storage for large integers."""

from collections.abc import Iterable


class PackedIntegers:
    """A read-only list of non-negative integers, packed into bytes."""

    __slots__ = ("_bytes", "_width")

    def __init__(self, numbers: Iterable[int]) -> None:
        listed = list(numbers)
        self._width = (max(listed, default=0).bit_length() + 7) // 8
        self._bytes = b"".join(number.to_bytes(self._width) for number in listed)

    def __getitem__(self, index: int) -> int:
        start = index * self._width
        return int.from_bytes(self._bytes[start : start + self._width])
