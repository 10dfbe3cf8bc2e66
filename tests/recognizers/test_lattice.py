import pytest

from saidwhen.indexer.recognizers.lattice import NOTHING, FramedToken, Lattice

# `cat sat`, `cap sat`, or a pause and `sat`.
LATTICE = Lattice(
    "start=0\nend=5\n"
    + "".join(
        f"I={node}\tt={time}\tW={word}\tv=1\n"
        for node, (time, word) in enumerate(
            [(0, "!SENT_START"), (0.1, "cat"), (0.1, "cap"), (0.1, "!NULL"), (0.5, "sat"), (0.9, "!SENT_END")]
        )
    )
    + "".join(
        f"J={link}\tS={source}\tE={target}\ta={score}\tp={posterior}\n"
        for link, (source, target, score, posterior) in enumerate(
            [
                (0, 1, -1, 0.6),
                (0, 2, -1, 0.3),
                (0, 3, -1, 0.1),
                (1, 4, -10, 0.6),
                (2, 4, -12, 0.3),
                (3, 4, -20, 0.1),
                (4, 5, -7, 1),
            ]
        )
    ),
    frames=100,
)
CAT, CAP, SAT = FramedToken("cat", 10, 50), FramedToken("cap", 10, 50), FramedToken("sat", 50, 90)


def test_rivals_and_scores():
    assert LATTICE.posteriors(CAT) == pytest.approx({"cat": 0.6, "cap": 0.3, NOTHING: 0.1})
    assert [LATTICE.acoustic_score(step) for step in (CAT, CAP, SAT)] == [-10, -12, -7]


def test_paths_are_ranked_by_sound_and_language():
    assert LATTICE.best_paths(5, lambda trigram: 0) == [(CAT, SAT), (CAP, SAT), (SAT,)]
    assert LATTICE.best_paths(2, lambda trigram: -5 * (trigram == ("<s>", "cat", "sat"))) == [(CAP, SAT), (CAT, SAT)]
