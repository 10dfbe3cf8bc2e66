"""Applying marks to a term's candidates. A mark settles its own hit, and is evidence about those written like it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.indexer.languages import Language, Reading, get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND, TIMINGS, Timing
from saidwhen.search.blocks import BlockSet, Scope
from saidwhen.search.marks.ids import HitId
from saidwhen.search.marks.verdicts import Mark, Marks, Verdict, term_key
from saidwhen.search.query.parsing import phonemes_of, spelling_of
from saidwhen.search.ranking.acceptance import MOST_THRESHOLD, NOTEWORTHY, is_likely
from saidwhen.search.ranking.heard import heard_key, heard_keys
from saidwhen.search.ranking.places import NOWHERE, SOUND, Places
from saidwhen.search.ranking.ranker import LEAST_SCORE
from saidwhen.search.ranking.text_matches import spelled_by_pivot
from saidwhen.search.scan.matches import BREAK

# A candidate's own score counts as so many marks. One that spells the term is not given up for one wrong hit.
SOUND_PRIOR, SPELLED_PRIOR = 0.6, 4.0
# Another spelling must share so many of the letters or phonemes, and the mark then counts for up to so much.
LEAST_LIKENESS, LIKE_WEIGHT = 0.75, 0.5
# A name stays mostly in its recording. A spelling that is wrong once may well be right elsewhere.
ELSEWHERE_WEIGHT, WRONG_WEIGHT = 0.6, 0.3
# That a word as common as `the` once stood for the term says little of its other uses. In Zipf units.
RARE_ENOUGH = 4.5
# Fewer, as evidence, and a candidate stays as it was decided.
LEAST_WEIGHT = 0.05
EVERYWHERE = -1


@dataclass(frozen=True)
class Teacher:
    """For one search."""

    blocks: BlockSet
    marks: Marks
    bound: dict[tuple[str, int], Mark] = field(default_factory=dict)
    """The mark on each hit that has one, by its term and its first bin."""

    def teach(self, term: str, places: Places, networks: Bools) -> Places:
        """`places` are all the term's candidates in the networks."""
        if not (self.marks and (marks := self.marks.get(term_key(term)))):
            return places
        lesson = _Lesson(self.blocks, marks)
        return self._settled(term, marks, lesson.applied(lesson.widened(places, networks)), networks)

    def _settled(self, term: str, marks: Sequence[Mark], places: Places, networks: Bools) -> Places:
        blocks, found, lost = self.blocks, {}, []
        homes, searched = blocks.networks_of(places.firsts), set(blocks.recordings[networks].tolist())
        recordings, likely = blocks.recordings[homes], is_likely(places)
        starts, ends = blocks.ticks(places.firsts, places.lasts) / TICKS_PER_SECOND
        for mark in marks:
            if isinstance(id := mark.subject, HitId) and blocks.recording_numbers.get(id.recording) in searched:
                own = np.flatnonzero(recordings == blocks.recording_numbers[id.recording])
                on_channel = np.array([blocks.members[it].channel == id.channel for it in homes[own]], np.bool_)
                is_exact = ((starts[own] == id.start) & (ends[own] == id.end) & on_channel).any()
                moved = not is_exact and has_moved(blocks, id, mark.heard)
                if (nearest := id.nearest(starts[own], ends[own], on_channel, likely[own], moved)) is not None:
                    found[own[nearest]] = mark
                elif mark.verdict is Verdict.RIGHT and (id.timing is Timing.WORD or not moved):
                    spans = blocks.spans_at(*id[1:5])
                    lost += [(span, mark) for span in spans if networks[blocks.networks_of(np.array(span))].all()]
        found |= {len(places.firsts) + at: mark for at, (_, mark) in enumerate(lost)}
        places = Places.joined([places, _unlikely(*np.array([span for span, _ in lost], int).reshape(-1, 2).T)])
        for position, mark in found.items():
            is_right = places.accepted[position] = mark.verdict is Verdict.RIGHT
            places.scores[position] = 1 if is_right else NOTEWORTHY
            self.bound[term, int(places.firsts[position])] = mark
        return places.apart(-places.scores)


def has_moved(blocks: BlockSet, id: HitId, heard: str = "") -> bool:
    """False if the same words still lie at those very times. A hit that is missing there was only not retrieved."""
    place = _unlikely(*np.array([*blocks.spans_at(*id[1:5])], int).reshape(-1, 2).T)
    starts, ends = blocks.ticks(place.firsts, place.lasts) / TICKS_PER_SECOND
    is_same = (starts == id.start) & (ends == id.end)
    if heard:
        return not (is_same & (heard_keys(blocks, place) == heard_key(heard))).any()
    for block, origin, here in blocks.by_block(place.firsts):
        firsts, lasts = place.firsts[here] - origin, place.lasts[here] - origin
        is_same[here] &= block.timings_at(firsts, lasts) == TIMINGS.index(id.timing)
        if id.timing is Timing.ESTIMATED:  # every bin is as long, so any span would fit
            unpacked = block.around(firsts, lasts)
            words, (firsts, lasts) = unpacked.words, unpacked.spans
            is_same[here] &= np.isin(firsts, words.firsts) & np.isin(lasts, words.firsts + words.spans)
    return not is_same.any()


@dataclass(frozen=True)
class _Lesson:
    """What one term's marks say of spellings."""

    blocks: BlockSet
    marks: Sequence[Mark]

    @cached_property
    def keys(self) -> list[str]:
        return [heard_key(mark.heard) for mark in self.marks]

    def widened(self, places: Places, networks: Bools) -> Places:
        """With every place that is written as a right hit is, though it sounded too unlike the term to be retrieved."""
        right = {it.heard for it in self.marks if it.verdict is Verdict.RIGHT and self._weight(it) > LEAST_WEIGHT}
        if not right:
            return places
        written = self.blocks.gather(partial(_written_as, sorted(right)), networks, map)
        both = Places.joined([places, written])
        # A longer candidate over such a place gives way, unless it is a hit already.
        is_right = np.isin(heard_keys(self.blocks, both), [heard_key(it) for it in right])
        return both.apart(-both.scores - is_right * (MOST_THRESHOLD / 2) - both.accepted)

    def applied(self, places: Places) -> Places:
        if not len(places.firsts):
            return places
        keys, of_place = np.unique(heard_keys(self.blocks, places), return_inverse=True)
        is_same = keys[:, None] == np.array(self.keys)
        is_right = np.array([it.verdict is Verdict.RIGHT for it in self.marks])
        homes = np.array([self._home(it) for it in self.marks])
        is_whole, is_away = homes == EVERYWHERE, self.blocks.recordings_of(places.firsts)[:, None] != homes
        weights = np.where(is_same, 1, self._likeness(keys.tolist())) * list(map(self._weight, self.marks))
        weights = weights[of_place] * np.where(is_away & is_right & ~is_whole, ELSEWHERE_WEIGHT, 1)
        weights *= (places.kinds == SOUND)[:, None] | is_same[of_place]
        priors, evidence = np.where(places.kinds == SOUND, SOUND_PRIOR, SPELLED_PRIOR), weights.sum(axis=1)
        is_taught = evidence >= LEAST_WEIGHT
        scores = np.where(is_taught, (priors * places.scores + weights @ is_right) / (priors + evidence), places.scores)
        has_risen = scores >= places.scores
        accepted = (places.accepted & (has_risen | (scores >= MOST_THRESHOLD))) | (
            is_taught & (scores >= MOST_THRESHOLD)
        )
        for verdict, score in (True, 1.0), (False, NOTEWORTHY):
            is_decided = is_same[:, is_whole & (is_right == verdict)].any(axis=1)[of_place]
            scores[is_decided], accepted[is_decided] = score, verdict
        return places._replace(scores=scores.round(4), accepted=accepted)

    @cached_property
    def _languages(self) -> list[Language]:
        return [get_language(code) for code in sorted({block.language for block in self.blocks.blocks})]

    def _home(self, mark: Mark) -> int:
        it = mark.subject
        return self.blocks.recording_numbers.get(it.recording, EVERYWHERE - 1) if isinstance(it, HitId) else EVERYWHERE

    def _weight(self, mark: Mark) -> float:
        if not isinstance(mark.subject, HitId):
            return 1
        if mark.verdict is Verdict.WRONG:
            return WRONG_WEIGHT
        return 10 ** min(0, RARE_ENOUGH - max(_commonness(mark.heard, it) for it in self._languages))

    def _likeness(self, keys: list[str]) -> Floats:
        """Of each spelling to each mark's, in letters or in sound."""
        both, language = [*keys, *self.keys], self._languages[0]
        shared = np.zeros((len(keys), len(self.keys)))
        for forms in [it.replace(" ", "") for it in both], [phonemes_of(_spoken(it, language)) for it in both]:
            alike = cdist(forms[: len(keys)], forms[len(keys) :], scorer=Indel.normalized_similarity)
            shared = np.maximum(shared, alike * np.array([bool(it) for it in forms[len(keys) :]]))
        return np.asarray(LIKE_WEIGHT * ((shared - LEAST_LIKENESS).clip(0) / (1 - LEAST_LIKENESS)) ** 2)


@lru_cache(maxsize=1 << 16)
def _spoken(heard: str, language: Language) -> Reading:
    return tuple(word for reading in language.speak(heard.split()) for word in reading)


def _commonness(heard: str, language: Language) -> float:
    """In Zipf units, as if its words came together by chance. 0 if the language can't read it."""
    words = _spoken(heard, language)
    return 9 + sum(language.commonness(word.spelling) - 9 for word in words) if words else 0


def _written_as(spellings: Sequence[str], scope: Scope) -> Places:
    """With no long silence inside."""
    spoken = (spelling_of(_spoken(heard, get_language(scope.block.language))) for heard in spellings)
    found = Places.joined([NOWHERE, *(_unlikely(*spelled_by_pivot(scope, it)) for it in spoken if it)])
    unpacked = scope.block.around(found.firsts, found.lasts)
    stretches, (firsts, lasts) = np.cumsum(unpacked.track.flags & BREAK), unpacked.spans
    return found.take(stretches[firsts] == stretches[lasts])


def _unlikely(firsts: Ints, lasts: Ints) -> Places:
    count = len(firsts)
    scores, kinds = np.full(count, LEAST_SCORE), np.full(count, SOUND, np.int8)
    return Places(firsts, lasts, scores, np.zeros(count, np.bool_), np.ones(count), kinds)
