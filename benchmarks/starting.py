"""One `saidwhen search` on 13 hours as a whole process, against another checkout's, and loading a long lexicon.

python -m benchmarks.starting [COMMAND]

COMMAND runs the other checkout's `saidwhen`, as in "env PYTHONPATH=../old python -m saidwhen".
"""

import random
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.common import EARNINGS, THE_FOUR, Run, print_table, run, saidwhen

FOLDERS = [EARNINGS / "dev" / name for name in THE_FOUR]
TERMS = {"An ordinary word": "revenue", "A name in no dictionary": "Tuktoyaktuk"}
LEXICON_SIZES = (50_000, 500_000)
REPEATS = 7


def main() -> None:
    commands = {"this": saidwhen()} | ({"other": shlex.split(sys.argv[1])} if sys.argv[1:] else {})
    with TemporaryDirectory() as folder:
        scratch = Path(folder)

        def search(name: str, term: str, cache: object = None) -> Run:
            arguments = "search", term, "--db", scratch / f"{name}.db"
            return run([*commands[name], *arguments], NUMBA_CACHE_DIR=cache or scratch / name)

        for name, command in commands.items():
            run([*command, "index", *FOLDERS, "--db", scratch / f"{name}.db"], NUMBA_CACHE_DIR=scratch / name)
            for term in TERMS.values():
                search(name, term)
        rows = []
        for label, term in TERMS.items():
            rounds = [[search(name, term) for name in commands] for _ in range(REPEATS)]
            rows += _compared(label, dict(zip(commands, map(min, zip(*rounds, strict=True)), strict=True)))
        first = {name: search(name, TERMS["An ordinary word"], mkdtemp(dir=scratch)) for name in commands}
        rows += _compared("The word, with nothing compiled", first)
        print_table(["Search", "Checkout", "Seconds", "CPU seconds", "Peak MB", "Times as long as this"], rows)

        rows = []
        for size in LEXICON_SIZES:
            table = _write_lexicon(scratch / "lexicon.tsv", size)
            loaded = run(saidwhen("lexicon", "load", table, "--db", scratch / "this.db"))
            searched = min(search("this", TERMS["An ordinary word"]) for _ in range(REPEATS))
            rows.append([f"{size:,}", *_cells(loaded), f"{searched.seconds:.2f}"])
        print_table(["Terms in the lexicon", "Seconds to load", "CPU seconds", "Peak MB", "Seconds to search"], rows)


def _compared(label: str, runs: dict[str, Run]) -> list[list[str]]:
    return [[label, name, *_cells(it), f"{it.seconds / runs['this'].seconds:.1f}"] for name, it in runs.items()]


def _cells(it: Run) -> list[str]:
    return [f"{it.seconds:.2f}", f"{it.cpu_seconds:.2f}", f"{it.peak_megabytes:.0f}"]


def _write_lexicon(path: Path, size: int) -> Path:
    """Made-up names of one or two words, each different. A longer lexicon begins with a shorter one."""
    vowels = {"a": "AA", "e": "EH", "i": "IY", "o": "OW", "u": "UW"}
    syllables = [(it + vowel, f"{it.upper()} {sound}") for it in "bdfgklmnprstvz" for vowel, sound in vowels.items()]
    numbers, seen = random.Random(0), set()
    with path.open("w", encoding="utf-8") as file:
        print("term\tpronunciation", file=file)
        while len(seen) < size:
            letters, sounds = zip(*numbers.choices(syllables, k=numbers.randint(3, 6)), strict=True)
            if (key := hash(letters)) not in seen:
                seen.add(key)
                term = f"{''.join(letters[:4])} {''.join(letters[4:])}".strip().title()
                print(term, " ".join(sounds), sep="\t", file=file)
    return path


if __name__ == "__main__":
    main()
