"""Long replies are made a piece at a time, in turns, so that short ones keep their speed."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Response
from fastapi.responses import StreamingResponse

Value = TypeVar("Value")
FIRST_PIECE_SECONDS, TURN_SECONDS = 0.1, 0.02
PIECE_BYTES = 1 << 18


class Turns:
    """All long work shares one thread, in the order in which it asks."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "turns")

    def take(self, work: Callable[[], Value]) -> Value:
        return self._thread.submit(work).result()

    def reply(
        self,
        parts: Iterator[bytes],
        media_type: str,
        headers: Mapping[str, str] | None = None,
        streamed: bool = False,
        is_long: bool = False,
    ) -> Response:
        """Unless the reply is known to be long, its first piece waits for no turn. The rest is made as it is read."""
        first, is_last = (b"", False) if is_long else _next_piece(parts, FIRST_PIECE_SECONDS)
        if is_last and not streamed:
            return Response(first, headers=headers, media_type=media_type)
        return StreamingResponse(self._pieces(first, is_last, parts), headers=headers, media_type=media_type)

    async def _pieces(self, piece: bytes, is_last: bool, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        while not is_last:
            yield piece
            piece, is_last = await asyncio.wrap_future(self._thread.submit(_next_piece, parts, TURN_SECONDS))
        yield piece


def _next_piece(parts: Iterator[bytes], seconds: float) -> tuple[bytes, bool]:
    """Time is looked at only where a part is empty, which marks that slow work comes next."""
    piece, deadline = bytearray(), time.monotonic() + seconds
    for part in parts:
        piece += part
        if len(piece) >= PIECE_BYTES or (not part and time.monotonic() >= deadline):
            return bytes(piece), False
    return bytes(piece), True
