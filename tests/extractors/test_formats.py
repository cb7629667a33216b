import gzip
import io
import sys
import zipfile

import pyarrow as pa
import pytest
from pyarrow import parquet

from storyplanner import StoryplannerError
from storyplanner.extractors.readers import read_documents

STORY = "Zoë robbed a bank.\n\nBen called the police."
HTML = """<!DOCTYPE html><html><head><title>Sold</title><style>p {color: red}</style></head><body><nav>Go home</nav>
<h1>Chapter</h1><p>Zo&euml; <i>rob</i>bed a bank.<sup>1</sup></p><script>run()</script><p>Ben called the police.</p></body></html>"""
RTF = r"{\rtf1\ansi{\fonttbl{\f0 Times;}}\f0 Zo\'eb {\b robbed} a bank.\par Ben called the police.\par}"


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


DOCX = zipped(
    {
        "word/document.xml": """<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Chapter</w:t></w:r></w:p>
<w:p><w:r><w:t>Zoë rob</w:t></w:r><w:del><w:r><w:delText>x</w:delText></w:r></w:del><w:r><w:t>bed a bank.</w:t></w:r></w:p>
<w:p><w:r><w:t>Ben called the police.</w:t></w:r></w:p></w:body></w:document>"""
    }
)
EPUB = zipped(
    {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container xmlns="urn:c"><rootfiles><rootfile full-path="b/p.opf"/></rootfiles></container>',
        "b/p.opf": """<package xmlns="urn:p"><manifest><item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/>
<item id="c" href="c.xhtml"/></manifest><spine><itemref idref="z"/><itemref idref="a"/><itemref idref="c"/></spine></package>""",
        "b/a.xhtml": "<html><body><p>Ben called the police.</p></body></html>",
        "b/c.xhtml": '<html><body epub:type="backmatter"><p>Ada made this book.</p></body></html>',
        "b/z 1.xhtml": '<?xml version="1.0"?><html><body><p>Zoë robbed a bank.</p></body></html>',
    }
)


def documents(tmp_path, name, data, **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_documents([tmp_path / name], **options))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", HTML),
        ("a.htm", HTML.encode("utf-16")),
        ("html.txt", HTML),
        ("a.rtf", RTF),
        ("rtf.doc", RTF),
        ("a.docx", DOCX),
        ("a.docx.gz", gzip.compress(DOCX)),
        ("a.epub", EPUB),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_only_the_prose_is_read(tmp_path, name, data):
    assert documents(tmp_path, name, data) == [(name, STORY)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_screenplay_gives_its_action_and_its_speeches(tmp_path, line_end):
    script = "Title: Sold\n\nINT. BANK - DAY\n\nADA opens the safe. [[cut?]]\n\nADA (V.O.)\n(softly)\nI stole it.\n\nCUT TO:\n\nEXT. ROAD\n"
    (document,) = documents(tmp_path, "a.fountain", script.replace("\n", line_end))
    assert document.text.split() == ["Ada", "opens", "the", "safe.", "Ada", "says,", '"I', "stole", 'it."']


def test_parquet_has_a_story_in_each_row(tmp_path):
    parquet.write_table(pa.table({"ID": [7, 8], "Plot": ["Ada ran.", None], "year": [1, 2]}), stream := io.BytesIO())
    assert documents(tmp_path, "a.parquet", stream.getvalue(), skip_bad=True) == [("7", "Ada ran.")]
    with pytest.raises(StoryplannerError, match="row 2: it lacks a text field"):
        documents(tmp_path, "a.parquet", stream.getvalue())
    with pytest.raises(StoryplannerError, match="It has ID, Plot, year"):
        documents(tmp_path, "a.parquet", stream.getvalue(), text_column="blurb")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "%PDF-1.4\nAda ran.", "the PDF format"),
        ("a.odt", zipped({"content.xml": "Ada ran."}), "the OpenDocument format"),
        ("a.zip", zipped({"a.txt": "Ada ran."}), "the ZIP format"),
        ("a.fdx", '<?xml version="1.0"?><FinalDraft/>', "the Final Draft format"),
        ("a.tex", "Ada \\emph{ran}.", "the LaTeX format"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "the PNG format"),
        ("a.docx", DOCX[:-40], "isn't a whole Word file"),
        ("a.epub", zipped({"a.txt": "Ada ran."}), "isn't a whole EPUB file"),
        ("a.parquet", "Ada ran.", "isn't a whole Parquet file"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, data, message):
    with pytest.raises(StoryplannerError, match=message):
        documents(tmp_path, name, data)


def test_prose_that_starts_like_a_picture_is_prose(tmp_path):
    assert documents(tmp_path, "a.txt", "BMX riders won the race.")[0].text == "BMX riders won the race."


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "bs4", None)
    with pytest.raises(StoryplannerError, match=r"storyplanner\[documents\]"):
        documents(tmp_path, "a.html", HTML)
