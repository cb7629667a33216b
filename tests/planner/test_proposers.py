"""What the core does for any proposer."""

import pytest

import storyplanner
from storyplanner import Argument, Event, Planner, Proposal, Proposer, Registry, Source, Step, StoryplannerError


def planner_with(**proposers):
    registry = Registry()
    for name, proposer in proposers.items():
        registry.add("proposer", name, proposer)
    return Planner("films", "chance", proposers=list(proposers), plugins=registry)


def counting(situation, count):
    return [Proposal.of(f"Ada counts to {len(situation.steps)}.")]


def test_a_run_is_read_checked_and_left_where_it_breaks_a_rule():
    def run(situation, count):
        return [Proposal.of("Ada kills Ben.", "Ada hides.", "Ben sings.", fit=9)] if situation.left == 4 else []

    graph = planner_with(run=run, counting=counting).generate("Ada meets Ben.", plots=1, length=4)
    steps = graph.steps(graph.plots[0])[1:]
    assert [step.text for step in steps] == ["Ada kills Ben.", "Ada hides.", "Ada counts to 3.", "Ada counts to 4."]
    assert [step.source.proposer for step in steps] == ["run", "run", "counting", "counting"]
    assert steps[0].events[0].object.entity == 1


def test_a_proposer_is_told_the_story_and_the_brief():
    seen = []

    def spy(situation, count):
        seen.append(situation)
        return [Proposal.of(Event(("hum", "sing")[len(seen) - 1], Argument("Ada", 0)))]

    planner_with(spy=spy).generate("Ada killed Ben.", plots=1, length=3, goal="Ada sleeps", audience="mature")
    last = seen[-1]
    assert [step.text for step in last.steps] == ["Ada killed Ben.", "She hummed."] and last.state.holds("dead", 1)
    assert (last.left, last.room, last.tense, last.protagonist.name) == (2, 1, "past", "Ada")
    assert (last.brief.audience, last.targets[0].step.text) == ("mature", "Ada slept.")


def test_a_fallback_fills_in():
    class Once(Proposer):
        fallback = "frames"

        def propose(self, situation, count):
            return [Proposal((Step("Ada hums.", source=Source("", "tune")),))]

    graph = planner_with(once=Once).generate("Ada meets Ben.", plots=1, length=2)
    assert [step.source for step in graph.steps(graph.plots[0])[1:]] == [Source("once", "tune"), Source("frames")]


@pytest.mark.parametrize(
    ("propose", "message"),
    [
        (lambda situation, count: 1 / 0, "'bad' failed in propose: ZeroDivisionError"),
        (lambda situation, count: ["Ada sings."], "must return Proposals"),
        (lambda situation, count: [Proposal.of("Ada sings.", fit=float("nan"))], "finite fit"),
        (lambda situation, count: [Proposal.of(Event("sing", Argument("Zed", 7)))], "isn't in the cast"),
        (lambda situation, count: [], "can't go on past step 0"),
    ],
)
def test_a_bad_answer_says_so(propose, message):
    with pytest.raises(StoryplannerError, match=message):
        planner_with(bad=propose).generate("Ada meets Ben.")


def test_a_pack_stores_a_proposer_under_its_spec(corpus, tmp_path):
    class Commonest(Proposer):
        options = type("Options", (storyplanner.Options,), {"__annotations__": {"rank": int}, "rank": 0}, frozen=True)()

        def fit(self, training):
            self.verb = sorted({event.verb for story in training.stories for event in story.events})[self.options.rank]

        def save(self, folder):
            (folder / "verb.txt").write_text(self.verb)

        def load(self, folder):
            self.verb = (folder / "verb.txt").read_text()

        def propose(self, situation, count):
            return [Proposal.of(Step("It happened.", (Event(self.verb, Argument("Ada", 0)),)))]

    registry = Registry()
    registry.add("proposer", "listed", Commonest)
    pack = storyplanner.train(corpus, tmp_path, "ppmi", proposers="listed:rank=2", plugins=registry)
    graph = Planner(pack).generate("Ada ran.", plots=1, length=1)
    verbs = sorted({event.verb for story in corpus if not story.held_out for event in story.events})
    assert list(pack.manifest.proposers) == ["frames", "listed:rank=2"] and graph.events(1)[-1].verb == verbs[2]
