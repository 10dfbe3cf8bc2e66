"""Made-up audio."""

import io
import wave

RATE = 8000


def silence(seconds):
    """A WAV file's bytes."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(b"\x80" * int(seconds * RATE))
    return buffer.getvalue()
