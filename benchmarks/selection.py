"""Index selection on Earnings-21 and LibriSpeech: the tables of docs/results.md, and the paper's Figures 3 to 6.

python -m benchmarks.selection [--corpus earnings21|librispeech] [--plots docs/images]    the held-out halves
python -m benchmarks.selection --train    the sweeps that set the defaults
"""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from benchmarks import selection_data as data
from benchmarks.selection_plot import Curves, save_figures
from benchmarks.selection_trials import (
    Method,
    Result,
    Trials,
    confidence_pruning,
    found_at_20,
    oracle_arcs,
    oracle_units,
    product,
    random_units,
    roc,
    with_rivals,
)
from saidwhen.indexer.model.recipe import Selection
from saidwhen.search.options import Ranking, SearchOptions

SCORE_STEPS = (0.003, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.12, 0.15, 0.2)
TIMING_ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", choices=["earnings21", "librispeech"], action="append")
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--plots", type=Path, metavar="DIR")
    options = parser.parse_args()
    for name in options.corpus or ["earnings21", "librispeech"]:
        if options.train:
            for corpus in _train_lineups(name):
                _sweep_defaults(Trials(corpus))
            continue
        trials = Trials(data.libri("test") if name == "librispeech" else data.earnings("dev"))
        detection = roc(trials.recordings, trials.corpus.vocabulary)
        print(f"\n{name}: {found_at_20(*detection):.1%} of OOV words found at 20% false alarms")
        selections = _selections(trials)
        _sweep_rivals(trials)
        _time_searches(trials)
        singles = _singles(trials)
        _compare_with_singles(selections, singles)
        if options.plots:
            arcs, units = _curves(trials, selections["none"])
            _compare_at_equal_size(selections["arc"], arcs)
            _compare_at_equal_size(selections["unit"], units)
            save_figures(options.plots / f"selection-{name}.png", detection, arcs, units, selections, singles)


def _train_lineups(name: str) -> Iterable[data.Corpus]:
    if name == "earnings21":
        return (data.earnings("train", lineup) for lineup in (["rev-kaldi"], ["amazon", "microsoft"], data.THE_FOUR))
    corpus = data.libri("train")
    fewer = ([data.only(example, names) for example in corpus.examples] for names in (["word", "fragment"], ["word"]))
    return [corpus, *(corpus._replace(examples=examples) for examples in fewer)]


def _sweep_defaults(trials: Trials) -> None:
    print("\n" + ", ".join(output.recognizer for output in trials.corpus.examples[0].outputs))
    phonemes, syllables = trials.accuracies()
    print(f"syllable accuracy {syllables:.3f} over phoneme accuracy {phonemes:.3f}: {syllables / phonemes:.2f}")
    methods = {f"arc_share {it}": product(Selection.ARC, arc_share=it) for it in (0.1, 0.3, 0.5, 0.7, 0.9)}
    methods |= {f"unit_threshold {it}": product(Selection.UNIT, unit_threshold=it) for it in SCORE_STEPS}
    for name, method in methods.items():
        _show(name, trials.index(method).result())
    _show_ranked(trials, {"none": product(Selection.NONE)})
    _sweep_rivals(trials)
    for name in ("auto_unit_threshold", "auto_arc_threshold"):
        _show_ranked(trials, {f"{name} {it}": product(Selection.AUTO, **{name: it}) for it in SCORE_STEPS})


def _sweep_rivals(trials: Trials) -> None:
    if any(it.with_rivals.grid.best_paths < len(it.with_rivals.paths) for it in trials.recordings):
        _show_ranked(trials, {f"rivals from {it}": with_rivals(it) for it in (0, 0.15, 0.25)})


def _show_ranked(trials: Trials, methods: dict[str, Method]) -> None:
    for name, method in methods.items():
        index = trials.index(method)
        ranked = index.result(Ranking.MODEL)
        _show(name, index.result(), f"default ranking: F {ranked.f:.3f}  MTWV {ranked.mtwv:.3f}")


def _selections(trials: Trials) -> dict[str, Result]:
    results = {}
    for selection in (Selection.NONE, Selection.ARC, Selection.UNIT, Selection.BOTH, Selection.AUTO):
        index = trials.index(product(selection))
        result = results[selection.value] = index.result()
        saved = 1 - result.arcs_per_word / results["none"].arcs_per_word
        _show(selection, result, f"{saved:.1%} saved, {index.bytes_per_word():.2f} bytes a word")
        if selection in (Selection.NONE, Selection.AUTO):
            _show(f"{selection}, default ranking", index.result(Ranking.MODEL))
    return results


def _singles(trials: Trials) -> dict[str, Result]:
    """Each recognizer's own phoneme index: its best path and, where it has rivals, its confusion network."""
    results = {}
    for output in trials.corpus.examples[0].outputs:
        name = output.recognizer
        alone = [data.only(example, [name]) for example in trials.corpus.examples]
        variants = {name: list(map(data.without_rivals, alone))}
        if any(token.alternatives for token in output.tokens):
            variants[f"{name} with rivals"] = alone
        for title, examples in variants.items():
            single = Trials(trials.corpus._replace(examples=examples), trials.words)
            results[title] = single.index(product(Selection.NONE)).result()
            _show(title, results[title])
    return results


def _compare_with_singles(selections: dict[str, Result], singles: dict[str, Result]) -> None:
    for field in ("f_iv", "f_oov"):
        best, name = max((getattr(result, field), name) for name, result in singles.items())
        for selection in ("both", "auto"):
            reduction = (getattr(selections[selection], field) - best) / (1 - best)
            print(f"{selection} against {name}, the best single index in {field}: {reduction:.1%} fewer errors")


def _time_searches(trials: Trials) -> None:
    indexes = [trials.index(product(selection)) for selection in (Selection.NONE, Selection.AUTO)]
    for ranking in Ranking:
        for weaker in (False, True):
            options = SearchOptions(ranking, weaker, forms=False)
            rounds = [[index.search_seconds(options) for index in indexes] for _ in range(TIMING_ROUNDS)]
            none, auto = np.min(rounds, axis=0)
            print(f"search time of auto against none, {ranking}{', all' * weaker}: {auto / none:.2f}")


def _curves(trials: Trials, whole: Result) -> tuple[Curves, Curves]:
    def curve(method: Callable[[float], Method], steps: Iterable[float]) -> list[Result]:
        return [whole, *(trials.index(method(step)).result() for step in steps)]

    shares = (0.15, 0.3, 0.5, 0.7, 0.85) if trials.corpus.has_subwords else (0.7, 0.85, 0.95, 0.98, 1)
    arcs = {
        "classifier": curve(lambda share: product(Selection.ARC, arc_share=share), shares),
        "confidence": curve(confidence_pruning, (0.01, 0.05, 0.2, 0.5, 0.8)),
        "oracle": curve(oracle_arcs, (0.33, 0.67, 1)),
    }
    units = {
        "classifier": curve(lambda it: product(Selection.UNIT, unit_threshold=it), (0.01, 0.03, 0.1, 0.2, 0.4, 0.7)),
        "random": curve(random_units, (0.25, 0.5, 0.75, 0.9, 0.99)),
        "oracle": curve(oracle_units, (0.33, 0.67, 1)),
    }
    return arcs, units


def _compare_at_equal_size(chosen: Result, curves: Curves) -> None:
    """A curve that ends before that size counts with its last point."""
    for name, curve in curves.items():
        sizes, *figures = zip(*sorted(curve), strict=True)
        size = max(chosen.arcs_per_word, sizes[0])
        _show(f"at equal size, {name}", Result(size, *(np.interp(size, sizes, values) for values in figures)))


def _show(name: str, result: Result, note: str = "") -> None:
    figures = "{:5.2f} arcs a word  F {:.3f}  F iv {:.3f}  F oov {:.3f}  MTWV {:.3f}".format(*result)
    print(f"{name:30}{figures}  {note}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
