"""The four recognizers of Kanda, Itoyama and Okuno: one acoustic model, and a language model each."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from saidwhen.indexer.arrays import Floats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Phonemes, get_language
from saidwhen.indexer.model.transcript import Alternative, Kind, Token
from saidwhen.indexer.recognizers.adaptation import CEPSTRA
from saidwhen.indexer.recognizers.base import english_or_other
from saidwhen.indexer.recognizers.features import Utterance, adapted_utterances
from saidwhen.indexer.recognizers.lattice import NOTHING, FramedToken, Lattice
from saidwhen.indexer.recognizers.model_files import SHIPPED_MODELS, ModelFiles
from saidwhen.indexer.recognizers.ngrams import START
from saidwhen.indexer.recognizers.passages import Passage

REVISION = 1
"""Raise it when a change to the settings or the features should make finished outputs be decoded again."""

BEAMS = {"beam": 1e-40, "pbeam": 1e-40, "wbeam": 1e-22, "lpbeam": 1e-30, "lponlybeam": 1e-22, "maxwpf": 10}
# A light language weight lets more words into narrow beams, and the lattice pass then weighs them properly.
STOCK_MODEL_SEARCH = {**BEAMS, "fwdflat": False, "fillprob": 1e-12, "lw": 4.0, "bestpathlw": 8.5, "maxhmmpf": 4000}
BUILT_MODEL_SEARCH = {**STOCK_MODEL_SEARCH, "lw": 5.0, "bestpathlw": 8.0, "maxhmmpf": 1800}

# For each phoneme. Common Voice's English gives -1.5 to -2.15, and five other languages -2.05 to -2.7.
LEAST_ENGLISH_SCORE = -2.12
MAX_RIVALS = 8
MIN_RIVAL_POSTERIOR = 0.005


@dataclass(frozen=True)
class SphinxRecognizer:
    name: str
    kind: Kind
    models: Path | None = None
    """A folder from `build_models`. Without one: PocketSphinx's own word model, and the shipped subword models."""
    names_languages = False

    def fingerprint(self) -> str:
        model = files.digest() if (files := self.files()) else "stock model"
        return f"pocketsphinx {version('pocketsphinx')}, revision {REVISION}, {model}"

    def files(self) -> ModelFiles | None:
        if self.models is None and self.kind is Kind.WORD:
            return None
        return ModelFiles(self.models or SHIPPED_MODELS, self.kind)

    def knows(self, language: str) -> bool:
        return language == "en"

    def identify(self, passage: Passage) -> Mapping[str, float]:
        """By how probable the stock model finds its own words."""
        (tokens,) = SphinxRecognizer("word", Kind.WORD).recognize(passage, 1, "en")
        margin = sum((it.lm_score or 0) - LEAST_ENGLISH_SCORE * len(it.phonemes or ()) for it in tokens)
        return english_or_other(margin / 10) if tokens else {}

    def recognize(self, passage: Passage, paths: int, language: str) -> list[list[Token]]:
        decoder = _decoder(self, self.fingerprint(), threading.get_ident())
        decoder.forget()
        hypotheses: list[list[Token]] = [[] for _ in range(paths)]
        for utterance in adapted_utterances(passage):
            found = list(islice(decoder.paths(passage, utterance, paths), paths)) or [[]]
            for rank, tokens in enumerate(hypotheses):
                tokens += found[rank if rank < len(found) else 0]
        return hypotheses


class _Decoder:
    def __init__(self, recognizer: SphinxRecognizer) -> None:
        from pocketsphinx import Decoder

        files = recognizer.files()
        with TemporaryDirectory() as folder:
            try:
                settings = BUILT_MODEL_SEARCH | files.unpack(Path(folder)) if files else STOCK_MODEL_SEARCH
                self._sphinx = Decoder(**settings, loglevel="FATAL")
            except RuntimeError:
                raise InputError(f"PocketSphinx can't load the `{recognizer.name}` recognizer's model") from None
        # The features come normalised. This can't be set above, where the acoustic model's own settings win.
        self._sphinx.config["cmn"] = "none"
        self._sphinx.reinit_feat()
        self._language_model = self._sphinx.get_lm()
        self._phonemes = cache(self._pronounce)

    def forget(self) -> None:
        """PocketSphinx settles ties between Gaussians by what it heard last, so it first hears a fixed noise.

        Otherwise a passage's scores would depend on which worker had decoded what.
        """
        self._decode(np.random.default_rng(0).normal(0, 5, (30, CEPSTRA)).astype(np.float32))

    def _decode(self, cepstra: Floats) -> None:
        self._sphinx.start_utt()
        self._sphinx.process_cep(cepstra.tobytes(), full_utt=True)
        self._sphinx.end_utt()

    def paths(self, passage: Passage, utterance: Utterance, count: int) -> Iterator[list[Token]]:
        """Different token sequences, from the best down."""
        self._decode(utterance.cepstra)
        best = [
            FramedToken(segment.word.partition("(")[0], segment.start_frame, segment.end_frame + 1)
            for segment in self._sphinx.seg() or ()
            if not segment.word.startswith(("<", "["))
        ]
        if not best:
            return
        with TemporaryDirectory() as folder:
            path = Path(folder, "lattice")
            self._sphinx.get_lattice().write_htk(str(path))
            lattice = Lattice(path.read_text("utf-8"), len(utterance.cepstra))

        def timed(step: FramedToken) -> Token:
            start, end = (passage.time_of(utterance.first_frame + frame) for frame in (step.start, step.stop))
            return Token(step.text, start, end, phonemes=self._phonemes(step.text))

        texts = [START, *(step.text for step in best)]
        yield [
            self._scored(timed(step), step, lattice, texts[max(0, index - 1) : index + 2])
            for index, step in enumerate(best)
        ]
        weight = self._sphinx.config["bestpathlw"]
        for steps in lattice.best_paths(count, cache(lambda trigram: weight * self._log_probability(trigram))):
            if [step.text for step in steps] != texts[1:]:
                yield [timed(step) for step in steps]

    def _log_probability(self, trigram: Sequence[str]) -> float:
        return float(self._sphinx.logmath.log_to_ln(self._language_model.prob(trigram[::-1])))

    def _scored(self, token: Token, step: FramedToken, lattice: Lattice, trigram: list[str]) -> Token:
        posteriors = lattice.posteriors(step)
        confidence = posteriors.pop(step.text, 0.0)
        rivals = sorted(posteriors.items(), key=lambda rival: -rival[1])[:MAX_RIVALS]
        acoustic_score = lattice.acoustic_score(step)
        return token._replace(
            confidence=round(confidence, 3),
            acoustic_score=None if acoustic_score is None else round(acoustic_score, 1),
            lm_score=round(self._log_probability(trigram), 2),
            alternatives=tuple(
                Alternative(text, round(posterior, 3), None if text == NOTHING else self._phonemes(text))
                for text, posterior in rivals
                if posterior >= MIN_RIVAL_POSTERIOR
            ),
        )

    def _pronounce(self, text: str) -> Phonemes:
        """The form that a query for this token would have, whichever variant was heard."""
        words = () if text.isupper() else get_language("en").speak([text])[0]
        phonemes = [phoneme for word in words for phoneme in word.phonemes]
        return tuple(phonemes or self._sphinx.lookup_word(text).split())


@lru_cache(maxsize=16)
def _decoder(recognizer: SphinxRecognizer, fingerprint: str, thread: int) -> _Decoder:
    """A decoder serves one thread, and is loaded again when its files change."""
    return _Decoder(recognizer)
