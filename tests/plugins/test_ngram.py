import gzip
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import plain_kneser_ney

from storyplanner import Context, Event, StoryplannerError
from storyplanner.planner import scores, story_scores
from storyplanner.plugins.scorers.ngram import _open
from storyplanner.plugins.scorers.ngram.kneser_ney import arpa_lines, estimate, number_tokens

REFERENCE = Path(__file__).parent.parent / "fixtures" / "ngram"


def arpa(sequences, order, prune=(0,)):
    words, tokens = number_tokens(sequences)
    return "".join(arpa_lines(estimate(tokens, len(words), order, prune), words))


def entries(text):
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return {row[1]: (float(row[0]), float(row[2]) if len(row) > 2 else 0.0) for row in rows}


@pytest.mark.parametrize(
    ("text", "model", "order", "prune"),
    [
        ("tiny.txt", "tiny.3gram.arpa", 3, (0,)),
        ("corpus.txt", "corpus.5gram.arpa.gz", 5, (0,)),
        ("corpus.txt", "corpus.5gram-pruned.arpa.gz", 5, (0, 1)),
    ],
)
def test_it_matches_lmplz(text, model, order, prune):
    data = (REFERENCE / model).read_bytes()
    expected = entries((gzip.decompress(data) if model.endswith(".gz") else data).decode())
    found = entries(arpa(map(str.split, (REFERENCE / text).read_text().splitlines()), order, prune))
    assert found.keys() == expected.keys()
    assert np.array([found[gram] for gram in expected]) == pytest.approx(np.array(list(expected.values())), abs=1e-4)


def test_the_plain_oracle_matches_lmplz_too():
    expected = entries((REFERENCE / "tiny.3gram.arpa").read_text())
    plain = plain_kneser_ney(map(str.split, (REFERENCE / "tiny.txt").read_text().splitlines()), 3)
    assert all(
        math.log10(p) == pytest.approx(expected[" ".join(gram)][0], abs=1e-4) for gram, p in plain.items() if gram
    )


@given(
    sequences=st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=8), min_size=2, max_size=12),
    history=st.lists(st.sampled_from("abcdz"), max_size=4),
    order=st.integers(2, 5),
    prune=st.sampled_from([(0,), (0, 0, 1), (1,)]),
)
def test_probabilities_sum_to_one_through_kenlm(tmp_path_factory, sequences, history, order, prune):
    file = tmp_path_factory.mktemp("lm") / "model.arpa"
    file.write_text(arpa([*sequences, *sequences[:1]], order, prune))
    model = _open(file)
    words = [word for word in "abcd" if word in model] + ["unseen", "</s>"]
    last = [list(model.full_scores(" ".join([*history, word]), eos=False))[-1][0] for word in words]
    assert sum(10**score for score in last) == pytest.approx(1, abs=1e-3)


def test_a_users_own_model(registry):
    scorer = registry.scorer(f"kenlm:encoding=verb,file={REFERENCE / 'tiny.3gram.arpa'}")
    assert scores(scorer, [Context()], [[Event("wake")]])[0] == pytest.approx([-0.23408322 * math.log(10)])
    right, wrong = story_scores(
        scorer, [Context(tuple(map(Event, s.split()))) for s in ("wake eat leave", "leave eat wake")]
    )
    assert right > wrong


def test_a_file_that_is_no_model(registry):
    with pytest.raises(StoryplannerError, match="KenLM can't read"):
        scores(registry.scorer(f"kenlm:file={REFERENCE / 'tiny.txt'}"), [Context()], [[Event("wake")]])
