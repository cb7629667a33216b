"""Checks the outlines in stories/outlines. Each check is also shown to catch the fault that it is for."""

import re
from collections import Counter

import pytest
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from storyplanner.plugins.proposers.precedents.outlines import Outline, read_outlines
from storyplanner.stories import OUTLINES

ALIKE = 0.5  # the cosine of two outlines' words and pairs of words, above which one retells the other
WORN = 0.01  # the share of outlines that may have one turn
TURNS = {
    "it was a test": r"\b(was|been) (only |all |just )?a test\b",
    "it was a dream": r"\b(was|been) (only |all |just )?a dream\b",
    "everyone knew": r"\b(known|knew)\b.*\b(all along|from the (start|first)|the whole time)",
    "a lost relative": r"\b(long-lost|was (really |in fact )?Kim's (real|own|lost) (father|mother|son|daughter|sister|brother))",
    "both had done the same": r"\b(had (secretly )?(been doing|done) (exactly )?the same)",
    "only lonely": r"\b(only|just|merely|simply) (been )?lonely\b",
    "a fashion": r"\bbecame (a|the) (fashion|craze|tradition|hit|sensation)\b",
    "a lesson": r"\blearned (a|the|Kim's) lesson\b",
}


@pytest.fixture(scope="module")
def library():
    return [
        each for file in sorted(OUTLINES.glob("*.txt")) for each in read_outlines(file.name, file.read_text("utf-8"))
    ]


def near_duplicates(outlines):
    texts = [" ".join(outline.steps) for outline in outlines]
    words = TfidfVectorizer(
        ngram_range=(1, 2), stop_words=[*ENGLISH_STOP_WORDS, "kim", "lee"], sublinear_tf=True
    ).fit_transform(texts)
    pairs = []
    for start in range(0, len(texts), 1000):
        alike = sparse.coo_array(words[start : start + 1000] @ words.T > ALIKE)
        pairs += [
            (outlines[start + a].id, outlines[b].id) for a, b in zip(alike.row, alike.col, strict=True) if start + a < b
        ]
    return pairs


def overused_turns(outlines):
    """The known worn turns, and any four words in a row of which two say something, in the second half of too many."""
    counts = Counter()
    for outline in outlines:
        ending = " ".join(outline.steps[len(outline.steps) // 2 :])
        counts.update(name for name, pattern in TURNS.items() if re.search(pattern, ending))
        words = re.findall(r"[\w']+", ending.lower())
        runs = {tuple(words[start : start + 4]) for start in range(len(words) - 3)}
        plain = ENGLISH_STOP_WORDS | {"kim", "kim's", "lee", "lee's"}
        counts.update(" ".join(run) for run in runs if len(set(run) - plain) >= 2)
    return {turn: count for turn, count in counts.items() if count > max(WORN * len(outlines), 2)}


def unintroduced(outline):
    """What the steps use that some opening hasn't supplied, and that no step has brought in."""
    steps, first = " ".join(outline.steps), outline.openings[0]
    found = [
        name for name in ("Lee", "Sam") if re.search(rf"\b{name}\b", steps) and name not in " ".join(outline.openings)
    ]
    found += ["a phrase"] if "{" in steps and not all("{" in opening for opening in outline.openings) else []
    for part in {part for opening in outline.openings[1:] for part in re.findall(r">([a-z][^\]]*)\]", opening)}:
        noun = part.split()[-1]
        if noun[:-1].lower() not in first.lower() and re.search(
            rf"\bthe {noun}\b", steps.partition(f" {noun}")[0] + f" {noun}", re.I
        ):
            found.append(part)
    pronoun = re.search(r"\b(?:he|she|him|her|his|hers)\b", steps, re.IGNORECASE)
    is_early = pronoun and not re.search(r"\b(?:an?|the|Kim's) [a-z]", steps[: pronoun.start()], re.IGNORECASE)
    return found + ([pronoun[0]] if is_early else [])  # with no noun before it, it can only be Kim's or Lee's


def test_the_library_is_large_and_in_shape(library):
    assert len(library) >= 12_000
    assert [each.id for each in library if len(each.steps) < 7 or each.keys[-1] != len(each.steps) - 1] == []


def test_no_outline_retells_another(library):
    copy = library[7].replace(id="copy", steps=(*library[7].steps[:-1], "Kim went home."))
    assert near_duplicates([*library, copy]) == [(library[7].id, "copy")]


def test_no_turn_is_overused(library):
    assert overused_turns(library) == {}
    assert "it was a dream" in overused_turns([Outline("", "", ("Kim flew.",), ("It was all a dream.",))] * 3)


def test_nothing_is_used_before_it_is_introduced(library):
    assert {each.id: found for each in library if (found := unintroduced(each))} == {}
    faulty = Outline("", "", ("Kim gave a party.", "Kim baked a [pie>cake]."), ("Lee dropped the cake.",))
    assert unintroduced(faulty) == ["Lee", "cake"]
    assert unintroduced(Outline("", "", ("Kim ran.",), ("She fell.",))) == ["She"]


@pytest.mark.parametrize(("pack", "genre"), [("films", None), ("tales", "tale")])
def test_the_starter_packs_hold_the_library_as_it_is(library, pack, genre, planner):
    """After a change to the outlines, run `make library`."""
    from storyplanner import open_pack

    stored = open_pack(pack, planner.pack.registry).proposer("precedents", planner.reader).library.tags
    assert [(tags.id, tags.length) for tags in stored] == [
        (o.id, len(o.steps)) for o in library if genre in (None, o.genre)
    ]
