"""Hits or counts as one HTML file, which needs nothing else and runs nothing."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from typing import Any

from saidwhen.app.clock import clock
from saidwhen.app.hit_tables import ROWS_AT_ONCE
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL
from saidwhen.indexer.parallel import batched
from saidwhen.search.options import SearchOptions
from saidwhen.search.results import Hit, Result
from saidwhen.search.results.links import WEB_URL

# The choices that a reader must know of, to tell what the report leaves out.
LABELS = {
    "also": "Also searched as",
    "recording": "Only in the recordings",
    "speaker": "Only said by",
    "where": "Only where",
    "topic": "Only in the topic",
    "forms": "Word forms",
    "all": "Weaker candidates",
    "min_score": "Lowest score",
    "ranking": "Ranked by",
    "sort": "Sorted by",
    "offset": "Hits skipped",
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>
{style}</style>
<header><h1>Search report</h1><p class="muted">Made by saidwhen on {now:%Y-%m-%d at %H:%M} UTC</p>{filters}</header>
"""
_LEGEND = """<footer class="muted">The words are a recognizer's, and may be misspelled.
~ marks an estimated time, and ? a candidate that was not accepted.</footer>
"""


def hit_report(results: Iterable[Result], choices: Mapping[str, Any], title: str) -> Iterator[str]:
    """In parts, so that any number of hits take little memory. `choices` are those of the search."""
    style = files("saidwhen.app").joinpath("hit_report.css").read_text(encoding="utf-8")
    yield _HEAD.format(
        title=_text(f"{title} · saidwhen"), style=style, now=datetime.now(UTC), filters=_filters(choices)
    )
    count_by = choices.get("count_by")
    for result in results:
        yield f"<section>{_heading(result, choices.get('limit') if count_by is None else None)}\n"
        if result.total:
            yield from _hits(result) if count_by is None else _counts(result, count_by)
        yield "</section>\n"
    yield f"{_LEGEND * (count_by is None)}</html>\n"


def _filters(choices: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, bool):
            return "included" if value else "left out"
        return ", ".join(map(_isolated, value if isinstance(value, list | tuple) else [str(value)]))

    given = [name for name in LABELS if choices.get(name) not in (None, [], getattr(SearchOptions, name, None))]
    return f"<dl>{''.join(f'<dt>{LABELS[name]}</dt><dd>{shown(choices[name])}</dd>' for name in given)}</dl>"


def _heading(result: Result, limit: int | None) -> str:
    notes = [f"{'' if result.total_exact else 'About '}{result.total:,} hit{'s' * (result.total != 1)}"]
    if limit and limit < result.total:
        notes[0] += f", of which at most {limit:,} follow"
    if result.corrected:
        notes.append(f"Also searched for {_isolated(result.corrected)}")
    if result.spellings:
        notes.append("Written as " + ", ".join(f"{_isolated(it.heard)} ({it.hits:,})" for it in result.spellings))
    return f'<h2>{_isolated(result.understood)}</h2><p class="muted">{". ".join(notes)}.</p>'


def _hits(result: Result) -> Iterator[str]:
    yield '<table class="hits"><thead><tr><th>Recording<th>Time<th>Speaker<th>Heard as<th class="number">Score<tbody>\n'
    for hits in batched(result.iter_hits(), ROWS_AT_ONCE):
        yield "".join(map(_row, hits))
    yield "</table>"


def _row(hit: Hit) -> str:
    channel = hit.channel != DEFAULT_CHANNEL and f"channel {hit.channel}"
    details = " · ".join(
        _isolated(it) for it in (hit.date and hit.date[:10], hit.title and hit.recording, channel) if it
    )
    near = ""
    if hit.near:
        who = f", {_isolated(hit.near.speaker)}" if hit.near.speaker else ""
        near = f'<div class="near"><small>Near {_time(hit.near)}{who}</small>{_marked(hit.near)}</div>'
    return (
        f"<tr><td><b>{_isolated(hit.title or hit.recording)}</b><small>{details}</small>"
        f'<td class="time">{_time(hit)}<td>{_isolated(hit.speaker or "")}<td class="heard">{_marked(hit)}{near}'
        f'<td class="number">{hit.score:.2f}{"" if hit.accepted else "?"}\n'
    )


def _counts(result: Result, count_by: str) -> Iterator[str]:
    number = '<th class="number">'
    yield f'<table class="counts"><thead><tr><th>{_isolated(count_by)}{number}Hits{number}Recordings<tbody>\n'
    for it in result.counts or ():
        value = "<i>none</i>" if it.value is None else _isolated(it.value)
        yield f'<tr><td>{value}<td class="number">{it.hits:,}<td class="number">{it.recordings:,}\n'
    yield "</table>"


def _time(hit: Hit) -> str:
    time = clock(hit.start, hit.timing == "word")
    return f'<a href="{_text(hit.link)}">{time}</a>' if WEB_URL.fullmatch(hit.link) else time


def _marked(hit: Hit) -> str:
    text, (start, end) = hit.context, hit.match
    return f'<p dir="auto">{_text(text[:start])}<mark>{_text(text[start:end])}</mark>{_text(text[end:])}</p>'


def _isolated(text: str) -> str:
    """In its own direction, which does not reorder what stands beside it."""
    return f'<span dir="auto">{_text(text)}</span>'


def _text(text: str) -> str:
    return escape(_CONTROL.sub(" ", text))
