"""Long replies are made a piece at a time, so that they share the processor and stop when their client leaves."""

import time
from collections.abc import AsyncIterator, Generator, Iterator
from contextlib import closing

from anyio import CapacityLimiter, to_thread

TURN_SECONDS = 0.02
PIECE_BYTES = 1 << 18


class Turns:
    def __init__(self) -> None:
        self._limiter = CapacityLimiter(1)

    async def taking(self, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        """The first piece waits for no turn, so a short reply is never behind a long one."""
        pieces, limiter = _pieces(parts), None
        with closing(pieces):
            while (piece := await to_thread.run_sync(next, pieces, None, limiter=limiter)) is not None:
                yield piece
                limiter = self._limiter


def _pieces(parts: Iterator[bytes]) -> Generator[bytes, None, None]:
    piece, began = bytearray(), time.monotonic()
    for part in parts:
        piece += part
        if len(piece) >= PIECE_BYTES or time.monotonic() - began >= TURN_SECONDS:
            yield bytes(piece)
            piece, began = bytearray(), time.monotonic()
    yield bytes(piece)
