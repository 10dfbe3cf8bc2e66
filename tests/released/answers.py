"""What is asked of the released database: once of the release itself, and by the tests of every later version."""

import csv
import hashlib
import io

from tests.released.speech import NAMES

SPOKEN_NAMES = NAMES[::23]
TERMS = [*SPOKEN_NAMES, "power station", "gift card", "Siobhan", "Xqzt", "/T ER B AY N/"]
HIT_COLUMNS = "term recording channel start end score accepted distance unit timed context"


def hits(saidwhen, *options):
    """In one order, however ties are broken."""
    ran = saidwhen("search", *TERMS, "--format", "tsv", *options)
    assert ran.status == 0, ran.err
    rows = csv.DictReader(io.StringIO(ran.out), delimiter="\t")
    return sorted("|".join(row[column] for column in HIT_COLUMNS.split()) for row in rows)


def contents(client):
    """All that the database holds."""

    def get(path, **parameters):
        return client.get(path, params=parameters).raise_for_status().json()

    ids = [recording["id"] for recording in get("/recordings")["recordings"]]
    media = {id: reply for id in ids if (reply := client.get(f"/media/{id}")).status_code != 404}
    recordings = {id: get(f"/recordings/{id}") for id in ids}
    fields = ("language", "seconds", "words", "arcs", "selection", "unit", "recognizers", "outputs", "oov_regions")
    return {
        "recordings": {id: {field: recording[field] for field in fields} for id, recording in recordings.items()},
        "transcripts": {id: get(f"/transcripts/{id}") for id in ids},
        "lexicon": get("/lexicon"),
        "topic_model": get("/topics/sectors"),
        "topic_scores": get("/topics/sectors/spot", all=True),
        "media": {
            id: {"type": reply.headers["content-type"], "sha256": hashlib.sha256(reply.content).hexdigest()}
            for id, reply in media.items()
        },
    }
