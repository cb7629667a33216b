import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from oracles import PlainBigram, PlainPpmi, plain_coherence, plain_kneser_ney
from threadpoolctl import threadpool_limits

import storyplanner
from storyplanner import Reading, Registry, Training
from storyplanner.planner import locate_pipeline, scores
from storyplanner.plugins.scorers.ngram.kneser_ney import arpa_lines, estimate, number_tokens
from storyplanner.plugins.scorers.pairs import PairCounts

CAUSAL_LM = Path(__file__).parents[2] / "examples" / "causal-lm" / "storyplanner_causal_lm.py"
SCORERS = ["blend", "sequence", "event-comp", "word2vec", "kenlm", "bigram", "ppmi"]


@pytest.fixture(autouse=True)
def one_core():
    import torch

    torch.set_num_threads(1)
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="module")
def chains(stories):
    return list(Training(stories(2500)).sequences())


@pytest.fixture(scope="module")
def asked(stories, films):
    questions = storyplanner.questions("mcnc", stories(2500), films, count=2000).questions
    return [q.context for q in questions], [[event for (event,) in q.choices] for q in questions]


@pytest.mark.parametrize("count", [20, 250])
def test_extraction(beside, story_file, tmp_path_factory, registry, count):
    texts = [json.loads(line)["text"] for line in story_file(count).read_text().splitlines()]
    stock = spacy.load(locate_pipeline("en_core_web_sm"))

    def ours():
        storyplanner.extract(story_file(count), tmp_path_factory.mktemp("corpus"), Reading(jobs=1), plugins=registry)

    beside(ours, lambda: list(stock.pipe(texts)), "stock nlp.pipe", rounds=2)


@pytest.mark.parametrize(("plain", "adjacent"), [(PlainPpmi, False), (PlainBigram, True)], ids=["ppmi", "bigram"])
def test_counting(beside, chains, plain, adjacent):
    beside(lambda: PairCounts.count(chains, adjacent), lambda: plain(chains), "plain loops")


def test_kneser_ney(beside, chains):
    def ours():
        words, tokens = number_tokens(chains)
        return list(arpa_lines(estimate(tokens, len(words), 5, (1,)), words))

    beside(ours, lambda: plain_kneser_ney(chains, 5), "plain loops")


@pytest.mark.parametrize(("spec", "plain"), [("ppmi", PlainPpmi), ("bigram", PlainBigram)], ids=["ppmi", "bigram"])
def test_count_scoring(beside, registry, stories, chains, asked, spec, plain):
    scorer, oracle = registry.scorer(spec), plain(chains)
    scorer.fit(Training(stories(2500)))

    def loops():
        return [oracle.score(c.tokens(), e.predicate_gr(0)) for c, events in zip(*asked, strict=True) for e in events]

    beside(lambda: scores(scorer, *asked), loops, "plain loops")


def test_event_comp_scoring(beside, films, asked):
    scorer = films["event-comp"]
    weights = {name: tensor.numpy() for name, tensor in scorer.network.state_dict().items()}

    def loops():
        for context, events in zip(asked[0][:100], asked[1], strict=False):
            before = scorer.rows(context, context.events)
            [
                np.mean([plain_coherence(weights, first, row) for first in before])
                for row in scorer.rows(context, events)
            ]

    beside(lambda: scores(scorer, *asked), loops, "plain loops", scale=len(asked[0]) / 100)


@pytest.mark.parametrize("spec", SCORERS)
def test_mcnc(beside, films, asked, spec):
    scorer, gpt2 = films[spec].for_task("mcnc/strict"), Registry([CAUSAL_LM]).scorer("causal-lm")
    peer = (lambda: scores(gpt2, asked[0][:10], asked[1][:10])) if spec in ("blend", "sequence") else None
    beside(lambda: scores(scorer, *asked), peer, "GPT-2 small", rounds=2, scale=len(asked[0]) / 10)


@pytest.mark.parametrize(
    "spec", ["ppmi", "bigram", "kenlm", "dist-vecs", "word2vec", "event-comp", "sequence:epochs=1"]
)
@pytest.mark.parametrize("count", [250, 2500])
def test_fit(beside, registry, films, stories, spec, count):
    scorer = registry.scorer(spec)
    scorer.others, corpus = films, stories(count)
    beside(lambda: scorer.fit(Training(corpus)), rounds=1)
