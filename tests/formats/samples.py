"""One small file of each format, in which "good morning" starts at 1 s wherever the format has times."""

import json

WORDS = [("good", 1.0, 1.5), ("morning", 1.5, 2.0), ("Zoë", 2.0, 2.5)]


def _clock(seconds, mark):
    return f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{seconds % 60:06.3f}".replace(".", mark)


def _json_documents(words):
    def rows(text, start, end, scale=lambda seconds: seconds, prefix="", **more):
        return [{text: prefix + word, start: scale(a), end: scale(b), **more} for word, a, b in words]

    def milliseconds(seconds):
        return round(seconds * 1000)

    aws = [
        {"type": "pronunciation", "start_time": str(a), "end_time": str(b), "alternatives": [{"content": word}]}
        for word, a, b in words
    ]
    azure = [{"word": word, "offsetInTicks": a * 1e7, "durationInTicks": (b - a) * 1e7} for word, a, b in words]
    pieces = [{"text": f" {w}", "offsets": {"from": milliseconds(a), "to": milliseconds(b)}} for w, a, b in words]
    google = rows("word", "startTime", "endTime", lambda seconds: f"{seconds}s")
    return {
        "native": {"outputs": [{"tokens": rows("text", "start", "end", confidence=0.5)}]},
        "whisper": {"segments": [{"text": "", "words": rows("word", "start", "end", prefix=" ", probability=0.5)}]},
        "whisper-cpp": {"systeminfo": "", "transcription": [{"text": "", "tokens": pieces}]},
        "vosk": {"result": rows("word", "start", "end", conf=0.5), "text": ""},
        "aws": {"status": "COMPLETED", "results": {"items": aws}},
        "google": {"results": [{"alternatives": [{"words": google}]}]},
        "azure": {"recognizedPhrases": [{"channel": 0, "nBest": [{"words": azure}]}]},
        "deepgram": {"results": {"channels": [{"alternatives": [{"words": rows("word", "start", "end")}]}]}},
        "assemblyai": {"audio_duration": 3, "words": rows("text", "start", "end", milliseconds)},
        "rev": {"monologues": [{"speaker": 0, "elements": rows("value", "ts", "end_ts", type="text")}]},
    }


def files(words=WORDS):
    """Each format's text and side files, for any list of (word, start, end)."""

    def lines(template):
        return "".join(
            template.format(w=w, a=a, b=b, length=b - a, i=i, j=i + 1, ms_a=round(a * 1000), ms_b=round(b * 1000))
            for i, (w, a, b) in enumerate(words)
        )

    def cues(mark):
        return "".join(f"{i}\n{_clock(a, mark)} --> {_clock(b, mark)}\n{w}\n\n" for i, (w, a, b) in enumerate(words, 1))

    text = " ".join(word for word, _, _ in words)
    count, end = len(words), words[-1][2]
    frames = [(round(a * 100), round(b * 100)) for _, a, b in words]
    texts = {found: json.dumps(one, ensure_ascii=False, indent=1) for found, one in _json_documents(words).items()}
    texts |= {
        "ctm": lines("talk A {a} {length} {w} 0.5\n"),
        "rev-nlp": "token|speaker|ts|endTs|punctuation|case|tags\n" + lines("{w}|1|{a}|{b}|||\n"),
        "srt": cues(","),
        "vtt": "WEBVTT\n\n" + cues("."),
        "timed-text": "start\tend\ttext\n" + lines("{ms_a}\t{ms_b}\t{w}\n"),
        "text": lines("{w}\n"),
        "textgrid": f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n{end}\n<exists>\n1\n'
        + f'"IntervalTier"\n"words"\n0\n{end}\n{count}\n'
        + lines('{a}\n{b}\n"{w}"\n'),
        "htk-slf": f"VERSION=1.0\nN={count + 1} L={2 * count}\nI=0 t={words[0][1]}\n"
        + lines("I={j} t={b}\n")
        + lines("J={i} S={i} E={j} W={w} a=-1 l=-1\nJ={i} S={i} E={j} W=other a=-2 l=-2\n"),
        "julius": f"sentence1: {text}\nphseq1: {' | '.join(['a'] * count)}\n-- word alignment --\n"
        + "".join(f"[{a:4} {b - 1:4}]  -20.5  w\t[w]\n" for a, b in frames),
        "kaldi-text": lines("u-{i} {w}\n"),
        "kaldi-sausage": "talk " + lines("[ {w} 0.9 other 0.1 ] ") + "\n",
    }
    side_files = {
        "kaldi-text": {"segments": lines("u-{i} talk {a} {b}\n").encode()},
        "kaldi-sausage": {"times": ("talk " + " ; ".join(f"{a} {b}" for a, b in frames)).encode()},
    }
    return {found: (content, side_files.get(found, {})) for found, content in texts.items()}
