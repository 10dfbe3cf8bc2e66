"""Random damage to a file, and what a reader must still guarantee.

For a longer run than the suite's: python -m tests.formats.mutations 5000
"""

import random
import re
import sys

from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats.tokens import MAX_SECONDS
from tests.formats import samples

_ODD_VALUES = [
    *b'null true [] {} [[]] [{}] "" "x" -1 0 1e999 1e308 -1e308 nan inf'.split(),
    *b'99999999999999999999 1,5 * | ; [ ] " < >'.split(),
    *(
        b"\\u0000",
        b"\\ud800",
        b"\xff",
        b"\0",
        b"\n",
        b" ",
        b"\t",
        b"",
        b"<ALT_BEGIN>",
        b"-->",
        "²٣".encode(),
        b"9" * 5000,
    ),
]
_VALUE = re.compile(rb'"[^"\n]*"|\[[^\[\]]*\]|\{[^{}]*\}|[\w.]+')
_ATOM = re.compile(rb'(?<=: )"[^"\n]*"|[0-9.]+|\w+')


def mutated(data, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randrange(len(data) + 1)
        lines = data.split(b"\n")
        match chance.randrange(7):
            case 0:
                data = data[:start]
            case 1:
                data = data[:start] + chance.choice(_ODD_VALUES) + data[start + chance.randrange(3) :]
            case 2:
                lines.insert(chance.randrange(len(lines)), chance.choice(lines))
                data = b"\n".join(lines)
            case 3:
                del lines[chance.randrange(len(lines))]
                data = b"\n".join(lines)
            case _:
                if value := chance.choice([_VALUE, _ATOM]).search(data, start):
                    data = data[: value.start()] + chance.choice(_ODD_VALUES) + data[value.end() :]
    return data


def check_reading(data, name, side_files):
    try:
        parsed = formats.read(data, name, side_files)
    except InputError as error:
        assert str(error).encode()
        return
    assert any(transcript.tokens for transcript in parsed.transcripts)
    for transcript in parsed.transcripts:
        assert transcript.rank >= 1
        assert int(transcript.channel) >= 1
        texts = [transcript.recording, transcript.recognizer, transcript.language]
        for token in transcript.tokens:
            assert token.start is token.end is None or 0 <= token.start <= token.end <= MAX_SECONDS
            for word in token, *token.alternatives:
                assert word.confidence is None or 0 <= word.confidence <= 1
                texts += [word.text, *(word.phonemes or ()), token.speaker or ""]
        assert b"\0" not in "".join(texts).encode()


if __name__ == "__main__":
    chance = random.Random(0)
    for found, (text, side_files) in samples.files().items():
        for _ in range(int(sys.argv[1])):
            damaged = {key: chance.choice([data, mutated(data, chance)]) for key, data in side_files.items()}
            check_reading(mutated(text.encode(), chance), "talk.txt", damaged)
        print(found, "ok")
