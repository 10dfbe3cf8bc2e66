from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.search.query.syntax import Operation, Operator, PlainTerm, Prefix, parse, to_text, without_syntax


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("a OR b AND c", "a OR (b AND c)"),
        ("a AND b NEAR c", "a AND (b NEAR/30 c)"),
        ("a NOT b AND c", "(a NOT b) AND c"),
        ("a AND NOT b", "a NOT b"),
        ("a OR b OR c", "a OR b OR c"),
        ("(a OR b)NEAR/2.5(c)", "(a OR b) NEAR/2.5 c"),
        ("gross margin NEAR/10s net inc*", "(gross margin) NEAR/10 (net inc*)"),
        ("401(k) OR (pension)", "401(k) OR pension"),
        ("“war AND peace” OR x", '"war AND peace" OR x'),
        ('12" pipe OR tube', '(12" pipe) OR tube'),
        ("/AY S/ NEAR/5 /R OW D/", "(/AY S/) NEAR/5 (/R OW D/)"),
    ],
)
def test_operators_bind_as_documented(typed, understood):
    assert to_text(parse(typed)) == understood


@pytest.mark.parametrize(
    "typed",
    [
        "salt and pepper",
        "Or Not",
        "(a) b)",
        "AND/OR",
        "ORDER NOTICE",
        'he said "a OR b" twice',
        "5 * 3",
        "f**k",
        "*so*",
    ],
)
def test_without_an_operator_a_query_is_one_plain_term(typed):
    assert parse(typed) == PlainTerm(typed)


@pytest.mark.parametrize(
    ("typed", "place", "cause"),
    [
        ("tariff OR", "tariff OR▶", "must follow OR"),
        ("NOT tariff", "▶NOT tariff", "must come before NOT"),
        ("a OR AND b", "a OR ▶AND b", "must follow OR"),
        ("(a OR b", "(a OR b▶", "closing parenthesis"),
        ("a OR b) c", "a OR b▶) c", "never opened"),
        ("a OR ()", "a OR (▶)", "empty"),
        ('a OR "b', 'a OR ▶"b', "not closed"),
        ('"a" "b"', '"a" ▶"b"', "between two terms"),
        ("a (b OR c)", "a ▶(b OR c)", "between a term and parentheses"),
        ("a NEAR/soon b", "a ▶NEAR/soon b", "takes seconds"),
        ("a NEAR/-1 b", "a ▶NEAR/-1 b", "takes seconds"),
        ("*ing", "▶*ing", "end of a word"),
        ('a OR ""', 'a OR ▶""', "nothing between"),
    ],
)
def test_a_mistake_is_pointed_at(typed, place, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parse(typed)
    assert f"character {place.index('▶') + 1}, {place!r}" in str(raised.value)


def test_nesting_terms_and_length_have_limits():
    assert parse("(" * 20 + "a OR b" + ")" * 20) == parse("a OR b")
    assert to_text(parse(" OR ".join("a" * 100))).count("OR") == 99
    for typed in ["(" * 21 + "a OR b" + ")" * 21, "(" * 4000 + "a OR b", " OR ".join("a" * 101), "a " * 5001]:
        with pytest.raises(TooLargeError, match="limit"):
            parse(typed)


operands = st.one_of(
    st.builds(PlainTerm, st.sampled_from(["a", "b c", "401(k)"]), st.booleans()), st.just(Prefix("tari*"))
)
clauses = st.recursive(operands, lambda it: st.builds(Operation, st.sampled_from(Operator), it, it), max_leaves=8)


@given(clauses)
def test_what_is_shown_as_understood_means_the_same(clause):
    assert parse(to_text(clause)) == clause


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(["a", " ", "(", ")", '"', "”", "*", " OR ", " NOT", "NEAR/", "1", "\n", "\x1c"])).map(
        "".join
    )
)
def test_any_text_is_parsed_or_refused_and_can_be_made_plain(typed):
    with suppress(InputError):
        assert isinstance(to_text(parse(typed)), str)
    assert parse(without_syntax(typed)) == PlainTerm(without_syntax(typed))
