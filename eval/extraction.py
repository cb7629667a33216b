"""Measures an extractor against gold files: chain F1 on LitBank, main verbs and patients on PropBank."""

import gzip
import json
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyplanner.eval.report import Report, Result
from storyplanner.eval.statistics import bootstrap, ratio
from storyplanner.extractors.extractor import Document, Extractor
from storyplanner.planner import Story, StoryplannerError, checksum, short_hash


class GoldSentence(NamedTuple):
    document: str
    text: str
    verb: int | None  # character offsets
    copular: bool
    patient: int | None


def b_cubed_sums(gold: Sequence[Hashable], found: Sequence[Hashable]) -> tuple[float, float, int]:
    """Return the sums of each mention's precision and recall, and the number of mentions."""
    both, golds, founds = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    precision = sum(count * count / founds[cluster] for (_, cluster), count in both.items())
    recall = sum(count * count / golds[entity] for (entity, _), count in both.items())
    return precision, recall, len(gold)


def chain_sums(story: Story, mentions: Sequence[dict[str, Any]]) -> tuple[float, float, int]:
    """A scored gold mention belongs to the cast member with the shortest mention over its head, or stands alone."""
    spans = sorted(
        ((m.end - m.start, m.start, member.id) for member in story.cast for m in member.mentions), reverse=True
    )
    owner = {offset: entity for length, start, entity in spans for offset in range(start, start + length)}
    scored = [mention for mention in mentions if mention["scored"]]
    found = [owner.get(mention["head"], -1 - index) for index, mention in enumerate(scored)]
    return b_cubed_sums([mention["entity"] for mention in scored], found)


def chain_f1(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return B-cubed F1 from totals of `chain_sums`, which are in the last axis."""
    precision, recall, count = np.moveaxis(sums, -1, 0)
    return np.asarray(2 * precision * recall / (precision + recall) / count)


def read_propbank(text: str) -> Iterator[GoldSentence]:
    """Read CoNLL-U followed by a roleset column and a role column for each predicate."""
    document = ""
    for block in text.replace("\r\n", "\n").split("\n\n"):
        notes = dict(line[2:].split(" = ", 1) for line in block.splitlines() if line[:2] == "# " and " = " in line)
        document = notes.get("newdoc id", document)
        rows = [line.split("\t") for line in block.splitlines() if line.partition("\t")[0].isdigit()]
        if not rows:
            continue
        sentence, offsets, cursor = notes["text"], [], 0
        for row in rows:
            cursor = max(sentence.find(row[1], cursor), cursor)
            offsets.append(cursor)
            cursor += len(row[1])
        root = next(index for index, row in enumerate(rows) if row[6] == "0")
        copula = next((i for i, row in enumerate(rows) if row[7] == "cop" and row[6] == rows[root][0]), None)
        verb = root if copula is None else copula
        predicates = [index for index, row in enumerate(rows) if len(row) > 10 and row[10] not in ("_", "")]
        roles = [row[11 + predicates.index(verb)] for row in rows] if verb in predicates else []
        patient = offsets[roles.index("ARG1")] if "ARG1" in roles else None
        is_verb = rows[verb][4].startswith("VB")
        yield GoldSentence(document, sentence, offsets[verb] if is_verb else None, rows[verb][2] == "be", patient)


def _verb_sums(extractor: Extractor, text: str) -> dict[str, NDArray[np.float64]]:
    gold = [sentence for sentence in read_propbank(text) if sentence.verb is not None]
    sums = {name: {s.document: np.zeros(2) for s in gold} for name in ("main verb", "patient")}
    for sentence, story in zip(gold, extractor.extract(Document("", s.text) for s in gold), strict=True):
        row = next((row for row in story.sentences if row.verb is not None), None)
        right = row is not None and row.verb is not None and row.verb.start == sentence.verb
        sums["main verb"][sentence.document] += (right, 1)
        if right and row is not None and not sentence.copular and sentence.patient is not None:
            sums["patient"][sentence.document] += (row.patient is not None and row.patient.start == sentence.patient, 1)
    return {name: np.array(list(documents.values())) for name, documents in sums.items()}


def gold_sums(extractor: Extractor, file: Path) -> dict[str, NDArray[np.float64]]:
    """Return, for each measure that a gold file supports, an array of sums with a row for each document."""
    try:
        data = file.read_bytes()
        text = (gzip.decompress(data) if file.suffix == ".gz" else data).decode("utf-8-sig")
        if ".conllu" in file.suffixes:
            return _verb_sums(extractor, text)
        rows = [json.loads(line) for line in text.split("\n") if line.strip()]
        stories = extractor.extract(Document(row["id"], row["text"]) for row in rows if row["mentions"] is not None)
        return {"chain F1": np.array([chain_sums(s, row["mentions"]) for s, row in zip(stories, rows, strict=True)])}
    except (ValueError, LookupError, TypeError, StopIteration, EOFError) as error:
        raise StoryplannerError(
            f"{file} is not a gold file ({type(error).__name__}: {error}). Give JSON Lines with id, text and mentions, "
            "or a .conllu file with PropBank columns."
        ) from error


def extraction_report(extractor: Extractor, files: Sequence[Path]) -> Report:
    """Return each measure that the gold files support."""
    results, count = [], 0
    for file in files:
        for name, sums in gold_sums(extractor, file).items():
            if not sums.size or not sums[:, -1].sum():
                raise StoryplannerError(f"{file} holds nothing to measure {name} on.")
            figure = bootstrap(sums, chain_f1 if name == "chain F1" else ratio, 100)
            results.append(Result(name, *figure, extra={"cases": int(sums[:, -1].sum())}))
            count += int(sums[:, -1].sum())
    signature = f"extraction|{extractor.describe()}|data:{short_hash([checksum(file) for file in files])}"
    return Report("extraction", signature, count, results, "score")
