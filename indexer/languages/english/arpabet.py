"""The 39 ARPAbet phonemes, and the other ways in which English sounds are written."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.languages.markers import is_silence, sounded
from saidwhen.indexer.languages.readings import Phonemes


def phoneme_table(entries: str) -> dict[str, Phonemes]:
    pairs = (entry.split("=") for entry in entries.split())
    return {symbol: tuple(sounds.split("+")) if sounds else () for symbol, sounds in pairs}


VOWELS = frozenset({"AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW"})
CONSONANTS = frozenset({*"BDFGKLMNPRSTVWYZ", "CH", "DH", "HH", "JH", "NG", "SH", "TH", "ZH"})
PHONEMES = VOWELS | CONSONANTS
PLAIN_PHONEMES = {phoneme + stress: phoneme for phoneme in PHONEMES for stress in ("", "0", "1", "2")}
"""As the dictionary writes them, and each without its stress."""
_CLUSTERS = """
    P+R P+L P+Y B+R B+L B+Y T+R T+W D+R D+W K+R K+L K+W K+Y G+R G+L G+W G+Y F+R F+L F+Y V+Y TH+R TH+W SH+R M+Y HH+Y
    HH+W S+P S+T S+K S+M S+N S+L S+W S+F S+P+R S+P+L S+P+Y S+T+R S+K+R S+K+L S+K+W S+K+Y
"""
ONSETS = frozenset({(c,) for c in CONSONANTS - {"NG"}} | {tuple(cluster.split("+")) for cluster in _CLUSTERS.split()})

_CLOSURES = {"BCL": ("B",), "DCL": ("D", "JH"), "GCL": ("G",), "PCL": ("P",), "TCL": ("T", "CH"), "KCL": ("K",)}
_ARPABET = {phoneme: (phoneme,) for phoneme in PHONEMES} | phoneme_table(
    """AX=AH AX-H=AH AXR=ER IX=IH UX=UW EL=AH+L EM=AH+M EN=AH+N ENG=IH+NG NX=N DX=T HV=HH H=HH WH=W Q=
    BCL=B DCL=D GCL=G PCL=P TCL=T KCL=K"""
)
_IPA = phoneme_table(
    """
    aɪ=AY aʊ=AW eɪ=EY oʊ=OW əʊ=OW ɔɪ=OY aj=AY aw=AW ej=EY ow=OW ɔj=OY ɜɹ=ER ɜr=ER ə˞=ER ɜ˞=ER tʃ=CH dʒ=JH ʧ=CH ʤ=JH
    a=AA ɑ=AA ɒ=AA æ=AE ʌ=AH ə=AH ɐ=AH ɔ=AO o=OW ɛ=EH e=EY ɜ=ER ɝ=ER ɚ=ER ɪ=IH ᵻ=IH ɨ=IH i=IY ʊ=UH u=UW ʉ=UW y=UW
    ø=ER œ=ER oɹ=AO+R b=B d=D ð=DH f=F ɡ=G g=G h=HH ɦ=HH ç=HH x=K k=K c=K q=K l=L ɫ=L ɬ=L ʎ=L+Y m=M ɱ=M n=N ɲ=N+Y ŋ=NG
    p=P r=R ɹ=R ɻ=R ʁ=R s=S ʃ=SH t=T ɾ=T ʔ=T θ=TH v=V ʋ=V β=V w=W ʍ=W j=Y z=Z ʒ=ZH n̩=AH+N l̩=AH+L m̩=AH+M ɹ̩=ER
    """
)
_IPA_SOUND = re.compile("|".join(sorted(_IPA, key=len, reverse=True)))
_IPA_DETAIL = re.compile("[ˈˌːˑʰʲʷ.'\u0300-\u0326\u032a-\u036f]")


def from_ipa(symbol: str) -> Phonemes | None:
    """The phonemes of one or more IPA sounds, or None if English has nothing like them."""
    plain = _IPA_DETAIL.sub("", unicodedata.normalize("NFD", symbol)).replace("c\u0327", "ç")
    sounds = _IPA_SOUND.findall(plain)
    return tuple(phoneme for sound in sounds for phoneme in _IPA[sound]) if "".join(sounds) == plain else None


def read_phonemes(symbols: Sequence[str]) -> Phonemes:
    with suppress(KeyError):
        return tuple([PLAIN_PHONEMES[symbol] for symbol in symbols])
    spoken = sounded(symbols)
    names = [symbol.upper().rstrip("012") for symbol in spoken]
    phonemes: list[str] = []
    for symbol, name, following in zip(spoken, names, [*names[1:], ""], strict=False):
        if following in _CLOSURES.get(name, ()):
            continue  # TIMIT writes a stop's closure and its release apart.
        sounds = _ARPABET[name] if name in _ARPABET else from_ipa(symbol)
        # Several plain letters are a word or a slip, though each of them is IPA too.
        if sounds is None or (name not in _ARPABET and symbol.isascii() and len(symbol) > 2):
            raise InputError(f"{quoted(symbol)} is not an English phoneme. Use ARPAbet (K AE T) or IPA (k æ t)")
        phonemes += sounds
    return tuple(phonemes)


def read_subword(text: str) -> Phonemes | None:
    if is_silence(text):
        return ()
    if "_" not in text:
        return (name,) if (name := text.rstrip("012")) in PHONEMES else None
    # In `K_AE_B` the last part is a phoneme, not Kaldi's mark of a word's beginning.
    parts = [part for part in text.split("_") if part]
    if len(parts) > 1 and (parts[-1].upper() in ("I", "E") or is_silence(parts[0])):
        parts.pop()
    if not all(part.upper().rstrip("012") in _ARPABET or is_silence(part) for part in parts):
        return None
    return read_phonemes(parts)
