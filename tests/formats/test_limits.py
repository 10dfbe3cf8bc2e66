"""Small files that would take long, or much memory, are refused or read quickly."""

import io
import time
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats import docx as reader
from tests.formats.reading import parse
from tests.formats.samples import docx, docx_of

ROOTS = {"a.ttml": "tt", "a.eaf": "ANNOTATION_DOCUMENT", "a.docx": "document"}
PAST_A_LIMIT = {
    "entity declarations": lambda root: f'<!DOCTYPE {root} [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><{root}>&c;</{root}>',
    "attribute defaults": lambda root: f'<!DOCTYPE {root} [<!ATTLIST p a CDATA "b">]><{root}><p/></{root}>',
    "nested more than 64": lambda root: f"<{root}>" + "<div>" * 100_000,
    "2,000,000 XML elements": lambda root: f"<{root}>" + "<p/>" * 2_000_001,
    "a tag is longer": lambda root: f'<{root}><p a="' + "b" * 10_000_000,
}


@pytest.fixture(autouse=True)
def quickly():
    began = time.process_time()
    yield
    assert time.process_time() - began < 5


@pytest.mark.parametrize("name", ROOTS)
@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_xml_past_a_limit(cause, name):
    xml = PAST_A_LIMIT[cause](ROOTS[name])
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        parse(docx_of(xml) if name == "a.docx" else xml, name)


def test_a_docx_that_unpacks_to_too_much():
    with pytest.raises(InputError, match="limit of 64 MiB"):
        parse(docx_of(b" " * (reader.MAX_XML_BYTES + 1)), "a.docx")


def test_a_docx_that_understates_its_size():
    data = docx_of(b" " * 1_000_000).replace((1_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(InputError, match="damaged"):
        parse(data, "a.docx")


def test_a_docx_packed_in_a_way_that_has_no_bound():
    with ZipFile(data := io.BytesIO(), "w", ZIP_BZIP2) as package:
        package.writestr(reader.DOCUMENT, "<document/>")
    with pytest.raises(InputError, match="not packed as Word packs"):
        parse(data.getvalue(), "a.docx")


def test_a_docx_with_any_byte_wrong_is_read_or_refused():
    data, refused = docx("Ann Lee  0:12", "good morning"), 0
    for place in range(len(data)):
        for byte in (0, 99, 255):
            try:
                parse(data[:place] + bytes([byte]) + data[place + 1 :], "a.docx")
            except InputError:
                refused += 1
    assert refused > len(data)


@pytest.mark.parametrize(
    "piece", [" ", "1", "1:", "[", "(", "<", "<b>", "{\\", "*", "![a](", "A ", "Ann: ", "[0:01]", "-"]
)
def test_a_long_line_of_one_thing(piece):
    line = "a: " + piece * (60_000 // len(piece)) + "b"
    for text in (line, line[3:] + ":"):
        for name, head in (("a.txt", ""), ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n")):
            with suppress(InputError):
                parse(head + text, name)
