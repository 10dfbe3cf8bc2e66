"""Names in real voices: Whisper alone and beside `ctc` on Common Voice, and what `ctc` and its posteriors cost.

It needs the whisper extra. The first run transcribes the split, which takes about 45 minutes of CPU.

python -m benchmarks.listening [--split dev] [--hours 50]
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commonvoice
from benchmarks.common import print_table, run, saidwhen, seconds_of
from benchmarks.outputs import recordings_in
from saidwhen import Archive, Token, Transcript
from saidwhen import open as open_archive
from saidwhen.search.evaluation import Truth, detections, evaluate, read_split

CUE_WORDS = 12
TIMED_FILES, TIMED_TERMS = 3, 200


def outputs(folder: Path) -> list[Transcript]:
    return [output for _, own in recordings_in([folder]) for output in own]


def as_captions(output: Transcript) -> Transcript:
    """What its SRT keeps: a sentence or a line to a cue, with no word's time or confidence."""
    cues, words = [], list[Token]()
    for word in output.tokens:
        words.append(word)
        if len(words) == CUE_WORDS or word.text.endswith((".", "?", "!")) or word is output.tokens[-1]:
            cues.append(Token(" ".join(it.text for it in words), words[0].start, word.end))
            words = []
    return replace(output, tokens=tuple(cues))


def without_posteriors(output: Transcript) -> Transcript:
    """The first token keeps its own, so that the output stays second and keeps its clock."""
    first, *rest = output.tokens
    return replace(output, tokens=(first, *(token._replace(posteriors=None) for token in rest)))


@contextmanager
def indexed(transcripts: Sequence[Transcript], copies: int = 1) -> Iterator[Archive]:
    with TemporaryDirectory() as scratch, open_archive(Path(scratch, "index.db"), create=True) as archive:
        for copy in range(copies):
            archive.index(*(replace(it, recording=it.recording + f"-{copy}" * bool(copy)) for it in transcripts))
        yield archive


def accuracy(truth: Truth, transcripts: Sequence[Transcript]) -> list[str]:
    with indexed(transcripts) as archive:
        results = archive.search_many(truth.terms, forms=False, min_score=0.001)
        report = evaluate(truth, [hit for result in results for hit in detections(result)])
    shares = report.overall.f, report.by_class["oov"].f, report.by_class["iv"].f
    return [*(f"{share:.3f}" for share in shares), f"{report.absent:.1f}"]


def search_seconds(archive: Archive, terms: Sequence[str]) -> float:
    return seconds_of(lambda: [archive.search(term, limit=20).hits for term in terms], repeats=4) / len(terms)


def transcribing_seconds(audio: Sequence[Path], *options: str) -> float:
    with TemporaryDirectory() as out:
        return run(saidwhen("transcribe", *audio, "--out", out, "--workers", 1, "--language", "en", *options)).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", choices=["dev", "train"])
    parser.add_argument(
        "--hours", type=int, default=50, help="of the larger archive that is timed, or 0 to time nothing"
    )
    chosen = parser.parse_args()
    truth, ctc = read_split(commonvoice.DATA / chosen.split), outputs(commonvoice.ctc_folder(chosen.split))
    base, small = (outputs(commonvoice.whisper_folder(chosen.split, size)) for size in ("base", "small"))
    captions, best_path = list(map(as_captions, base)), list(map(without_posteriors, ctc))
    inputs = {
        "`ctc`": ctc,
        "whisper-base": base,
        "whisper-base and `ctc`'s best path": base + best_path,
        "whisper-base and `ctc`": base + ctc,
        "whisper-base's SRT": captions,
        "whisper-base's SRT and `ctc`": captions + ctc,
        "whisper-small": small,
        "whisper-small and `ctc` (the default)": small + ctc,
    }
    print_table(
        ["Recognizers", "F", "F oov", "F iv", "absent"], [[it, *accuracy(truth, own)] for it, own in inputs.items()]
    )
    if not chosen.hours:
        return

    rows, terms = [], list(truth.terms)[:: len(truth.terms) // TIMED_TERMS]
    for copies in (1, round(chosen.hours * 3600 / truth.seconds)):
        with indexed(base + ctc, copies) as archive, indexed(base + best_path, copies) as bare:
            own, other = (search_seconds(it, terms) for it in (archive, bare))
            hours, size = copies * truth.seconds / 3600, archive.recordings.size().bytes_by_content["posteriors"]
        rows.append([f"{hours:.1f}", f"{size / 1e6 / hours:.2f}", f"{1000 * own:.1f} ms", f"{own / other:.2f}"])
    print_table(["Hours", "Posteriors, MB an hour", "A search", "Against none"], rows)
    timed = partial(transcribing_seconds, sorted((commonvoice.DATA / chosen.split / "audio").iterdir())[:TIMED_FILES])
    own, other = (
        timed("--recognizers", "ctc"),
        timed("--recognizers", "whisper", "--whisper-model", "openai/whisper-base"),
    )
    print_table(["`ctc`", "whisper-base", "Ratio"], [[f"{own:.0f} s", f"{other:.0f} s", f"{own / other:.2f}"]])


if __name__ == "__main__":
    main()
