"""Takes the prose out of HTML, Word, EPUB, RTF and Fountain documents, with a blank line between paragraphs.

The libraries are those of the extra `documents`, and each is imported when it is needed.
"""

import io
import posixpath
import re
import unicodedata
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

_NOT_STORY = "head, title, script, style, template, noscript, nav, aside, footer, figure, h1, h2, h3, h4, h5, h6"
_NOTES = 'sup, li[id^="footnote-"], li[id^="endnote-"], .pg-boilerplate'
_BLOCKS = "p, div, li, dd, dt, td, th, blockquote, section, article, pre, hr"
_NOT_CHAPTERS = re.compile(r'epub:type="[^"]*\b(?:frontmatter|backmatter|toc|cover|titlepage|colophon|imprint)\b')
_MOST_UNPACKED = 500_000_000  # bytes


def from_html(markup: str | bytes) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(markup, "html.parser")
    for tag in page.select(f"{_NOT_STORY}, {_NOTES}"):
        tag.extract()
    for tag in page.select(f"{_BLOCKS}, br"):
        tag.insert_before("\n" if tag.name == "br" else "\n\n")
        tag.insert_after("" if tag.name == "br" else "\n\n")
    return re.sub(r"\n\s*\n\s*", "\n\n", (page.main or page).get_text()).strip()


def _archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED:
        raise ValueError(f"it unpacks to over {_MOST_UNPACKED:,} bytes")
    return archive


def from_docx(data: bytes) -> str:
    import mammoth

    _archive(data)
    no_image = mammoth.images.img_element(lambda image: {})
    titles = "p[style-name='Title'] => h1\np[style-name='Subtitle'] => h2"
    return from_html(mammoth.convert_to_html(io.BytesIO(data), convert_image=no_image, style_map=titles).value)


def from_epub(data: bytes) -> str:
    """Return the chapters in the order of the book's spine."""
    book = _archive(data)
    container = ElementTree.fromstring(book.read("META-INF/container.xml"))
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(book.read(path))
    files = {item.attrib["id"]: unquote(item.attrib["href"]) for item in package.findall(".//{*}item")}
    spine = (files[item.attrib["idref"]] for item in package.findall(".//{*}itemref") if item.get("linear") != "no")
    pages = (book.read(posixpath.normpath(posixpath.join(posixpath.dirname(path), file))).decode() for file in spine)
    return "\n\n".join(from_html(page) for page in pages if not _NOT_CHAPTERS.search(page))


def from_rtf(markup: str) -> str:
    from striprtf.striprtf import rtf_to_text

    return re.sub(r"\n+", "\n\n", rtf_to_text(markup, errors="replace")).strip()


def from_fountain(markup: str) -> str:
    """Return a screenplay's action, and each speech as a quotation with its speaker."""
    from screenplain import types
    from screenplain.parsers import fountain

    paragraphs, speakers = [], set()
    for element in fountain.parse(io.StringIO(unicodedata.normalize("NFC", markup))):
        for part in (element.left, element.right) if isinstance(element, types.DualDialog) else (element,):
            if isinstance(part, types.Action):
                paragraphs.append("\n".join(map(str, part.lines)))
            elif isinstance(part, types.Dialog):
                speakers.add(speaker := str(part.character).partition("(")[0].strip())
                speech = " ".join(str(line) for is_direction, line in part.blocks if not is_direction).strip()
                paragraphs.append('{} says, "{}"'.format(speaker, speech.replace('"', "'")))
    text = "\n\n".join(paragraphs)
    for speaker in sorted(filter(None, speakers), key=len, reverse=True):
        text = re.sub(rf"\b{re.escape(speaker)}(?!\w)", lambda name: name[0].title(), text)
    return text
