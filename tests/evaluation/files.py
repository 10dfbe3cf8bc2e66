"""Small reference files for tests."""

from xml.sax.saxutils import escape


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def ecf(folder, *excerpts, source="bnews"):
    rows = "".join(
        f'<excerpt audio_filename="{name}" channel="{channel}" tbeg="{start}" dur="{length}" source_type="{source}"/>\n'
        for name, channel, start, length in excerpts
    )
    return write(folder / "ecf.xml", f"<ecf>\n{rows}</ecf>\n")


def kwlist(folder, *terms):
    rows = "".join(f'<kw kwid="K{n}"><kwtext>{escape(term)}</kwtext></kw>\n' for n, term in enumerate(terms))
    return write(folder / "kwlist.xml", f'<kwlist language="english" compareNormalize="lowercase">\n{rows}</kwlist>\n')


def rttm(folder, *words):
    return write(folder / "ref.rttm", ";; reference\n" + "".join(f"LEXEME {word} <NA>\n" for word in words))


def split(folder, **tables):
    tables = {
        "terms": "term\tclass\nAffimed\toov\nthank you\tiv\nzebra\tiv\n",
        "recordings": "recording\tseconds\ncall\t3600\n",
        "occurrences": "term\trecording\tstart\tend\nAffimed\tcall\t3\t4\nthank you\tcall\t0\t2\n",
    } | tables
    for name, text in tables.items():
        write(folder / f"{name}.tsv", text)
    return folder
