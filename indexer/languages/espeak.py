"""The eSpeak NG library, used only to turn text into phonemes."""

import atexit
import ctypes
import locale
import os
import threading
from functools import cache
from pathlib import Path

import espeakng_loader

_UTF8 = 1
_IPA_WITH_SEPARATOR = 2 | ord("_") << 8
_LONGEST_DATA_PATH = 130
"""eSpeak keeps the path, with a file's name after it, in buffers of about 160 bytes."""

# The library has one current voice and one output buffer. A fork waits, so that the child gets both whole.
_lock = threading.Lock()
_voice = ""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def to_ipa(text: str, voice: str) -> list[str]:
    """The IPA phonemes of a short text, as eSpeak writes them: with stress marks and tags such as `(en)`."""
    global _voice
    if voice == "kl":
        text = text.replace("0", " nul ")  # The Greenlandic voice crashes the process when it has to say a zero.
    position = ctypes.c_char_p(encoded := text.encode())
    clauses = []
    with _lock:
        library = _library()
        if voice != _voice:
            if library.espeak_ng_SetVoiceByName(voice.encode()):
                raise RuntimeError(f"eSpeak NG can't load its voice {voice}")
            _voice = voice
        while encoded and position.value:
            clauses.append(library.espeak_TextToPhonemes(ctypes.byref(position), _UTF8, _IPA_WITH_SEPARATOR) or b"")
    return b" ".join(clauses).decode(errors="ignore").replace("_", " ").split()


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    library.espeak_ng_InitializePath(os.fsencode(_short_path(Path(espeakng_loader.get_data_path()))))
    own_locale = locale.setlocale(locale.LC_CTYPE)
    status = library.espeak_ng_Initialize(None)
    locale.setlocale(locale.LC_CTYPE, own_locale)
    if status:
        raise RuntimeError(f"eSpeak NG can't read its data in {espeakng_loader.get_data_path()}")
    return library


def _short_path(folder: Path) -> Path:
    if len(os.fsencode(folder)) <= _LONGEST_DATA_PATH:
        return folder
    if (descriptors := Path("/proc/self/fd")).is_dir():
        return descriptors / str(os.open(folder, os.O_RDONLY))
    import tempfile

    link = Path(tempfile.mkdtemp()) / folder.name
    link.symlink_to(folder, target_is_directory=True)
    owner = os.getpid()

    @atexit.register
    def remove_link() -> None:
        if os.getpid() == owner:
            link.unlink()
            link.parent.rmdir()

    return link
