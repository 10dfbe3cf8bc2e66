"""Forms, numbers, negation, slips and quotations, from one recognizer."""

import csv
import json

import pytest

from saidwhen.indexer.model.recipe import Selection
from saidwhen.indexer.model.transcript import Alternative, Token, Transcript
from saidwhen.search.blocks import Scope
from saidwhen.search.engine import Engine
from saidwhen.search.options import Ranking, SearchOptions
from saidwhen.search.query import Query
from tests.transcripts import document, engine_of, speech, timed


def search(engine, term, lexicon=None, **options):
    return engine.search(Query.from_text(term, engine.languages, lexicon), SearchOptions(**options))


def talk(*phrases, language="en"):
    between = " and then we went on " if language == "en" else " "
    return engine_of(timed(between + between.join(phrases) + between), selection=Selection.AUTO, language=language)


def found(engine, term, **options):
    return [hit.heard for hit in sorted(search(engine, term, **options).hits, key=lambda hit: hit.start)]


@pytest.mark.parametrize(
    ("language", "asked", "forms", "others"),
    [
        ("en", "tariff", ["tariffs"], ["traffic"]),
        ("en", "customers", ["customer"], ["customs"]),
        ("en", "plan", ["plans", "planned", "planning"], ["planet", "plant"]),
        ("en", "policy", ["policies"], ["police"]),
        ("en", "grow", ["grew", "grown", "growing"], ["growth"]),
        ("en", "child", ["children"], ["childish"]),
        ("en", "Citi", [], ["cities"]),
        ("en", "bonus", ["bonuses"], ["bones"]),
        ("en", "marketing", [], ["market", "markets"]),
        ("en", "remarkable", [], ["remarks"]),
        ("en", "Java", [], ["JavaScript"]),
        ("en", "raise price", ["raised prices", "raising prices"], ["raised questions"]),
        ("de", "Versicherung", ["Krankenversicherung", "Versicherungsbeitrag", "Versicherungen"], ["Verunsicherung"]),
        ("de", "Auto", ["Autobahn", "Autos"], ["automatisch"]),
        ("de", "Java", [], ["JavaScript"]),
        ("es", "canción", ["canciones"], ["cansado"]),
        ("ru", "Москва", ["Москве", "Москву"], ["мост"]),
        ("uk", "книга", ["книгою", "книги"], ["княгиня"]),
        ("tr", "kitap", ["kitabı", "kitaplarımızdan"], ["katip"]),
        ("tr", "Ankara", ["Ankara'da"], ["Antalya"]),
        ("ko", "도서관", ["도서관에서", "도서관입니다"], ["도서"]),
        ("ko", "회의", ["회의를"], ["회사"]),
        ("ar", "المدرسة", ["بالمدرسة", "والمدرسة"], ["المدينة"]),
    ],
)
def test_forms_are_hits_unless_they_are_turned_off(language, asked, forms, others):
    engine = talk(asked, *forms, *others, language=language)
    hits = sorted(search(engine, asked).hits, key=lambda hit: hit.start)
    assert [(hit.heard, hit.kind) for hit in hits] == [(asked, "exact"), *((form, "form") for form in forms)]
    assert found(engine, asked, forms=False) == [asked]


@pytest.mark.parametrize(
    ("language", "asked", "written"),
    [("ar", "المدرسة", "الْمَدْرَسَةُ"), ("ar", "احمد", "أحمد"), ("ru", "елка", "ёлка"), ("el", "αθηνα", "Αθήνα")],
)
def test_optional_marks_change_nothing(language, asked, written):
    for typed, heard in (asked, written), (written, asked):
        (hit,) = search(talk(heard, language=language), typed, forms=False).hits
        assert hit.kind == "exact"


@pytest.mark.parametrize(
    ("asked", "same", "others"),
    [
        ("2020", ["2020", "twenty twenty", "two thousand and twenty"], ["2021", "twenty twenty one", "2019", "20"]),
        ("$50 million", ["$50 million", "50 million", "fifty million dollars"], ["$250 million", "$50 billion"]),
        ("$50 million", ["$50M"], ["two hundred and fifty million dollars", "$15 million", "€50 million"]),
        ("fifty million dollars", ["50 million"], ["150 million"]),
        ("5%", ["5%", "five percent"], ["2.5%", "25%", "twenty five percent", "two point five percent"]),
        ("$5", ["$5"], ["5%", "five percent", "$5 million"]),
        ("2.60%", ["2.6%", "2.60%"], ["2.06%", "12.6%"]),
        ("2.6%", ["2.6%", "2.60%"], ["2.65%"]),
        ("third quarter", ["third quarter"], ["first quarter"]),
        ("Q3", ["Q3"], ["Q2"]),
    ],
)
def test_numbers_match_whole(asked, same, others):
    assert found(talk(*same, *others), asked) == same


def test_words_beside_a_number_are_still_found():
    engine = talk("in twenty twenty first quarter sales were fifty million", "second quarter sales")
    assert [len(found(engine, term)) for term in ("2020", "first quarter", "million", "second quarter")] == [1] * 4


@pytest.mark.parametrize("asked", ["million charge", "5 million charge", "a five million charge", "$5 million charge"])
def test_a_phrase_is_found_across_a_currency_that_is_written_as_a_sign(asked):
    assert [hit.kind for hit in search(talk("took a $5 million charge"), asked).hits] == ["exact"]


def test_a_currency_keeps_two_numbers_apart():
    assert found(talk("a $20 one time fee"), "21") == []


def test_numbers_match_whole_in_other_languages():
    assert found(talk("en 2020 y en 2021 y en dos mil veinte", language="es"), "2020") == ["2020", "dos mil veinte"]
    assert found(talk("im Jahr 2021 kam 2020 nach 120", language="de"), "2020") == ["2020"]


def test_a_number_on_which_the_recognizers_disagree_is_a_hit():
    heard = [
        timed(f"we earned {number} million last year", name) for name, number in zip("abc", (15, 15, 50), strict=True)
    ]
    assert [hit.score > 0.01 for hit in search(engine_of(*heard), "50 million", all=True).hits] == [True]


@pytest.mark.parametrize(
    ("asked", "opposite"),
    [
        ("not material", "not immaterial"),
        ("revenue decreased", "revenues increased"),
        ("the business is not profitable", "the business is now profitable"),
        ("the business is profitable", "the business is not profitable"),
        ("we can meet the demand this year", "we can't meet the demand this year"),
        ("an expected benefit", "an unexpected benefit"),
    ],
)
def test_the_opposite_is_no_hit(asked, opposite):
    assert found(talk(opposite), asked) == []
    assert found(talk(opposite, asked), asked) == [asked]


@pytest.mark.parametrize(
    ("typed", "meant"), [("pandemmic", "pandemic"), ("liquidty", "liquidity"), ("recieve", "receive"), ("GAAP", "gap")]
)
def test_a_slip_finds_the_word_that_was_meant(typed, meant):
    result = search(talk(*[meant] * 4), typed)
    assert (result.corrected, [(it.heard, it.kind, it.hits) for it in result.spellings]) == (
        meant,
        [(meant, "sound", 4)],
    )


@pytest.mark.parametrize(
    ("typed", "meant", "commoner"),
    [("rplacement", "replacement", "placement"), ("originaly", "originally", "original")],
)
def test_the_likelier_slip_wins_over_the_commoner_word(typed, meant, commoner):
    assert search(talk(*[meant] * 3, *[commoner] * 8), typed).corrected == meant


def test_a_slip_finds_a_word_that_the_recognizer_wrote_otherwise():
    result = search(talk("above the base line"), "baselnie")
    assert (result.corrected, [hit.heard for hit in result.hits]) == ("baseline", ["base line"])


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("Corning", "morning"),
        ("Markel", "market"),
        ("Entergy", "energy"),
        ("NSTAR", "star"),
        ("MasTec", "master"),
        ("setar", "star"),
    ],
)
def test_a_name_does_not_turn_into_a_common_word(name, word):
    assert search(talk(*[word] * 20), name).corrected is None


def test_a_name_stands_for_its_homophone_only_where_that_is_far_commoner_than_usual():
    assert search(talk(*["handle"] * 4), "Handel").corrected == "handle"
    assert search(talk(*["handle"] * 4, speech(25_000)), "Handel").corrected is None


def test_a_word_that_the_archive_has_is_not_corrected():
    assert search(talk("pandemmic", *["pandemic"] * 4), "pandemmic").corrected is None


def test_initials_are_not_the_common_word_with_their_letters():
    assert found(talk("tell us more", "in the US market", "the U.S. economy"), "U.S.") == ["US", "U.S."]


@pytest.mark.parametrize("seed", range(5))
def test_a_quotation_is_found_with_words_wrong_missing_and_added(seed):
    words = speech(600, seed).split()
    quoted = [*words[300:303], "helicopter", *words[304:307], *words[308:310], "basically", *words[310:313]]
    (hit,) = search(engine_of(timed(" ".join(words))), " ".join(quoted)).hits
    assert (hit.start, hit.end) == pytest.approx((150, 156.5), abs=0.6)


@pytest.mark.parametrize(("pause", "hits"), [(3, 1), (14, 1), (16, 0)])
def test_a_phrase_is_found_across_a_pause(pause, hits):
    engine = engine_of(Transcript((Token("silver", 0, 1), Token("rockets", 1 + pause, 2 + pause)), "a"))
    assert [search(engine, term).total for term in ("silver rockets", "silver rocket")] == [hits, hits]


def test_a_rare_word_is_a_candidate_by_its_spelling_alone():
    assert "Connee" in found(talk("ask Connee about it"), "Connie", min_score=0.01)


def test_an_unlikely_rival_does_not_score_high():
    lion = Token("lion", 0.5, 1, 0.9, alternatives=(Alternative("leopard", 0.1),))
    engine = engine_of(Transcript((Token("the", 0, 0.5), lion, Token("slept", 1, 1.5)), "a"))
    assert 0.1 <= search(engine, "leopard", all=True).hits[0].score < 0.5


def test_phonemes_inside_one_long_token_are_a_hit():
    sentence = Token("w_1", 0, 2, phonemes=tuple("ky o: w a i i t e N k i d a".split()))  # noqa: SIM905
    assert search(engine_of(Transcript((sentence,), "a"), language="ja"), "てんき").total == 1


@pytest.mark.parametrize("stored", ["K OW V", "K OW V AA L CH IH K S T", "Z IY B R AH"])
def test_a_stored_pronunciation_removes_no_hit(stored):
    engine = talk("thanks to Koval chick", "a zebra")
    before = search(engine, "Kovalchik").hits
    after = {hit.start: hit.score for hit in search(engine, "Kovalchik", {("en", "kovalchik"): [stored.split()]}).hits}
    assert before and all(after[hit.start] >= hit.score for hit in before)


@pytest.mark.parametrize("ranking", Ranking)
def test_no_hit_has_no_length(ranking):
    (hit,) = search(engine_of(Transcript((Token("rocket", 1, 1),), "a")), "rocket", ranking=ranking).hits
    assert hit.end > hit.start and hit.kind == "exact"


@pytest.mark.parametrize("ranking", Ranking)
def test_min_score_lists_what_scores_so_much(ranking):
    engine = talk("rocket", "rockets", "socket", "locket")
    scores = [hit.score for hit in search(engine, "rocket", ranking=ranking, all=True).hits]
    for least in {it for it in scores if it >= 0.001}:
        listed = search(engine, "rocket", ranking=ranking, min_score=least).hits
        assert [hit.score for hit in listed] == [it for it in scores if it >= least]


def test_the_reply_and_the_command_say_what_was_heard(client, saidwhen):
    client.post("/index", json=document("talk", timed("Tariffs, and one tariff. More tariffs and tariffs rose")))
    reply = client.get("/search", params={"q": "tarriff"}).json()
    assert (reply["corrected"], reply["total"]) == ("tariff", 4)
    assert [(it["heard"], it["hits"]) for it in reply["spellings"]] == [("tariffs", 3), ("tariff", 1)]
    ran = saidwhen("search", "tarriff", "--limit", "1")
    assert "Also searched for 'tariff'" in ran.err and "Written as: tariffs (3), tariff (1)" in ran.out
    rows = list(csv.DictReader(saidwhen("search", "tariff", "--format", "csv").out.splitlines()))
    assert sorted((row["kind"], row["heard"]) for row in rows)[:2] == [("exact", "tariff"), ("form", "Tariffs")]
    assert client.get("/search", params={"q": "tariff", "forms": False}).json()["total"] == 1
    assert json.loads(saidwhen("search", "tariff", "--no-forms", "--format", "json").out)[0]["total"] == 1
    assert saidwhen("search", "tariff", "--format", "kwslist").out.count("<kw ") == 1
    assert client.get("/search", params={"q": "tariff", "min_score": "nan"}).status_code == 422


def test_the_shared_cases(saidwhen, shared, tmp_path):
    with (shared / "cases" / "CASES.tsv").open(encoding="utf-8") as file:
        cases = [row for row in csv.DictReader(file, delimiter="\t") if row["path"].startswith("forms/")]
    assert cases
    for number, case in enumerate(cases):
        db = "--db", tmp_path / f"{number}.db"
        saidwhen("index", shared / "cases" / case["path"], *db)
        (result,) = json.loads(saidwhen("search", case["query"], "--format", "json", *db).out)
        is_in_time = [float(case["earliest"]) <= hit["start"] <= float(case["latest"]) for hit in result["hits"]]
        assert is_in_time == [True] * int(case["hits"]), case


def test_a_language_whose_recordings_are_all_deleted_is_passed_over():
    english, (block, wanted) = talk("rocket").scopes[0], talk("cohete", language="es").scopes[0]
    assert found(Engine([english, Scope(block, ~wanted)]), "rocket", all=True)[:1] == ["rocket"]


def test_a_long_passage_is_found_across_pauses_and_despite_a_wrong_number():
    words = [*speech(60).split(), "15", *speech(60, 1).split()]
    tokens = [Token(word, at / 2 + 3 * (at // 20), at / 2 + 3 * (at // 20) + 0.5) for at, word in enumerate(words)]
    quoted = ["50" if word == "15" else "helicopter" if at % 6 == 3 else word for at, word in enumerate(words)]
    assert search(engine_of(Transcript(tuple(tokens), "a")), " ".join(quoted)).total == 1
