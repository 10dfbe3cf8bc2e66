"""A made-up archive, in which three made-up recognizers never spell Tuktoyaktuk."""

import re

from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from tests.transcripts import document

RECOGNIZERS = ("alder", "birch", "cedar")
NAME = "Tuktoyaktuk"
SECONDS_PER_LETTER = 0.07

# When each passage starts, and its words. `{a|b|c}` is what the three recognizers wrote.
RECORDINGS = {
    "ice-road-interview": {
        12: "My father drove the mail truck from {in you Vic|a new Vick|in Nuvik} every winter for thirty years.",
        95: "We left before dawn and reached {took toy act took|tuck toy yak tuck|Tuck Toyak talk} with the fuel "
        "gauge on empty.",
        240: "The ice was {two|too|two} metres thick by January, and you could hear it sing under the wheels.",
        410: "There was no other way into {tuck to yak tuck|took the yak took|tuck toy actor} until they finished the "
        "gravel highway.",
        655: "My cousin {shove on|she von|Chevonne} kept the radio log, and she knew every driver by his voice.",
        820: "I still think of the lights of {talk toy yak talk|tuck toy act tuck|took toy yak to} coming up over "
        "the sea ice.",
        1010: "That was the last season, and nobody who drove it has forgotten the road.",
    },
    "council-meeting-march": {
        5: "The meeting will come to order, and the first item is the shoreline report.",
        380: "The survey shows that the shore at {tuck toy yak tuck|tucked a yak tuck|took toy yuck took} lost two "
        "metres in one summer.",
        700: "We took the tractor to the harbor and moved the shed back from the water.",
        1130: "Four houses on the point in {took toy actor|tuck to act tuck|talk to yak took} will have to be moved "
        "this year.",
        1490: "The motion is carried, and the meeting is closed.",
    },
    "morning-bulletin": {
        3: "Good morning, here is the news from the delta and the coast.",
        48: "Drivers are warned that the road to {tuck toy act tuck|took toy yak took|duck toy yak tuck} will close "
        "early this spring.",
        170: "The thaw came three weeks sooner than last year, so freight must now go by barge.",
        290: "That is the news, and the weather follows.",
    },
}


def transcripts(recording):
    return [
        Transcript(
            tuple(token for start, text in RECORDINGS[recording].items() for token in _tokens(text, start, position)),
            recognizer,
            Kind.WORD,
        )
        for position, recognizer in enumerate(RECOGNIZERS)
    ]


def documents():
    return [document(recording, *transcripts(recording)) for recording in RECORDINGS]


def _tokens(text, time, position):
    for part in re.findall(r"{[^}]*}|\S+", text):
        versions = part.strip("{}").split("|")
        words = versions[position % len(versions)].split()
        each = SECONDS_PER_LETTER * (len(versions[0]) + 1) / len(words)
        for word in words:
            yield Token(word, round(time, 2), round(time + each, 2))
            time += each
