import numpy as np
import pytest

from storyplanner import Argument, Brief, Context, Event, Planner, Proposal, Registry, Scorer
from storyplanner.planner.search.ranking import BROKEN, Terms, totals
from storyplanner.plugins.scorers.blend import Blend

SEEDS = ["Ada robbed a bank.", "Tom lost his job.", "Mei meets a sailor.", "A wolf hunts.", "I found a letter."]


def first_plots(planner, **options):
    return [graph.sentences(graph.plots[0]) for graph in planner.generate_each(SEEDS, plots=1, length=4, **options)]


def terms(follows, fit, broken=False):
    zeros = np.zeros(len(fit))
    return Terms(np.array(follows, float), zeros, np.array(fit, float), zeros.astype(bool), np.array(broken))


def test_a_total_is_the_sum_of_its_terms():
    found = totals(terms([0, 0], [1, 3], [False, True]), Brief(surprise=0), np.random.default_rng(0))
    assert found.tolist() == [1, 3 + BROKEN]


def test_a_named_scorer_has_at_least_half_the_say_however_sure_the_proposer():
    rng = np.random.default_rng(0)
    follows, fit = rng.normal(size=500), 100 * rng.normal(size=500)
    found = totals(terms(follows, fit), Brief(scorers=("mine",)), rng)
    assert np.corrcoef(found, follows)[0, 1] >= np.corrcoef(found, fit)[0, 1] - 0.01


@pytest.mark.parametrize("proposer", ["frames", "precedents"])
def test_a_scorers_units_do_not_matter_but_its_sign_does(proposer):
    def plots(scale, offset=0):
        class Wordy(Scorer):
            def score(self, contexts, candidates):
                return [np.array([scale * len(event.verb) + offset for event in events]) for events in candidates]

            def propose(self, contexts, frames):
                return self.score(contexts, [frames] * len(contexts))

        registry = Registry()
        registry.add("scorer", "wordy", Wordy)
        return first_plots(Planner("films", "wordy", proposers=proposer, plugins=registry))

    assert plots(1) == plots(100, 7) == plots(0.001) != plots(-1)


def test_the_scorer_chooses_among_what_is_proposed():
    def propose(situation, count):
        return [Proposal.of(Event(verb, Argument("Ada", 0))) for verb in ("hum", "whistle", "sing", "yodel")]

    registry = Registry()
    registry.add("proposer", "noises", propose)
    registry.add("scorer", "long", lambda context, event: len(event.verb) * (1 - context.progress))
    graph = Planner("films", "long", proposers="noises", plugins=registry).generate("Ada ran.", length=2, surprise=0)
    assert graph.sentences(graph.plots[0])[0] == "She whistled."


@pytest.mark.parametrize("proposer", ["frames", "precedents"])
def test_each_scorer_changes_most_plots(films, proposer):
    by_chance = first_plots(Planner(films, "chance", proposers=proposer))
    for scorer in ("ppmi", "bigram", "kenlm", "word2vec", "event-comp"):
        plots = first_plots(Planner(films, scorer, proposers=proposer))
        assert sum(plot != other for plot, other in zip(plots, by_chance, strict=True)) >= 3, scorer


def test_the_default_blend_knows_an_ending(films, read):
    stories = [read(f"Ada met Ben. She {last}.") for last in ("lived happily with him", "asked him a question")]
    ended, unfinished = films["blend"].score_end([Context(story.events, story.cast) for story in stories])
    assert ended > unfinished


def test_a_blend_rates_frames_by_its_weights():
    def part(values):
        return type("Part", (Scorer,), {"propose": lambda self, contexts, frames: np.array([values], float)})()

    blend = Blend()
    blend.others, blend.weights = {"a": part([1, 0]), "b": part([0, 1])}, {"planning": {"score": {"a": 2, "b": -3}}}
    assert blend.propose([Context()], (Event("go"), Event("stay"))).tolist() == [[2, -3]]
