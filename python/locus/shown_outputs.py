"""Most turns of a watched run leave the output as it was, and need not show it again."""

from __future__ import annotations

from marshal import dumps, loads

#: A longer output would cost more to compare than it saves.
_LONGEST = 1000


class ShownOutputs:
    def __init__(self) -> None:
        #: By vertex. None if its outputs are not compared.
        self._last: dict[int, bytes | None] = {}

    def forget(self, vertex: int) -> None:
        self._last.pop(vertex, None)

    def is_unchanged(self, vertex: int, output: object) -> bool:
        """Unlike ==, it tells 1 from True and from 1.0, and sees a change made in place."""
        last = self._last.get(vertex, b"")
        if last is None:
            return False
        try:
            now: bytes | None = dumps(output, 2)  # type: ignore[arg-type]
        except ValueError:
            now = None
        if now == last:
            return True
        self._last[vertex] = now if now and len(now) <= _LONGEST and _is_whole(now) else None
        return False


def _is_whole(content: bytes) -> bool:
    """marshal keeps only the bytes of a NumPy number, which one of another type may share."""
    if b"s" not in content:
        return True
    parts = [loads(content)]
    for part in parts:
        if type(part) in (list, tuple, set, frozenset, dict):
            parts += [*part, *part.values()] if type(part) is dict else part
    return bytes not in map(type, parts)
