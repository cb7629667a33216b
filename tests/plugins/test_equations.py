import math

import numpy as np
import pytest
from oracles import PlainBigram, PlainPpmi, plain_coherence, plain_cosine

import storyplanner
from storyplanner import Argument, Context, Event, Member, Story, Training
from storyplanner.planner import associations, scores
from storyplanner.plugins.scorers import pairs
from storyplanner.plugins.scorers.word2vec import event_words

CAST = (Member(0, "Ada", named=True), Member(1, "Ben", named=True))


def does(verb, who=0, **more):
    return Event(verb, Argument(CAST[who].name, who), **more)


def fitted(registry, spec, stories):
    scorer = registry.scorer(spec)
    scorer.fit(Training(stories))
    return scorer


def chain_story(verbs):
    return Story("", cast=CAST, events=tuple(does(verb, sentence=n) for n, verb in enumerate(verbs.split())))


@pytest.fixture(scope="module")
def asked(corpus):
    stories = [story for story in corpus if story.events[0].role(0)]
    return [Context(s.events[:6], s.cast, 0) for s in stories], [(*s.events[6:9], does("frobnicate")) for s in stories]


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    specs = ["word2vec-pred", "dist-vecs", "event-comp:architecture=paper"]
    return storyplanner.train(corpus, tmp_path_factory.mktemp("pack"), specs)


def check(scorer, asked, oracle, tolerance=1e-6):
    expected = [oracle(context, event) for context, events in zip(*asked, strict=True) for event in events]
    assert np.ptp(expected) > 0
    assert np.concatenate(scores(scorer, *asked)) == pytest.approx(expected, abs=tolerance)


def test_ppmi_by_hand_in_either_order(registry):
    scorer = fitted(registry, "ppmi", [chain_story("rob flee"), chain_story("eat sleep")])
    # One pair in four, both ways round: PMI is log 4, and both discounts are a half.
    for first, second in (("rob", "flee"), ("flee", "rob")):
        row = scores(scorer, [Context((does(first),), CAST, 0)], [[does(second), does("eat")]])[0]
        assert row == pytest.approx([math.log(4) / 4, 0])


def test_with_no_focus_a_candidate_gets_the_mean_over_its_characters(registry):
    scorer = fitted(registry, "ppmi", [chain_story("rob flee"), chain_story("eat sleep")])
    offered = [does("flee"), does("flee", 1), does("flee", object=Argument("Ben", 1)), Event("rain")]
    assert scores(scorer, [Context((does("rob"),), CAST)], [offered])[0] == pytest.approx(
        np.array([1, 0, 0.5, 0]) * math.log(4) / 4
    )


def test_ppmi_counted_in_many_blocks(registry, corpus, asked, monkeypatch):
    monkeypatch.setattr(pairs, "_BLOCK", 50)
    plain = PlainPpmi(Training(corpus).sequences())
    check(fitted(registry, "ppmi", corpus), asked, lambda c, e: plain.score(c.tokens(), e.predicate_gr(0)))


@pytest.mark.parametrize("smoothing", ["laplace", "unigram"])
def test_bigram(registry, corpus, asked, smoothing):
    plain = PlainBigram(Training(corpus).sequences())
    scorer = fitted(registry, f"bigram:smoothing={smoothing}", corpus)
    check(scorer, asked, lambda c, e: plain.score(c.tokens(), e.predicate_gr(0), smoothing == "laplace"))


def test_a_log_probability_is_corrected_by_its_prior(registry):
    scorer = fitted(registry, "bigram:smoothing=laplace", [chain_story("rob flee"), chain_story("eat flee")])
    # Three words and the unknown one: P(flee | rob) = 2/5 and P(flee) = 3/8.
    assert associations(scorer, [Context((does("rob"),), CAST, 0)], [[does("flee")]])[0] == pytest.approx(
        [math.log(16 / 15)]
    )


@pytest.mark.parametrize("spec", ["word2vec", "word2vec-pred", "dist-vecs"])
def test_cosine_scorers(trained, asked, spec):
    scorer = trained[spec]

    def words(context, events):
        return [word for event in events for word in event_words(context, event)[: 4 if spec == "word2vec" else 1]]

    check(
        scorer, asked, lambda c, e: plain_cosine(scorer.vectors, scorer.index, words(c, c.chain()), words(c, [e])), 1e-5
    )


def test_the_word2vec_window_is_used(registry, corpus):
    narrow, wide = (fitted(registry, f"word2vec:window={window}", corpus).vectors for window in (1, 15))
    assert not np.allclose(narrow, wide)


def test_event_comp_is_the_mean_coherence(trained, asked):
    scorer = trained["event-comp"]
    weights = {name: tensor.numpy() for name, tensor in scorer.network.state_dict().items()}

    def oracle(context, event):
        (row,) = scorer.rows(context, [event])
        return (
            np.mean([plain_coherence(weights, before, row) for before in scorer.rows(context, context.chain())]) - 0.5
        )

    check(scorer, asked, oracle, 1e-5)


@pytest.mark.parametrize("header", ["3 2\n", ""], ids=["word2vec", "glove"])
def test_mikolov_on_a_vectors_file(registry, tmp_path, header):
    (tmp_path / "v.txt").write_text(f"{header}rob 1 0\nsteal 1 0\nbank 0 1\n")
    context, offered = Context((does("rob", object=Argument("bank")),), CAST, 0), [does("steal"), does("nap")]
    for name, expected in (("mikolov-verb", 1), ("mikolov-verb-arg", 0.5**0.5)):
        scorer = fitted(registry, f"{name}:vectors={tmp_path / 'v.txt'}", [chain_story("rob")])
        assert scores(scorer, [context], [offered])[0] == pytest.approx([expected, 0])
