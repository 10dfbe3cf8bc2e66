"""How often the language is told from Whisper's text, for whole recordings and for single cues.

python -m benchmarks.identifying
"""

from collections.abc import Sequence

from benchmarks.common import SENTENCE_LANGUAGES, SENTENCES, print_table
from benchmarks.outputs import recordings_in
from saidwhen.indexer.languages.identifying import identify


def share_right(texts: Sequence[Sequence[str]], suggested: str, language: str) -> str:
    return f"{sum(identify(it, suggested) == language for it in texts) / len(texts):.3f}"


def main() -> None:
    rows = []
    for language in SENTENCE_LANGUAGES:
        recordings = recordings_in([SENTENCES / language / "dev" / "whisper"])
        whole = [[token.text for token in outputs[0].tokens] for _, outputs in recordings]
        cues, wrong = [[text] for own in whole for text in own], "fr" if language == "en" else "en"
        shares = [share_right(it, suggested, language) for it in (whole, cues) for suggested in (wrong, language)]
        rows.append([language, f"{len(whole):,}", *shares[:2], f"{len(cues):,}", *shares[2:]])
    print_table(["Language", "Recordings", "Put right", "Kept right", "Cues", "Put right", "Kept right"], rows)


if __name__ == "__main__":
    main()
