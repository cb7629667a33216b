import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyplanner import StoryplannerError
from storyplanner.extractors.readers import MAX_CHARACTERS, read_documents

TEXTS = ["Zoë’s café burns, and she flees.", '"Stop," says Ben.']
CSV = 'id,text\n1,"Zoë’s café burns, and she flees."\n2,"""Stop,"" says Ben."\n'


def texts(tmp_path, name, data, **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return [document.text for document in read_documents([tmp_path / name], **options)]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CSV),
        ("a.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace("\n", "\r").encode("utf-16")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
        ("a.csv", "My stories\n\n" + CSV.replace("id,text", "ID, Text") + ",\n\n"),
        ("a.csv", 'sep=;\nid;Plot\n1;Zoë’s café burns, and she flees.\n2;"""Stop,"" says Ben."\n'),
        ("a.tsv", f"id\ttext\n1\t{TEXTS[0]}\n2\t{TEXTS[1]}\n"),
        ("a.jsonl", "\n\n".join(json.dumps({"Text": text}) for text in TEXTS)),
        ("a.json", json.dumps([{"text": text} for text in TEXTS], indent=1)),
        ("export", "\n".join(json.dumps({"story": text}) for text in TEXTS)),
    ],
)
def test_files_as_people_save_them(tmp_path, name, data):
    assert texts(tmp_path, name, data) == TEXTS


def test_one_sentence_in_each_column(tmp_path):
    assert texts(tmp_path, "a.csv", "storyid,storytitle,sentence1,sentence2\nx,T,Ada ran.,She fell.\n") == [
        "Ada ran. She fell."
    ]


def test_a_named_column(tmp_path):
    assert texts(tmp_path, "a.csv", "text,Blurb\nno,yes\n", text_column="blurb") == ["yes"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", '{"text": "A."}\n{"text": \n', r"a\.jsonl, line 2: it isn't one whole JSON"),
        ("a.jsonl", '{"text": 3}\n', "line 1: it lacks a text field"),
        ("a.csv", "id,text\n1,Ada ran, and fell.\n", "line 2: it has 3 fields where the header has 2"),
        ("a.csv", 'id,text\n1,"Ada ran.\n2,Ben fell.\n', "line 2: its quotation marks"),
        ("a.txt", "Der alte Müller hatte drei Söhne und eine Katze.", "doesn't look like English"),
        ("a.csv", "a,b\n1,2\n", "--text-column"),
        ("a.txt.gz", gzip.compress(b"Ada ran. " * 99)[:-9], "damaged gzip"),
        ("a.txt", b"\0\0\0\rIHDR\0\0\0\x01\0\0\0\x81\x8d", "is not text"),
        ("a.txt", "a" * (MAX_CHARACTERS + 1), "over the limit"),
    ],
    ids=range(9),
)
def test_bad_input_names_its_cause(tmp_path, name, data, message):
    with pytest.raises(StoryplannerError, match=message):
        texts(tmp_path, name, data)


def test_a_skipped_record_is_reported(tmp_path, caplog):
    assert texts(tmp_path, "a.jsonl", 'oops\n{"text": "A."}\n', skip_bad=True) == ["A."]
    assert "line 1" in caplog.text


def test_a_folder_is_read_in_order_and_others_are_reported(tmp_path, caplog):
    for name in ("b.md", "a.txt", "c.pdf", ".hidden.txt"):
        (tmp_path / name).write_text(name)
    assert [document.id for document in read_documents([tmp_path])] == ["a.txt", "b.md"]
    assert "c.pdf" in caplog.text


@given(
    stories=st.lists(st.text('AB ,;"|\n\tÉ', min_size=1).map(lambda text: f"A{text}."), min_size=1, max_size=4),
    separator=st.sampled_from(",;|"),
)
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path_factory, stories, separator):
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows([("id", "text"), *enumerate(stories)])
    assert texts(tmp_path_factory.mktemp("csv"), "a.csv", stream.getvalue()) == stories
