import pytest

from saidwhen.indexer.errors import TooLargeError
from saidwhen.search.options import Ranking
from saidwhen.search.query import MAX_READINGS, Query
from saidwhen.search.query.parsing import MAX_QUERY_CHARACTERS, MAX_QUERY_PHONEMES
from tests.transcripts import engine_of, hits_of, speech, timed

FIGURES = "Revenue in 2020 was $1,234,567, up 17.5% from 2019, while EBITDA rose to $345.7 million in Q3. "


def lengths(text, lexicon=None):
    return [len(phonemes) for _, phonemes in Query.from_text(text, ["en"], lexicon).pronunciations()]


@pytest.mark.parametrize("text", ["7777777 " * 125, "9" * 1000, "w " * 500])
def test_a_query_that_stands_for_too_many_phonemes_is_refused(text):
    with pytest.raises(TooLargeError, match=r"has [\d,]+ phonemes. The limit is 2,500"):
        Query.from_text(text, ["en"])


def test_phonemes_from_the_lexicon_count_too():
    with pytest.raises(TooLargeError, match="has 3,000 phonemes"):
        lengths("cat " * 30, {("en", "cat"): [("K", "AE") * 50]})


def test_the_longest_quotation_passes_though_it_is_full_of_figures():
    (length,) = lengths((FIGURES * 20)[:MAX_QUERY_CHARACTERS])
    assert length > 1500


def test_a_long_query_keeps_the_readings_that_fit_in_the_limit():
    assert len(Query.from_text("2020 " * 20, ["en"]).readings["en"]) == MAX_READINGS
    kept = lengths("2020 " * 60)
    assert len(kept) == 3 and sum(kept) <= MAX_QUERY_PHONEMES < sum(kept) + max(kept)


@pytest.mark.parametrize("ranking", Ranking)
def test_the_longest_quotation_is_found(ranking):
    words = speech(400).split()
    quoted = " ".join(words[100:])[:MAX_QUERY_CHARACTERS].split()[:-1]
    (hit,) = hits_of(engine_of(timed(" ".join(words))), " ".join(quoted), ranking)
    assert (hit.start, hit.end, hit.accepted) == (50, 50 + len(quoted) / 2, True)
