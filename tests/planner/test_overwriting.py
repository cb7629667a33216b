"""No run destroys earlier work unasked."""

import shutil
import stat
from pathlib import Path

import pytest

import storyplanner
from storyplanner import Corpus, Document, PlotGraph, Step, StoryplannerError

RELEASED = Path(__file__).parent.parent / "fixtures" / "formats" / "v1"
ONE, OTHER = "Ada found a ring. She sold it.", "Ben lost a key. He broke a window."


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("more", [[], ["--from", "pack"]])
def test_a_pack_of_other_stories_needs_force(cli, tmp_path, more):
    (tmp_path / "one.txt").write_text(ONE)
    (tmp_path / "other.txt").write_text(OTHER)
    cli("train", "one.txt", "-o", "pack", "--scorer", "bigram")
    before = contents(tmp_path / "pack")
    refused = cli("train", "other.txt", "-o", "pack", "--scorer", "ppmi", *more)
    assert refused.returncode == 1 and "bigram" in refused.stderr and "--force" in refused.stderr
    assert contents(tmp_path / "pack") == before
    assert cli("train", "other.txt", "-o", "pack", "--scorer", "ppmi", "--force", *more).returncode == 0
    assert "bigram" not in storyplanner.open_pack(tmp_path / "pack") and not list(tmp_path.glob("pack/bigram-*"))


def test_the_same_stories_under_other_names_add_to_the_pack(tmp_path):
    storyplanner.train([Document("a", ONE), Document("b", OTHER)], tmp_path, "bigram")
    assert {"bigram", "ppmi"} <= set(storyplanner.train([Document("x", OTHER), Document("y", ONE)], tmp_path, "ppmi"))


def test_a_released_pack_takes_another_scorer(tmp_path):
    pack = shutil.copytree(RELEASED / "pack", tmp_path / "pack")
    held = set(storyplanner.open_pack(pack))
    grown = storyplanner.train(RELEASED / "corpus", pack, "bigram:smoothing=laplace")
    assert (
        set(grown) == {*held, "bigram:smoothing=laplace"}
        and storyplanner.Planner(grown).generate("Ada sang.", length=1).plots
    )


def test_a_corpus_may_grow_but_loses_no_story_unasked(tmp_path):
    storyplanner.extract(Document("a", ONE), tmp_path)
    assert len(storyplanner.extract([Document("renamed", ONE), Document("b", OTHER)], tmp_path)) == 2
    before = contents(tmp_path)
    with pytest.raises(StoryplannerError, match="would lose 1 of its 2"):
        storyplanner.extract(Document("b", OTHER), tmp_path)
    assert contents(tmp_path) == before
    storyplanner.extract(Document("b", OTHER), tmp_path, force=True)
    assert len(Corpus(tmp_path)) == len(list(tmp_path.glob("shard-*"))) == 1


@pytest.mark.parametrize(
    "write", [storyplanner.extract, lambda *given, **more: storyplanner.train(*given, "ppmi", **more)]
)
def test_a_users_folder_is_kept_whatever_its_name(tmp_path, write):
    write(Document("a", ONE), tmp_path)
    notes = [tmp_path / f"{name}-0123456789abcdef" / "notes.txt" for name in ("backup", "shard", "scratch", "ppmi")]
    for file in notes:
        file.parent.mkdir()
        file.write_text("mine")
    write(Document("b", OTHER), tmp_path, force=True)
    assert [file.read_text() for file in notes] == ["mine"] * 4


def test_a_private_graph_stays_private(tmp_path):
    (tmp_path / "graph.json").touch(0o600)
    PlotGraph(Step("Ada ran.")).save(tmp_path / "graph.json")
    assert stat.S_IMODE((tmp_path / "graph.json").stat().st_mode) == 0o600


def test_a_bare_name_is_the_starter_pack(tmp_path, monkeypatch, films):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RELEASED / "pack", "films")
    assert storyplanner.open_pack("films").folder == films.folder
    graph = storyplanner.Planner("./films").generate("Ada sang.", plots=1, length=1)
    assert storyplanner.open_pack(graph.brief.pack).folder.resolve() == tmp_path / "films"
