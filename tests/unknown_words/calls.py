"""Made-up calls in which one name is never spelled right."""

from tests.transcripts import document, speech, timed

SPELLINGS = {"first": ["Zorvanta", "Zorvanda", "Sorvanta"], "second": ["Zorvanta", "Zorvonta"]}


def documents():
    for seed, (recording, spellings) in enumerate(SPELLINGS.items()):
        passages = [f"{speech(30, 10 * seed + at)} sales of {it} in the quarter" for at, it in enumerate(spellings)]
        yield document(recording, timed(" ".join(passages)))
