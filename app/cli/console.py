"""Messages and progress, which go to standard error."""

import io
import logging
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from saidwhen.app.jobs.tracking import Job

TITLES = {
    "index": "Indexing",
    "transcribe": "Transcribing",
    "hear": "Hearing",
    "rebuild": "Rebuilding networks",
    "merge": "Merging blocks",
    "search": "Searching",
    "attach": "Attaching",
    "train": "Training",
    "spot": "Spotting",
    "evaluate": "Evaluating",
    "export": "Exporting",
    "import": "Importing",
}
REDRAW_SECONDS = 0.1

# A file name or transcript must not be able to send escape sequences to the terminal.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def allow_any_text() -> None:
    """Whatever the locale, a file or pipe gets UTF-8, and a terminal as much as it can show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="replace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)


def plain(text: str) -> str:
    return CONTROL.sub(" ", text)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def fail(message: str) -> None:
    say(f"Error: {message}")


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Warning: {record.getMessage()}")


@contextmanager
def showing_progress(job: Job) -> Iterator[None]:
    """A terminal gets a bar. Elsewhere only transcribing, which takes hours, gets a line for each passage."""

    def title() -> str:
        return plain(f"{TITLES[job.kind]} {job.step or job.name}")

    if not sys.stderr.isatty():
        if job.kind == "transcribe":
            job.on_change = lambda: say(f"{title()}: {job.done:,} of {job.total:,} s")
        yield
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    # With a thread to redraw it, workers could not be forked.
    console, shares_it = Console(stderr=True), sys.stdout.isatty()
    with bars.Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=shares_it) as bar:
        task, due = bar.add_task(title(), total=None), 0.0

        def redraw() -> None:
            nonlocal due
            if time.monotonic() >= due:
                bar.update(task, description=title(), completed=job.done, total=job.total, refresh=True)
                due = time.monotonic() + REDRAW_SECONDS

        job.on_change = redraw
        yield
