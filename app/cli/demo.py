"""saidwhen demo"""

from pathlib import Path
from tempfile import TemporaryDirectory

from saidwhen.app.cli.common import open_database, open_searcher
from saidwhen.app.cli.hit_formats import print_tables
from saidwhen.app.demo_sample import NAME, SAMPLE
from saidwhen.search.options import SearchOptions

OTHER_TERMS = ("Q3", "ice road")


def demo() -> None:
    """Find a name that every transcript misspells, in a made-up sample and a temporary database."""
    from saidwhen.app.indexing.batches import index_batches
    from saidwhen.app.indexing.preparing import IndexOptions
    from saidwhen.app.searching import Page
    from saidwhen.indexer.files.finding import find
    from saidwhen.indexer.reading import read_files

    batches = find([SAMPLE]).groups
    transcripts = [it.transcript for batch in batches for own in read_files(batch).recordings.values() for it in own]
    texts = {transcript.recognizer: " ".join(token.text for token in transcript.tokens) for transcript in transcripts}
    print(f"{len(texts)} recognizers heard the same bulletin:\n")
    for recognizer, text in texts.items():
        print(f"  {recognizer:8} {text[:85]}…")
    spelled = sum(NAME.casefold() in text.casefold() for text in texts.values())
    print(f"\nA text search for {NAME} finds it in {spelled} of them. saidwhen searches by sound:\n", flush=True)

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        db = str(Path(folder, "demo.db"))
        list(index_batches(open_database(db, create=True), batches, IndexOptions()))
        searcher = open_searcher(db)
        print_tables(searcher.search_many(map(searcher.pronounce, [NAME, *OTHER_TERMS]), SearchOptions(), Page()))
    print("Now your own: `saidwhen index FOLDER...`, with a folder for each recognizer, then `saidwhen search TERM`.")
