"""One small file of each format, in which "good morning" starts at 1 s wherever the format has times."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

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
    speechmatics = [
        {**it, "type": "word", "start_time": a, "end_time": b} for it, (_, a, b) in zip(aws, words, strict=True)
    ]
    analytics = rows("Content", "BeginOffsetMillis", "EndOffsetMillis", milliseconds, Type="pronunciation")
    events = [
        {"tStartMs": milliseconds(a), "dDurationMs": milliseconds(b - a), "segs": [{"utf8": w}]} for w, a, b in words
    ]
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
        "elevenlabs": {"language_code": "eng", "words": rows("text", "start", "end", type="word")},
        "speechmatics": {"results": speechmatics},
        "gladia": {"result": {"transcription": {"utterances": [{"words": rows("word", "start", "end")}]}}},
        "ibm": {"result_index": 0, "results": [{"final": True, "alternatives": [{"timestamps": words}]}]},
        "aws-call-analytics": {"Transcript": [{"Content": "", "Items": analytics}]},
        "podcast": {"version": "1.0.0", "segments": rows("body", "startTime", "endTime")},
        "youtube-json3": {"events": events},
        "youtube-transcript-api": [{"text": w, "start": a, "duration": b - a} for w, a, b in words],
        "nemo": [{"audio_filepath": "talk.wav", "offset": a, "duration": b - a, "text": w} for w, a, b in words],
        "timed-json": {"sentences": rows("content", "begin", "stop")},
    }


def docx(*paragraphs):
    runs = "".join(
        "<w:p><w:r><w:t>" + it.replace("\n", "</w:t><w:br/><w:t>") + "</w:t></w:r></w:p>" for it in paragraphs
    )
    return docx_of(f'<w:document xmlns:w="urn:w"><w:body>{runs}</w:body></w:document>')


def docx_of(xml):
    with ZipFile(data := io.BytesIO(), "w") as package:
        package.writestr(ZipInfo("word/document.xml"), xml, ZIP_DEFLATED)
    return data.getvalue()


def files(words=WORDS):
    """Each format's text and side files, for any list of (word, start, end)."""

    def lines(template):
        return "".join(
            template.format(w=w, a=a, b=b, length=b - a, i=i, j=i + 1, ms_a=round(a * 1000), ms_b=round(b * 1000))
            for i, (w, a, b) in enumerate(words)
        )

    def cues(mark):
        return "".join(f"{i}\n{_clock(a, mark)} --> {_clock(b, mark)}\n{w}\n\n" for i, (w, a, b) in enumerate(words, 1))

    def clocked(template, digits=3):
        cut = slice(1, 9 + digits)
        return "".join(template.format(w=w, a=_clock(a, ".")[cut], b=_clock(b, ".")[cut]) for w, a, b in words)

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
        "textgrid": textgrid({"words": words}),
        "htk-slf": f"VERSION=1.0\nN={count + 1} L={2 * count}\nI=0 t={words[0][1]}\n"
        + lines("I={j} t={b}\n")
        + lines("J={i} S={i} E={j} W={w} a=-1 l=-1\nJ={i} S={i} E={j} W=other a=-2 l=-2\n"),
        "julius": f"sentence1: {text}\nphseq1: {' | '.join(['a'] * count)}\n-- word alignment --\n"
        + "".join(f"[{a:4} {b - 1:4}]  -20.5  w\t[w]\n" for a, b in frames),
        "sbv": clocked("{a},{b}\n{w}\n\n"),
        "ass": "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
        + "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        + clocked("Dialogue: 0,{a},{b},Default,,0,0,0,,{w}\n", digits=2),
        "sami": "<SAMI>\n<BODY>\n"
        + lines("<SYNC Start={ms_a}><P>{w}\n")
        + f"<SYNC Start={round(end * 1000)}><P>&nbsp;\n</BODY>\n</SAMI>\n",
        "microdvd": "{1}{1}1000\n" + lines("{{{ms_a}}}{{{ms_b}}}{w}\n"),
        "mpl2": "".join(f"[{round(a * 10)}][{round(b * 10)}]{w}\n" for w, a, b in words),
        "ttml": '<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="http://www.w3.org/ns/ttml">\n<body><div>\n'
        + lines('<p begin="{a}s" dur="{length}s">{w}</p>\n')
        + "</div></body></tt>\n",
        "stm": lines("talk 1 ann {a} {b} <o,f0,female> {w}\n"),
        "elan": "<ANNOTATION_DOCUMENT>\n<TIME_ORDER>\n"
        + lines('<TIME_SLOT TIME_SLOT_ID="a{i}" TIME_VALUE="{ms_a}"/>\n')
        + lines('<TIME_SLOT TIME_SLOT_ID="b{i}" TIME_VALUE="{ms_b}"/>\n')
        + '</TIME_ORDER>\n<TIER TIER_ID="speech">\n'
        + lines(
            '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{i}" TIME_SLOT_REF1="a{i}" TIME_SLOT_REF2="b{i}">\n'
            "<ANNOTATION_VALUE>{w}</ANNOTATION_VALUE>\n</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
        )
        + "</TIER>\n</ANNOTATION_DOCUMENT>\n",
        "kaldi-text": lines("u-{i} {w}\n"),
        "kaldi-sausage": "talk " + lines("[ {w} 0.9 other 0.1 ] ") + "\n",
    }
    side_files = {
        "kaldi-text": {"segments": lines("u-{i} talk {a} {b}\n").encode()},
        "kaldi-sausage": {"times": ("talk " + " ; ".join(f"{a} {b}" for a, b in frames)).encode()},
    }
    return {found: (content, side_files.get(found, {})) for found, content in texts.items()}


def textgrid(tiers):
    """From each tier's name and its list of (text, start, end)."""
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n100\n<exists>\n{len(tiers)}\n' + "".join(
        f'"IntervalTier"\n"{name}"\n0\n100\n{len(own)}\n' + "".join(f'{a}\n{b}\n"{text}"\n' for text, a, b in own)
        for name, own in tiers.items()
    )
