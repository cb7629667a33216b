"""Trains the parser-free extractor's four classifiers on the parser's main verbs and patients."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from storyplanner.extractors import svm
from storyplanner.extractors.sentences import main_verb, patient
from storyplanner.extractors.tokens import Parse

_RAREST = 3  # the paper's threshold for tag sequences, used here for every feature
_SMALLEST_WEIGHT = 0.02


def learn_svm(parses: Iterable[Parse], file: Path) -> None:
    examples: dict[str, list[tuple[svm.Features, bool]]] = {name: [] for name in svm.CLASSIFIERS}
    for sentence in (sentence for parse in parses for sentence in parse.sentences):
        if (verb := main_verb(sentence)) is None:
            continue
        examples["verb"] += [(svm.verb_features(sentence, t), t is verb) for t in sentence if t.is_verb]
        if (target := patient(verb)) is not None:
            examples["choice"].append((svm.verb_features(sentence, verb), target.is_verb))
            examples["clause" if target.is_verb else "phrase"] += [
                (svm.patient_features(sentence, verb, word), word is target)
                for word in svm.patient_options(sentence, verb, target.is_verb)
            ]
    arrays: dict[str, Any] = {}
    for name, rows in examples.items():
        vectorizer = CountVectorizer(analyzer=list, min_df=_RAREST, binary=True, dtype=np.float64)
        matrix = vectorizer.fit_transform(features for features, _ in rows)
        model = LinearSVC(C=0.1, random_state=0).fit(matrix, [label for _, label in rows])
        weights = dict(zip(vectorizer.get_feature_names_out(), model.coef_[0], strict=True))
        weights = {feature: weight for feature, weight in weights.items() if abs(weight) >= _SMALLEST_WEIGHT}
        weights["bias"] = model.intercept_[0]
        arrays[name] = np.array(list(weights.values()), dtype=np.float16)
        arrays[f"{name}_features"] = np.frombuffer("\n".join(weights).encode(), dtype=np.uint8)
    np.savez_compressed(file, **arrays)
