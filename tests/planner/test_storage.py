import io
import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import storyplanner
from storyplanner import (
    Argument,
    Corpus,
    Event,
    Member,
    Mention,
    Oblique,
    PlotGraph,
    QuestionSet,
    Registry,
    Scorer,
    Sentence,
    Story,
    StoryplannerError,
    Word,
)
from storyplanner.planner.storage.corpus import read_shard, shard_bytes

RELEASED = Path(__file__).parent.parent / "fixtures" / "formats" / "v1"

words, ids = st.text(max_size=4), st.none() | st.integers(0, 9)
arguments = st.builds(Argument, words, ids, st.booleans(), words, ids)
maybe = st.none() | arguments
events = st.builds(Event, words, maybe, maybe, st.lists(st.builds(Oblique, words, arguments), max_size=2).map(tuple))
members = st.builds(Member, st.integers(0, 9), words, owner=ids, mentions=st.just((Mention(0, 3),)) | st.just(()))
sentences = st.builds(Sentence, st.none() | st.builds(Word, words, words))
stories = st.builds(
    Story, words, st.integers(0, 2**63 - 1), *(st.lists(s, max_size=3).map(tuple) for s in (members, events, sentences))
)


@given(st.lists(stories, min_size=1, max_size=4))
def test_any_story_survives_a_shard(some):
    assert list(read_shard(io.BytesIO(shard_bytes(some)))) == some


def test_version_1_of_every_format_opens():
    """These files are never regenerated: every later release must read them."""
    assert [event.verb for event in next(iter(Corpus(RELEASED / "corpus"))).events[:3]] == [
        "lose",
        "borrow",
        "threaten",
    ]
    graph = PlotGraph.load(RELEASED / "graph.json")
    assert graph.step(0).text == "Ada lost her job." and len(graph.sentences(graph.plots[0])) == 2
    pack = storyplanner.open_pack(RELEASED / "pack")
    report = storyplanner.evaluate(QuestionSet.load(RELEASED / "questions.json"), pack, list(pack), allow_seen=True)
    expected = json.loads((RELEASED / "accuracies.json").read_text())
    assert {result.scorer: result.accuracy for result in report.results} == expected
    assert storyplanner.Planner(pack).finish(graph, 1)


@pytest.fixture
def copies(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "v1")


def use(folder):
    return list(Corpus(folder)) if folder.name == "corpus" else storyplanner.open_pack(folder)["ppmi"]


@pytest.mark.parametrize(("kind", "pattern"), [("corpus", "shard-*"), ("pack", "ppmi-*/*")])
@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda file, _: file.write_bytes(file.read_bytes()[:-9]), "cut short or altered"),
        (lambda file, _: file.unlink(), "is missing"),
        (lambda _, manifest: manifest.write_text(manifest.read_text()[:50]), "damaged"),
        (
            lambda _, manifest: manifest.write_text(re.sub(r'"version": \d', '"version": 9', manifest.read_text())),
            "Upgrade",
        ),
        (
            lambda _, m: m.write_text(m.read_text().replace('"shard-', '"../shard-').replace('"ppmi-', '"../ppmi-')),
            "outside",
        ),
    ],
)
def test_damage_is_refused_with_its_cause(copies, kind, pattern, harm, message):
    harm(next((copies / kind).glob(pattern)), copies / kind / "manifest.json")
    with pytest.raises(StoryplannerError, match=message):
        use(copies / kind)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":9', "Upgrade"),
        ('"parent":0', '"parent":9', "follows no earlier"),
        ('"entity":0', '"entity":9', "isn't in the cast"),
        ("}]}", "", "damaged"),
    ],
)
def test_a_damaged_graph(old, new, message):
    with pytest.raises(StoryplannerError, match=message):
        PlotGraph.from_json((RELEASED / "graph.json").read_text().replace(old, new))


def test_adding_a_scorer_refits_the_blend_alone(corpus, tmp_path):
    first = storyplanner.train(corpus, tmp_path, ["ppmi", "blend"]).manifest.scorers
    (tmp_path / "notes.txt").write_text("mine")
    second = storyplanner.train(corpus, tmp_path, ["bigram"])
    assert second.manifest.scorers["ppmi"] == first["ppmi"] and second.default == "blend"
    assert set(second["blend"].weights["planning"]["score"]) == {"ppmi", "bigram"}
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_failed_training_leaves_the_old_pack_and_a_rerun_finishes(corpus, copies):
    class Full(Scorer):
        def fit(self, training):
            raise OSError(28, "No space left on device")

    registry = Registry()
    registry.add("scorer", "full", Full)
    before = (copies / "pack" / "manifest.json").read_text()
    with pytest.raises(OSError, match="No space"):
        storyplanner.train(corpus, copies / "pack", ["ppmi", "full"], force=True, plugins=registry)
    assert (copies / "pack" / "manifest.json").read_text() == before and use(copies / "pack").counts.index
    assert storyplanner.train(corpus, copies / "pack", ["ppmi"], force=True).manifest.stories == len(corpus)
    assert not list((copies / "pack").glob("scratch-*"))


def test_no_scorer_sees_the_held_out_stories(corpus, tmp_path):
    seen = {}

    class Spy(Scorer):
        def fit(self, training):
            seen.update(trained={s.id for s in training.stories}, held={s.id for s in training.held_out})

    registry = Registry()
    registry.add("scorer", "spy", Spy)
    storyplanner.train(corpus, tmp_path, ["spy"], plugins=registry)
    assert seen["held"] == {story.id for story in corpus if story.digest % 20 == 0} != set()
    assert seen["trained"] == {story.id for story in corpus} - seen["held"]


def test_a_pack_with_a_damaged_manifest_can_be_rebuilt_and_a_newer_one_is_left(copies):
    manifest = copies / "pack" / "manifest.json"
    manifest.write_text(manifest.read_text()[:90])
    assert "ppmi" in storyplanner.train(copies / "corpus", copies / "pack", ["ppmi"])
    manifest.write_text(re.sub(r'"version": \d', '"version": 9', manifest.read_text()))
    with pytest.raises(StoryplannerError, match="left alone"):
        storyplanner.train(copies / "corpus", copies / "pack", ["ppmi"])


def test_a_corpus_is_not_replaced_by_a_pack(copies):
    with pytest.raises(StoryplannerError, match="left alone"):
        storyplanner.train(copies / "corpus", copies / "corpus", ["ppmi"])


def test_every_default_scorer_trains_on_one_story(tmp_path):
    pack = storyplanner.train(
        storyplanner.Document("a", "Ada found a ring. She sold the ring. She bought a boat."), tmp_path
    )
    planner = storyplanner.Planner(pack)
    assert planner.generate("Ben lost his job.", plots=1, length=1).plots
    with pytest.raises(StoryplannerError, match="can't go on past step"):
        planner.generate("Ben lost his job.", plots=1, length=20)
