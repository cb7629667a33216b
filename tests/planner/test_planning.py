from itertools import combinations

import networkx as nx
import pytest

import storyplanner
from storyplanner import Planner, PlotGraph, Registry, State, StoryplannerError
from storyplanner.planner.story.notation import show_event
from storyplanner.planner.story.records import topic


def planned(graph, end):
    return [step.events[0] for step in graph.steps(end)[1:]]


@pytest.mark.parametrize(
    "scorers", [(), ("ppmi",), ("bigram",), ("kenlm",), ("word2vec",), ("event-comp",), ("sequence", "ppmi")]
)
@pytest.mark.parametrize("proposer", ["precedents", "frames"])
def test_any_scorer_gives_three_different_plots_and_the_same_again(films, scorers, proposer):
    planner = Planner(films, scorers, proposers=proposer)
    graph = planner.generate("Ada robbed a bank.", plots=3, length=8, random_seed=5)
    plots = [planned(graph, end) for end in graph.plots]
    assert [len(set(graph.sentences(end))) for end in graph.plots] == [8, 8, 8] and nx.is_arborescence(graph)
    assert all(len(set(map(topic, a)) & set(map(topic, b))) <= 2 for a, b in combinations(plots, 2))
    assert {scorer.spec for scorer in planner.scorers} <= set(graph.scores(graph.plots[0]))
    assert planner.generate("Ada robbed a bank.", plots=3, length=8, random_seed=5).to_json() == graph.to_json()


def test_seeds_in_a_batch_give_what_they_give_alone(planner):
    seeds = ["Tom lost his job.", "rob(Ada, bank)", "The wolf hunts."]
    assert [g.to_json() for g in planner.generate_each(seeds, plots=1)] == [
        planner.generate(s, plots=1).to_json() for s in seeds
    ]


@pytest.mark.parametrize("length", [1, 2, 40])
def test_the_length_is_met(planner, length):
    graph = planner.generate("Tom lost his job.", plots=1, length=length)
    assert len(set(graph.sentences(graph.plots[0]))) == length


@pytest.mark.parametrize("seed", ["ada robbed a bank with tom", "ADA ROBBED A BANK WITH TOM."])
def test_a_seed_typed_in_one_case(planner, seed):
    assert [member.name for member in planner.generate(seed, plots=1, length=1).step(0).cast] == ["Ada", "Tom"]


def test_an_unlisted_trade_is_a_character_and_a_thing_is_not(planner):
    for seed, cast in (("A florist opens a shop.", ["florist"]), ("A meteor hits the town.", [])):
        assert [member.name for member in planner.generate(seed, plots=1, length=2).step(0).cast] == cast


def test_tense_and_person_follow_the_seed(planner):
    graph = planner.generate("I lost my job.", plots=1)
    text = " ".join(graph.sentences(graph.plots[0]))
    assert graph.tense == "past" and "I " in text and " am " not in text


@pytest.mark.parametrize(
    ("seed", "options", "message"),
    [
        ("Ada sings.", {"length": 10**9}, "from 1 to 200"),
        ("Ada sings.", {"plots": 0}, "from 1 to 100"),
        ("Ada sings.", {"surprise": 2}, "surprise"),
        ("  ", {}, "seed is empty"),
        ("...", {}, "no words"),
        ("Ada sings.", {"audience": "kids"}, "No audience"),
        ("Ada sings.", {"genre": "sci-fi"}, "Did you mean 'scifi'"),
        ("Ada sings. " * 20_000, {}, "over the limit"),
    ],
    ids=range(8),
)
def test_what_cannot_be_done_says_why(planner, seed, options, message):
    with pytest.raises(StoryplannerError, match=message):
        planner.generate(seed, **options)


def test_avoiding_a_verb_avoids_its_synonyms_and_a_noun_its_bearer(planner):
    graph = planner.generate("Ada robbed a bank.", avoid=["arrest", "money", "police"], plots=3)
    told = " ".join(show_event(event) for node in graph for event in graph.step(node).events)
    assert not any(word in told for word in ("arrest(", "apprehend(", "money", "police"))


def test_the_block_list_holds_against_a_scorer_that_wants_otherwise(tmp_path):
    registry = Registry()
    registry.add("scorer", "grim", lambda context, event: float(event.verb == "sing"))
    (tmp_path / "block.txt").write_text("# mine\nSing\n")
    planner = Planner("films", ["grim"], proposers="frames", plugins=registry, block_list=tmp_path / "block.txt")
    for block in (True, False):
        graph = planner.generate("Ada performs a song at a concert.", block=block)
        assert any(event.verb == "sing" for end in graph.plots for event in planned(graph, end)) is not block


def test_a_rule_from_a_plugin():
    registry = Registry()
    registry.add("rule", "alone", lambda state, event: isinstance(state, State) and len(event.entities()) == 1)
    graph = Planner("films", ["ppmi"], plugins=registry).generate("Ada robbed a bank.", plots=1)
    assert {len(event.entities()) for event in planned(graph, graph.plots[0])} == {1}


def test_an_unknown_verb_falls_back_and_says_so(planner):
    graph = planner.generate("Ada purloins a necklace.", plots=1)
    assert graph.step(0).events[0].verb == "purloin" and "'purloin', so it is read as" in graph.notes[0]


def test_editing_a_saved_graph(planner, tmp_path):
    graph = planner.generate("Ada met Ben.", plots=1, length=5)
    graph.save(tmp_path / "graph.json")
    again = PlotGraph.load(tmp_path / "graph.json")
    assert again.to_json() == graph.to_json()
    typed = planner.write(again, 0, "She kills him.")
    assert show_event(again.step(typed).events[0]) == "kill(Ada, Ben)" and again.step(typed).cast == ()
    (end,) = planner.finish(again, typed)
    assert len(again.sentences(end)) == 5
    assert all(event.subject is None or event.subject.word != "Ben" for event in again.events(end)[2:])
    before = set(again.successors(typed))
    assert len(set(planner.expand(again, typed)) - before) == 3


def test_a_kept_step_comes_back(planner):
    graph = planner.generate("Ada robbed a bank.", plots=1, length=6)
    kept = planner.write(graph, graph.path(graph.plots[0])[1], "Ada buys a parrot, *quietly*.")
    (end,) = planner.finish(graph, 0, keep=[kept])
    assert "Ada buys a parrot, *quietly*." in graph.sentences(end) and len(graph.sentences(end)) == 6


def test_the_supporting_event(films):
    planner = Planner(films, ["ppmi"])
    graph = planner.generate("Ada ate a cake. She was arrested. She sang a song.", plots=1, length=1)
    assert planner.support(graph, planner.write(graph, 0, "Ada is convicted."))[1].verb == "arrest"
    assert storyplanner.export(graph).startswith("Ada ate a cake.")
