import json
from pathlib import Path

import pytest

import storyplanner
from storyplanner import Document, Planner, PlotGraph, StoryplannerError
from storyplanner.plugins.proposers.precedents.choosing import abridged
from storyplanner.plugins.proposers.precedents.outlines import read_outlines
from storyplanner.stories import SAMPLES, SEEDS

RELEASED = Path(__file__).parent.parent / "fixtures" / "formats" / "v1"
OUTLINES = """
# The jar | everyday, happy, children
> Kim lost a [ring].
> Kim's [watch>ring] went missing.
- Kim hired an old sailor to look for the ring.
+ The old sailor searched Kim's garden for a month.
- Kim was sure that the ring was gone, and blamed Kim.
+ The sailor found the ring and picked up Kim.

# The dance | romance, sad, general
> Kim met Lee.
> Kim ran into a [stranger>Lee].
+ Kim and Lee were soon dancing every night.
- Lee asked Kim to wait a year.
- Kim fell in love with Lee.
+ Lee married a pilot.

# The bet | comedy, twist, general
> Kim wanted to {win the race}.
> Kim had to {mend the roof}.
+ A rival bet that Kim could never {do}.
- Kim dreamed of {doing} every night.
- The rival lost a fortune.
+ Kim {did} at last.

# The debt | crime, bittersweet, general, adult
> Kim borrowed money.
- A lender threatened Kim.
- Kim sold a piano.
+ Kim repaid the lender.
+ Kim slept soundly.
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory, registry):
    folder = tmp_path_factory.mktemp("small")
    return Planner(
        storyplanner.train(Document("mine.txt", OUTLINES), folder, "ppmi", proposers="precedents", plugins=registry)
    )


def told(planner, seed, length=4, **options):
    graph = planner.generate(seed, plots=1, length=length, surprise=0, **options)
    return " ".join(graph.sentences(graph.plots[0]))


@pytest.mark.parametrize(
    ("seed", "plot"),
    [
        (
            "Ada lost her necklace.",
            "She hired an old sailor to look for the necklace. The old sailor searched Ada's garden for a month. "
            "Ada was sure that the necklace was gone, and blamed herself. The sailor found the necklace and picked her up.",
        ),
        (
            "I lose my keys.",
            "I hire an old sailor to look for the keys. The old sailor searches my garden for a month. "
            "I am sure that the keys are gone, and blame myself. The sailor finds the keys and picks me up.",
        ),
        (
            "I met Ben.",
            "Ben and I were soon dancing every night. Ben asked me to wait a year. I fell in love with him. Ben married a pilot.",
        ),
        (
            "Tom wants to sell his boat.",
            "A rival bets that he can never sell his boat. He dreams of selling his boat every night. "
            "The rival loses a fortune. Tom sells his boat at last.",
        ),
    ],
)
def test_a_precedent_is_told_of_the_seeds_people_and_things_in_its_tense(small, seed, plot):
    assert told(small, seed) == plot


def test_each_step_has_its_event_its_source_and_its_newcomers(small):
    graph = small.generate("Ada lost her necklace.", plots=1, length=4)
    plot = json.loads(storyplanner.export(graph, "json"))["plots"][0]
    assert [step["event"]["verb"] for step in plot["steps"]] == ["hire", "search", "be", "find"]
    assert plot["steps"][3]["event"]["object"]["word"] == "necklace" and "ppmi" in plot["steps"][3]["scores"]
    assert [step["source"] for step in plot["steps"]] == [{"proposer": "precedents", "id": "mine:1"}] * 4
    assert [member["name"] for member in plot["cast"]] == ["Ada", "sailor"]


def test_what_a_dropped_step_brought_in_is_brought_in_again(small):
    assert told(small, "Ada lost her necklace.", 2).startswith("An old sailor searched Ada's garden")


def test_abridging_keeps_the_end_then_the_key_steps_then_the_start():
    assert [abridged(range(8), (0, 3, 5, 7), count) for count in (2, 4, 6)] == [
        [0, 7],
        [0, 3, 5, 7],
        [0, 1, 2, 3, 5, 7],
    ]


@pytest.mark.parametrize("seed", ["Ada, aged 12, met Ben.", "Ada met her brother Ben."])
def test_a_minor_or_a_relative_gets_no_part_of_a_romance(small, seed):
    assert "dancing" not in told(small, seed, 2) and "dancing" in told(small, "Ada met Ben.", 2)


def test_a_genre_an_ending_and_an_audience_choose_among_precedents(small):
    seed = "Ada wanted to find her ring."
    assert "lender" in told(small, seed, genre="crime") and "rival" in told(small, seed, ending="twist")
    assert "sailor" in told(small, "Ada borrowed money.", audience="children")


def test_a_saved_plot_goes_on_with_its_precedent(small):
    graph = small.generate("Ada lost her necklace.", plots=1, length=4)
    again = PlotGraph.from_json(graph.to_json())
    (end,) = small.finish(again, graph.path(graph.plots[0])[2])
    assert again.sentences(end) == graph.sentences(graph.plots[0])


def test_a_precedent_is_joined_at_a_step_like_the_typed_one(small):
    graph = small.generate("Ada opened a shop.", plots=1, length=3, genre="crime")
    (end,) = small.finish(graph, small.write(graph, 0, "Ada sold a violin."))
    assert graph.sentences(end) == ["Ada sold a violin.", "She repaid a lender.", "Ada slept soundly."]


def test_a_long_plot_passes_from_one_precedent_to_another(planner):
    graph = planner.generate("Ada robbed a bank.", plots=1, length=30)
    sources = [step.source for step in graph.steps(graph.plots[0])[1:]]
    assert len(sources) == 30 and len(set(sources)) > 1 and {source.proposer for source in sources} == {"precedents"}


def test_surprise_combines_more(planner):
    def outlines(surprise):
        graphs = planner.generate_each(SEEDS.read_text().splitlines()[:5], plots=1, surprise=surprise)
        return sum(len({step.source for step in graph.steps(graph.plots[0])[1:]}) for graph in graphs)

    assert outlines(0.3) == 5 and outlines(1) >= 10


def test_the_writer_is_told_when_nothing_is_close(small):
    assert "is close" in small.generate("The comet neared Jupiter.", plots=1, length=4).notes[-1]
    assert not any("is close" in note for note in small.generate("Ada lost a ring.", plots=1, length=4).notes)


@pytest.mark.parametrize(
    "seed",
    [
        "Nina was at the airport.",
        "Tonight was Omar's first concert.",
        "The mill had stood empty for years.",
        "A red door.",
    ],
)
def test_a_state_an_occasion_or_a_place_gets_a_plot(planner, seed):
    graph = planner.generate(seed)
    assert [len(graph.sentences(end)) for end in graph.plots] == [8, 8, 8]
    assert not {"Kim", "Lee"} & set(storyplanner.export(graph).replace("'", " ").split())


def test_the_tales_pack_draws_on_tales(registry):
    assert Planner("tales", plugins=registry).genres == ["tale"]


def test_a_writers_own_story_is_a_precedent_beside_the_library(tmp_path, films):
    story = "Mara finds a theremin in the attic. She plays it for her goats. The goats follow her to Paris."
    pack = storyplanner.train(Document("goats", story), tmp_path, "ppmi", proposers="precedents", start=films)
    planner = Planner(pack, "chance")
    assert (
        told(planner, "Tom found a theremin in the attic.", 2)
        == "He played it for his goats. His goats followed him to Paris."
    )
    assert "goats" not in told(planner, "Ada robbed a bank.", 8)
    assert json.loads((tmp_path / "manifest.json").read_text())["proposers"]["precedents"]["holds_sentences"]


def test_a_pack_holds_no_sentences_unless_asked(tmp_path, corpus):
    pack = storyplanner.train(SAMPLES, tmp_path, "ppmi", start="films")
    assert (
        list(pack.manifest.proposers) == ["frames"]
        and "holds_sentences" not in (tmp_path / "manifest.json").read_text()
    )
    with pytest.raises(StoryplannerError, match="a corpus doesn't keep"):
        storyplanner.train(corpus, tmp_path, proposers="precedents")
    with pytest.raises(StoryplannerError, match="genre or an ending needs"):
        Planner(pack).generate("Ada ran.", ending="sad")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("happy", "glad", "line 2 .* 'glad' should be one of"),
        ("- Kim sold", "Kim sold", "line 26 .* should start with"),
    ],
)
def test_a_faulty_outline_is_refused_with_its_line(old, new, message):
    with pytest.raises(StoryplannerError, match=message):
        list(read_outlines("mine.txt", OUTLINES.replace(old, new)))


def test_a_fact_never_fills_the_place_of_a_deed(planner):
    graph = planner.generate("The goat ate the treaty.", length=16, plots=1)
    assert len(graph.sentences(graph.plots[0])) == 16
