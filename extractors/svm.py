"""The parser-free extractor of Manshadi, Swanson and Gordon (2008), "Predicate-Argument Extraction".

Four linear SVMs read windows of part-of-speech tags, in which only verbs are also seen as words. One picks the main
verb, one a patient that is a verb (a clause), one any other patient, and one chooses between those two. The paper
trains on the Penn Treebank and PropBank; `learn.svm` trains on our parser's labels of the training stories.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from storyplanner.extractors.sentences import could_be_patient, table_row
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.planner import Argument, Event, Story

Features = list[str]
Weights = dict[str, float]

CLASSIFIERS = ("verb", "clause", "phrase", "choice")
_WINDOW = 4
_LONGEST_PATH = 8


def _window(sentence: Sequence[Token], token: Token, label: str) -> Features:
    at = token.i - sentence[0].i
    features = [f"{label}^{min(at, 8)}"]
    for shift in range(-_WINDOW, _WINDOW + 1):
        if 0 <= at + shift < len(sentence):
            near = sentence[at + shift]
            features.append(f"{label}{shift} {near.tag}")
            if near.is_verb:
                features.append(f"{label}{shift} {near.lower}")
    tags = [near.tag for near in sentence[max(at - 2, 0) : at + 3]]
    return [*features, f"{label}< {' '.join(tags[:3])}", f"{label}> {' '.join(tags[-3:])}"]


def verb_features(sentence: Sequence[Token], verb: Token) -> Features:
    """A departure from the paper: it also counts the finite verbs, commas and clause openers before the verb."""
    before = [token.tag for token in sentence[: verb.i - sentence[0].i]]
    finite = min(sum(tag in ("VBZ", "VBD", "VBP", "MD") for tag in before), 3)
    opener = sentence[0].tag if sentence[0].tag in ("IN", "WRB", "VBG", "VBN", "``") else ""
    return [*_window(sentence, verb, "v"), f"before {finite} {opener} {',' in before} {verb.tag}"]


def patient_features(sentence: Sequence[Token], verb: Token, word: Token) -> Features:
    low, high = sorted((verb.i - sentence[0].i, word.i - sentence[0].i))
    side = "after" if word.i > verb.i else "before"
    path = " ".join(token.tag for token in sentence[low + 1 : high]) if high - low <= _LONGEST_PATH else "far"
    return [*_window(sentence, word, "w"), side, f"{side} {path}", f"{side} {verb.lemma}", f"{side} {verb.tag}"]


def patient_options(sentence: Sequence[Token], verb: Token, clausal: bool) -> list[Token]:
    near = (token for token in sentence if token is not verb and abs(token.i - verb.i) < 40)
    return [token for token in near if could_be_patient(token) and token.is_verb == clausal]


@cache
def _weights() -> dict[str, Weights]:
    with (files(__package__) / "data" / "svm.npz").open("rb") as stream, np.load(stream) as arrays:
        return {
            name: dict(
                zip(arrays[f"{name}_features"].tobytes().decode().split("\n"), arrays[name].tolist(), strict=True)
            )
            for name in CLASSIFIERS
        }


def _margin(classifier: str, features: Features) -> float:
    weights = _weights()[classifier]
    return weights["bias"] + sum([weights.get(feature, 0.0) for feature in features])


def _patient(sentence: Sequence[Token], verb: Token) -> Token | None:
    clausal = _margin("choice", verb_features(sentence, verb)) > 0 and bool(patient_options(sentence, verb, True))
    classifier = "clause" if clausal else "phrase"
    options = patient_options(sentence, verb, clausal)
    return max(options, key=lambda word: _margin(classifier, patient_features(sentence, verb, word)), default=None)


def read_story(parse: Parse) -> Story:
    """Return a story with one event for each sentence that has a verb: its main verb, with the patient as object."""
    events, rows = [], []
    for index, sentence in enumerate(parse.sentences):
        margins = {token: _margin("verb", verb_features(sentence, token)) for token in sentence if token.is_verb}
        verb = max(margins, key=margins.__getitem__, default=None)
        target = _patient(sentence, verb) if verb else None
        rows.append(table_row(parse, sentence, verb, target))
        if verb is not None:
            patient = Argument(target.lemma, surface=target.lower) if target else None
            events.append(Event(verb.lemma, object=patient, surface=verb.lower, sentence=index))
    return Story("", events=tuple(events), sentences=tuple(rows))
