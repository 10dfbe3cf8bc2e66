"""The text of a Word document, a paragraph to a line."""

import io
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from saidwhen.indexer.errors import TooLargeError
from saidwhen.indexer.files.text import NotTextError
from saidwhen.indexer.files.xml import check_size, read_elements

# Teams writes about 1 MB for an hour.
MAX_XML_BYTES = 64 * 1024 * 1024
DOCUMENT = "word/document.xml"
_MARKS = {"br": "\n", "cr": "\n", "p": "\n\n", "tab": "\t", "noBreakHyphen": "-"}


def is_docx(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and DOCUMENT.encode() in data


def to_text(data: bytes, name: str) -> str:
    try:
        with ZipFile(io.BytesIO(data)) as package, package.open(DOCUMENT) as file:
            if package.getinfo(DOCUMENT).file_size > MAX_XML_BYTES:
                raise TooLargeError(f"{name}: its text unpacks to more than the limit of {MAX_XML_BYTES >> 20} MiB")
            # Word uses no other, and zipfile unpacks the others without a bound.
            if package.getinfo(DOCUMENT).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("it is not packed as Word packs")
            xml = file.read(MAX_XML_BYTES).decode("utf-8-sig")
    except (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        raise NotTextError(f"{name}: this Word document is damaged: {str(error)[:100]}") from None
    check_size(xml, name)
    elements = read_elements(xml, name, ["document"])
    # A `tab` among a paragraph's settings is only a tab stop.
    return "".join(
        it.text if it.tag == "t" else _MARKS.get(it.tag, "") for it in elements if "pos" not in it.attributes
    )
