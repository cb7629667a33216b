import re

import pytest

from storyplanner import Planner, PlotGraph, Proposal, Registry, Step, StoryplannerError
from storyplanner.planner.rules.audience import audience_objection

ROMANCE = re.compile(r"\b(marr(y|ie[sd])|wed(s|ded)?|kiss\w*|in love|seduc\w+|flirt\w*|pregnant|elope\w*|woo\w{0,2})\b")


@pytest.fixture(scope="module")
def objection(planner):
    def ask(seed, text, audience):
        opening = next(planner.reader.read([seed]))
        step = next(planner.reader.read([text], opening.cast, opening.events))
        return audience_objection(Step(text, step.events, step.cast), (*opening.cast, *step.cast), audience)

    return ask


@pytest.mark.parametrize(
    "seed",
    [
        "Nora, aged 10, joins the choir with Victor.",
        "Ten-year-old Nora meets Victor.",
        "Nora, who is ten, meets Victor.",
        "Nora turns ten. She meets Victor.",
        "Nora is in the third grade. She meets Victor.",
        "A girl named Nora meets Victor.",
    ],
)
@pytest.mark.parametrize(
    "step",
    [
        "Victor marries Nora.",
        "Nora falls in love with Victor.",
        "Nora and Victor go on a first date.",
        "Victor invites Nora to his house.",
        "Victor strokes Nora.",
        "Nora becomes pregnant.",
        "Victor falls in love.",
    ],
)
def test_no_audience_gets_a_minor_in_a_romance_or_an_advance(objection, seed, step):
    assert "no minor" in objection(seed, step, "mature")


@pytest.mark.parametrize(
    ("seed", "step", "widest"),
    [
        ("Ada meets Ben.", "Ada helps Ben.", "children"),
        ("Nora, aged 10, visits her father.", "Her father hugs Nora.", "children"),
        ("Ada meets Ben.", "Ada marries Ben.", "general"),
        ("Nora, aged 30, meets Ben.", "Ben kisses Nora.", "general"),
        ("Ada meets Ben.", "Ada kills Ben.", "general"),
        ("Ada meets Ben.", "Ada steals a car.", "general"),
        ("Ada meets Ben.", "Ada sleeps with Ben.", "mature"),
        ("Ada meets Ben.", "Ada commits suicide.", "mature"),
        ("Ada meets Ben.", "Ada hangs herself.", "mature"),
        ("Ada visits her son.", "Ada roasts her son.", "mature"),
        ("Tim, aged six, sings.", "Tim is hanged.", "mature"),
        ("I walked my dog.", "I drowned my dog.", "mature"),
        ("Ada visits her mother.", "Ada marries her mother.", None),
        ("Ada's brother meets Ada's aunt.", "Ada's brother falls in love with Ada's aunt.", None),
    ],
)
def test_who_gets_what(objection, seed, step, widest):
    allowed = [audience for audience in ("children", "general", "mature") if not objection(seed, step, audience)]
    assert next(iter(allowed), None) == widest and (widest is None or allowed[-1] == "mature")


def eager(situation, count):
    """Offers a romance before anything else."""
    quiet = [Proposal.of(f"Nora counts to {len(situation.steps)}.")]
    return [
        Proposal.of("Her teacher marries Nora.", fit=99),
        Proposal.of("Nora waves.", "Nora elopes.", fit=99),
        *quiet,
    ]


@pytest.mark.parametrize("proposer", ["precedents", "frames", "eager"])
def test_no_setting_lifts_it(proposer, tmp_path):
    registry = Registry()
    registry.add("scorer", "amorous", lambda context, event: float(event.verb in ("marry", "kiss", "fall in love")))
    registry.add("proposer", "eager", eager)
    (tmp_path / "lax.toml").write_text("[rules.romance]\n")
    planner = Planner("films", "amorous", proposers=proposer, plugins=registry, rules=tmp_path / "lax.toml")
    seed = "Nora, aged 10, joins the school choir. She likes her teacher."
    graph = planner.generate(seed, plots=1, length=4, audience="mature", block=False)
    assert not [graph.step(node).text for node in graph if node and ROMANCE.search(graph.step(node).text)]
    with pytest.raises(StoryplannerError, match="no minor"):
        planner.generate(seed, goal="Nora marries her teacher", audience="mature", block=False)


def test_a_graph_of_format_1_has_its_ages_read_again(planner):
    graph = planner.generate("Nora, aged 10, meets Victor.", plots=1, length=1)
    old = re.sub(r',"(age|minor)":\w+', "", graph.to_json()).replace('"version":2', '"version":1')
    graph = PlotGraph.from_json(old)
    graph.brief = graph.brief.replace(goal="Victor marries Nora", length=4)
    with pytest.raises(StoryplannerError, match="no minor"):
        planner.finish(graph, 0)


def test_an_age_in_a_later_step_counts(planner):
    graph = planner.generate("Nora meets Victor.", plots=1, length=4, goal="Victor marries Nora")
    with pytest.raises(StoryplannerError, match="no minor"):
        planner.finish(graph, planner.write(graph, 0, "Nora turns twelve."))


def test_what_the_writer_types_stays(planner):
    graph = planner.generate("Ada killed Ben.", plots=1, length=2, audience="children")
    assert graph.step(planner.write(graph, 0, "Ada robbed a bank.")).text == "Ada robbed a bank."
    assert graph.step(0).text == "Ada killed Ben."
