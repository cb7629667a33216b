import random

import numpy as np
import pytest

import storyplanner
from storyplanner import Argument, Context, Event, Member, Story, StoryplannerError, Training
from storyplanner.planner import end_scores, ratings, scores, story_scores
from storyplanner.plugins.scorers.blend import fit_weights
from storyplanner.plugins.scorers.sequence import learning

SCRIPTS = ["rob flee hide surrender", "meet court marry settle", "sail sink swim land"]
CAST = (Member(0, "Ada", named=True), Member(1, "Ben", named=True))


def script(verbs, who=0):
    return tuple(Event(verb, Argument("", who), sentence=n) for n, verb in enumerate(verbs.split()))


def stories(count):
    rng = random.Random(0)
    return [Story(str(n), n, CAST, script(rng.choice(SCRIPTS), rng.randrange(2))) for n in range(count)]


@pytest.fixture(scope="module")
def sequence(registry):
    scorer = registry.scorer("sequence:size=32,layers=1,epochs=12")
    scorer.fit(Training(stories(4000)))
    return scorer


def test_sequence_learns_what_comes_next_and_who_does_it(sequence):
    context = Context(script("rob flee", 1), CAST)
    right, other_script, other_actor = scores(
        sequence, [context], [[*script("hide", 1), *script("marry", 1), *script("hide")]]
    )[0]
    assert right > other_script + 1 and right > other_actor + 1
    assert ratings(sequence, [context], script("marry swim hide rob"))[0].argmax() == 2


def test_sequence_learns_order_and_endings(sequence):
    whole, shuffled, unfinished = (
        Context(script(s), CAST) for s in (SCRIPTS[0], "hide rob surrender flee", "rob flee")
    )
    assert np.diff(story_scores(sequence, [shuffled, whole])) > 0
    assert np.diff(end_scores(sequence, [unfinished, whole])) > 0


def test_sequence_sees_neither_names_nor_cast_numbers(films):
    def score(cast, a, b):
        context = Context((Event("rob", Argument(cast[a].name, a), Argument(cast[b].name, b)),), cast)
        return scores(films["sequence"], [context], [[Event("arrest", Argument("", b), Argument("", a))]])[0]

    assert score(CAST, 0, 1) == pytest.approx(score(tuple(m.replace(name="Zed") for m in CAST), 1, 0), abs=1e-4)


def test_a_resumed_run_ends_where_an_unbroken_one_does(registry, tmp_path, monkeypatch):
    def weights(scratch):
        scorer = registry.scorer("sequence:size=16,layers=1,epochs=3")
        scorer.fit(Training(stories(60), scratch=scratch))
        return scorer.model.network.opening.detach().numpy()

    unbroken, real, calls = weights(tmp_path / "a"), learning.held_out_loss, []

    def stopping(*arguments):
        calls.append(1)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(learning, "held_out_loss", stopping)
    with pytest.raises(KeyboardInterrupt):
        weights(tmp_path / "b")
    assert weights(tmp_path / "b") == pytest.approx(unbroken)
    assert len(calls) == 4  # the first epoch wasn't run again


def test_training_stops_when_held_out_loss_stops_falling(registry, monkeypatch):
    losses = iter([3.0, 2.0, 2.5, 2.6, 1.0])
    monkeypatch.setattr(learning, "held_out_loss", lambda *_: next(losses))
    registry.scorer("sequence:size=16,layers=1,epochs=9").fit(Training(stories(20)))
    assert list(losses) == [1.0]


def test_a_missing_device(registry):
    with pytest.raises(StoryplannerError, match="--device cpu"):
        registry.scorer("sequence").fit(Training(stories(2), device="cuda:63"))


def test_blend_recovers_known_weights_and_drops_noise():
    rng = np.random.default_rng(0)
    good, wide, noise = rng.normal(size=(3, 4000, 5))
    answers = (2 * good + wide + rng.gumbel(size=good.shape)).argmax(axis=1)
    weights = fit_weights({("score", "good"): good, ("score", "wide"): 100 * wide, ("score", "noise"): noise}, answers)
    assert weights == {"score": {"good": pytest.approx(2, rel=0.1), "wide": pytest.approx(0.01, rel=0.1)}}


def test_a_few_stories_on_top_of_a_starter_pack(corpus, tmp_path, films):
    pack = storyplanner.train(corpus, tmp_path, ["sequence:epochs=2", "ppmi", "blend"], start=films)
    asked = storyplanner.questions("mcnc", corpus, films, context=3)
    before, after = (
        storyplanner.evaluate(asked, p, ["sequence"], allow_seen=True).results[0].accuracy for p in (films, pack)
    )
    assert after > before
    assert np.isin(films.seen, pack.seen).all()
    graph = storyplanner.Planner(pack).generate("Ada robbed a bank.", plots=1)
    assert len(graph.sentences(graph.plots[0])) == 8
