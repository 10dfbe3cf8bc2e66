"""Fit the shipped ranker on the train splits of Earnings-21 and LibriSpeech. It needs the audio and whisper extras.

python -m benchmarks.ranker_model
"""

from pathlib import Path

from benchmarks.common import THE_SEVEN
from benchmarks.librispeech import whisper_folder
from benchmarks.selection_data import CREDIT, earnings, libri
from saidwhen.indexer.files.tables import read_terms
from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.recognizers import DEFAULT_RECOGNIZERS
from saidwhen.search.query import Query
from saidwhen.search.ranking.ranker import SECTION, SHIPPED
from saidwhen.search.training import Corpus, fit_ranker
from saidwhen.search.training.conditions import Condition

# What `saidwhen transcribe` is likely to be asked for.
AUDIO_CONDITIONS = (
    Condition(DEFAULT_RECOGNIZERS),
    Condition(DEFAULT_RECOGNIZERS, selection=Selection.NONE),
    Condition(DEFAULT_RECOGNIZERS, keeps_confidences=False),
    Condition(["word", "fragment"]),
    Condition(["word"]),
    Condition(["word"], selection=Selection.NONE),
    Condition(["fragment"]),
    Condition(["whisper", "fragment"]),
    Condition(["whisper", *DEFAULT_RECOGNIZERS]),
    Condition(["whisper"]),
)


def main() -> None:
    calls, chapters = earnings("train", THE_SEVEN), libri("train", whisper_folder("train", "openai/whisper-tiny"))
    names = _queries(calls.folder)
    # All of LibriSpeech's terms are spoken, so the calls' terms stand for those that are not.
    corpora = [
        Corpus.from_examples(calls.examples, names),
        Corpus(chapters.examples, [*_queries(chapters.folder), *names], AUDIO_CONDITIONS),
    ]
    ranker = fit_ranker(corpora, lambda done, total: print(f"{done} of {total}", flush=True))
    write_model(SHIPPED, {"credit": CREDIT, SECTION: ranker.to_json()})


def _queries(split: Path) -> list[Query]:
    return [Query.from_text(term, ["en"]) for term in read_terms(split / "terms.tsv")]


if __name__ == "__main__":
    main()
