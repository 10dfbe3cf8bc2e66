"""Made-up recordings with planted topics."""

import random
from itertools import compress

import numpy as np

from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.topics.labels import Labels
from saidwhen.search.topics.sequences import SequenceSet, Text, gather, repeats
from saidwhen.search.topics.speech import speeches_of
from tests.transcripts import document, garbled, network_of, speech, timed

KEYWORDS = {
    "cooking": "casserole oregano simmering marinade vinaigrette saucepan",
    "sailing": "starboard spinnaker regatta catamaran bowsprit navigator",
    "space": "telescope asteroid nebula cosmonaut satellite supernova",
    "law": "plaintiff subpoena affidavit barrister litigation testimony",
}


def talk(topic, seed, words=80):
    """Random words, of which about a fifth are the topic's. The topic `none` has none of its own."""
    chance, own = random.Random(f"{topic}{seed}"), KEYWORDS.get(topic, "").split()
    filler = speech(words, chance.random()).split()
    return " ".join(chance.choice(own) if own and chance.random() < 0.2 else word for word in filler)


def talks(topics, numbers, words=80):
    return {f"{topic}{number}": talk(topic, number, words) for topic in topics for number in numbers}


def topic_of(recording):
    return recording.rstrip("0123456789")


def labels_of(recordings):
    return Labels.from_pairs((recording, topic_of(recording)) for recording in recordings)


def speeches(texts, errors=0.0, **recipe):
    return heard({name: [timed(garbled(text, errors, name))] for name, text in texts.items()}, **recipe)


def heard(transcripts, **recipe):
    block = to_block([(name, network_of(*own, **recipe)) for name, own in transcripts.items()])
    return speeches_of([Scope.whole(block)])


def phonemes(text, recognizer="a"):
    """A letter is a phoneme, and a `|` is a long silence."""
    tokens, time = [], 0.0
    for letter in text:
        if letter != "|":
            tokens.append(Token(letter, time, time + 0.1, phonemes=(letter,)))
        time += 5 if letter == "|" else 0.1
    return Transcript(tuple(tokens), recognizer, Kind.PHONEME)


def strings(*texts):
    """A speech for each string of consonants, in order."""
    return list(heard({f"r{number:03}": [phonemes(text)] for number, text in enumerate(texts)}).values())


def marks(*columns):
    """From each recording's topic as a number, with -1 for none."""
    return np.array(columns)[:, None] == np.arange(max(columns) + 1)


def names(lexicon, examples):
    """The sequences of a lexicon or of a model's arrays, as strings."""
    lexicon = lexicon if isinstance(lexicon, SequenceSet) else SequenceSet(lexicon["keys"], lexicon["lengths"])
    text = Text.of(examples)
    found = zip(*lexicon.find(text), strict=True)
    spelled = {number: "".join(examples[0].spell(text.path.codes[a : b + 1])) for a, b, number in found}
    return [spelled[number] for number in range(len(lexicon.keys))]


def counted(examples, longest, least_count=1):
    text = Text.of(examples)
    lexicon, counts = gather(text, repeats(text, longest, least_count))
    return names(lexicon, examples), counts


def accepted_topics(model, speech):
    return list(compress(model.topics, model.scores([speech])[0] > 0.5))


def post(client, texts):
    for name, text in texts.items():
        assert client.post("/index?replace=true", json=document(name, timed(text))).status_code < 300
