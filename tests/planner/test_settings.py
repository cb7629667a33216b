"""Whatever a writer sets has its effect, or is refused."""

import json
import re

import pytest

from storyplanner import Planner, PlotGraph, Proposal, Registry, StoryplannerError

OFFERS = ["The police arrest Ada.", "Ada evades Ben.", "Ada gives up.", "Ada marries Ben.", "Ada sees two weddings."]


@pytest.fixture(scope="module")
def fixed():
    registry = Registry()
    registry.add("proposer", "fixed", lambda situation, count: [Proposal.of(text) for text in [*OFFERS, "Ada hums."]])
    return registry


def kept_out(fixed, avoid=(), **settings):
    planner = Planner("films", "chance", proposers="fixed", plugins=fixed, **settings)
    graph = planner.generate("Ada meets Ben.", plots=1, length=1, avoid=avoid)
    planner.expand(graph, 0, 9)
    return [text for text in OFFERS if text not in {graph.step(node).text for node in graph}]


@pytest.mark.parametrize(
    "text", ["police\nevade\n", "Police, Evade", "police; evaded  # mine\r\n", "the police\tevades"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_block_list_as_people_save_it(fixed, tmp_path, text, encoding):
    (tmp_path / "block.txt").write_text(text, encoding=encoding)
    assert kept_out(fixed, block_list=tmp_path / "block.txt") == OFFERS[:2]


@pytest.mark.parametrize("verbs", ['"Evade, Arrest, give up"', '["evades", "arrested", "Give_Up"]'])
def test_a_rules_verbs_as_people_write_them(fixed, tmp_path, verbs):
    (tmp_path / "mine.toml").write_text(f'[rules.mine]\nverbs = {verbs}\nneeds = ["dead *"]\n', encoding="utf-16")
    assert kept_out(fixed, rules=str(tmp_path / "mine.toml")) == OFFERS[:3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rules.the_dead_dont_act]", "Did you mean 'the_dead_do_not_act'"),
        ('[rules.x]\nverbs = "sing"\nneeds = ["deda S"]', "Did you mean 'dead'"),
        ('[rules.x]\nverbs = "sing"', "needs both verbs and"),
        ('[rules.romance]\nforbids = ["dead S"]', "needs both verbs and"),
        ('binding = "y"\n[rules.x]\nverbs = "sing"\nadds = ["loud S"]', "No rule 'y'"),
        ('[rules.x]\nverbs = "sing"\nparts = "Z"\nadds = ["loud S"]', "No part 'Z'"),
    ],
)
def test_a_rule_that_could_do_nothing_is_refused(films, tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(StoryplannerError, match=message):
        Planner(films, "chance", proposers="frames", rules=tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("avoid", "gone"),
    [
        ("wedding", [3, 4]),
        ("Ben", [1, 3]),
        ("police", [0]),
        ("apprehends", [0]),
        ("give up", [2]),
        ("Ada weds Ben", [3]),
    ],
)
def test_things_to_avoid(fixed, avoid, gone):
    assert kept_out(fixed, avoid) == [OFFERS[index] for index in gone]


def test_something_to_avoid_that_matches_nothing_gets_a_note(fixed):
    planner = Planner("films", "chance", proposers="fixed", plugins=fixed)
    (note,) = planner.generate("Ada meets Ben.", plots=1, length=1, avoid=["police", "zeppelin"]).notes
    assert "'zeppelin'" in note


def test_a_saved_graph_keeps_the_content_of_its_rules_and_block_list(cli, tmp_path):
    (tmp_path / "block.txt").write_text("police")
    (tmp_path / "mine.toml").write_text('[rules.mine]\nverbs = "arrest escape"\nneeds = ["dead *"]\n')
    settings = ["--proposer", "frames", "--scorer", "ppmi", "--block-list", "block.txt", "--rules", "mine.toml"]
    cli("generate", "Ada robbed a bank.", *settings, "--length", 1, "--format", "graph", "-o", "g.json")
    for name in ("block.txt", "mine.toml"):
        (tmp_path / name).unlink()
    plots = json.loads(cli("generate", "--from", "g.json", "--step", 0, "--plots", 12, "--format", "json").stdout)[
        "plots"
    ]
    assert len(plots) == 12
    assert not re.search("police|arrested|escaped", " ".join(plot["steps"][0]["text"] for plot in plots))


def test_a_copy_has_its_own_plots(planner):
    graph = planner.generate("Ada sang.", plots=2, length=2, surprise=0.1)
    copy = graph.copy()
    assert isinstance(copy, PlotGraph) and copy.to_json() == graph.to_json()
    copy.plots.clear()
    copy.pin(1)
    assert len(graph.plots) == 2 and not graph.step(1).pinned
