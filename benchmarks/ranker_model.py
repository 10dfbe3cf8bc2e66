"""Fit the shipped ranker on the train splits of Earnings-21, LibriSpeech, Common Voice and the read sentences.

It needs the audio, whisper and ja extras.

python -m benchmarks.ranker_model
"""

from contextlib import suppress
from pathlib import Path

from benchmarks import commonvoice
from benchmarks.common import EARNINGS, EVERYDAY, SENTENCE_LANGUAGES, SENTENCES, THE_SEVEN
from benchmarks.librispeech import whisper_folder
from benchmarks.selection_data import CREDIT, earnings, examples_in, libri
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.tables import read_terms
from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.recognizers import NEURAL_RECOGNIZERS, PAPER_RECOGNIZERS
from saidwhen.search.evaluation import read_split
from saidwhen.search.query import Query
from saidwhen.search.ranking.ranker import SECTION, SHIPPED
from saidwhen.search.training import Corpus, fit_ranker
from saidwhen.search.training.conditions import Condition

# What `saidwhen transcribe` is likely to be asked for.
AUDIO_CONDITIONS = (
    Condition(PAPER_RECOGNIZERS),
    Condition(PAPER_RECOGNIZERS, selection=Selection.NONE),
    Condition(PAPER_RECOGNIZERS, keeps_confidences=False),
    Condition(["word", "fragment"]),
    Condition(["word"]),
    Condition(["word"], selection=Selection.NONE),
    Condition(["fragment"]),
    Condition(["whisper", "fragment"]),
    Condition(["whisper", *PAPER_RECOGNIZERS]),
    Condition(["whisper"]),
)
NEURAL_CONDITIONS = (
    Condition(NEURAL_RECOGNIZERS),
    Condition(NEURAL_RECOGNIZERS, selection=Selection.NONE),
    Condition(NEURAL_RECOGNIZERS, keeps_confidences=False),
    Condition(["whisper"]),
    Condition(["ctc"]),
)
SENTENCES_CREDIT = "Also fitted on Common Voice (Ardila et al., 2020; CC0), as modern recognizers wrote them."


def calls() -> Corpus:
    corpus = earnings("train", THE_SEVEN)
    everyday = read_split(EVERYDAY / "train").terms
    # Slips are corrected before the ranker sees them, and the references hold no quotation, and no `$`, `%` or point.
    typed = [Query.from_text(term, ["en"]) for term, name in everyday.items() if name in ("word", "phrase", "jargon")]
    return Corpus.from_examples(corpus.examples, [*_queries(corpus.folder, "en"), *typed])


def chapters() -> Corpus:
    """All of LibriSpeech's terms are spoken, so the calls' terms stand for those that are not."""
    corpus = libri("train", whisper_folder("train", "openai/whisper-tiny"))
    return Corpus(
        corpus.examples, [*_queries(corpus.folder, "en"), *_queries(EARNINGS / "train", "en")], AUDIO_CONDITIONS
    )


def voices() -> Corpus:
    split = commonvoice.DATA / "train"
    examples = examples_in(split, (commonvoice.whisper_folder("train", "base"), commonvoice.ctc_folder("train")))
    return Corpus(examples, _queries(split, "en"), NEURAL_CONDITIONS)


def sentences(language: str) -> Corpus:
    split = SENTENCES / language / "train"
    names = sorted(it.name for it in split.iterdir() if it.is_dir() and it.name != "reference")
    conditions = [Condition(["whisper"]), Condition(["whisper"], knows_phonemes=language in ("en", "ja", "zh"))]
    if len(names) > 1:
        conditions += [Condition(names), Condition(names[-2:]), *(Condition([name]) for name in names)]
    return Corpus(
        examples_in(split, tuple(split / name for name in names), language), _queries(split, language), conditions
    )


def main() -> None:
    corpora = [calls(), chapters(), voices(), *map(sentences, SENTENCE_LANGUAGES)]
    ranker = fit_ranker(corpora, lambda done, total: print(f"{done} of {total}", flush=True))
    write_model(SHIPPED, {"credit": f"{CREDIT} {SENTENCES_CREDIT}", SECTION: ranker.to_json()})


def _queries(split: Path, language: str) -> list[Query]:
    queries = []
    for term in read_terms(split / "terms.tsv"):
        with suppress(InputError):  # a few are in another script
            queries.append(Query.from_text(term, [language]))
    return queries


if __name__ == "__main__":
    main()
