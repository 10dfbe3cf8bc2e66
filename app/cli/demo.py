"""saidwhen demo"""

from pathlib import Path
from tempfile import TemporaryDirectory

import saidwhen
from saidwhen.app.cli.hit_formats import print_tables
from saidwhen.app.demo_sample import NAME, SAMPLE

OTHER_TERMS = ("Q3", "ice road")


def demo() -> None:
    """Find a name that every transcript misspells, in a made-up sample and a temporary database."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        saidwhen.open(Path(folder, "demo.db"), True) as archive,
    ):
        [indexed] = archive.index(SAMPLE).recordings
        transcripts = archive.recordings.transcripts(indexed.recording)
        texts = {it.recognizer: " ".join(token.text for token in it.tokens) for it in transcripts}
        print(f"{len(texts)} recognizers heard the same bulletin:\n")
        for recognizer, text in texts.items():
            print(f"  {recognizer:8} {text[:85]}…")
        right = sum(NAME.casefold() in text.casefold() for text in texts.values())
        print(f"\nA text search for {NAME} finds it in {right} of them. saidwhen searches by sound:\n", flush=True)
        print_tables(archive.search_many([NAME, *OTHER_TERMS]))
    print("Now your own: `saidwhen index FOLDER...`, with a folder for each recognizer, then `saidwhen search TERM`.")
