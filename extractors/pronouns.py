"""Chooses the antecedent of "he", "she" and "they" with a linear model over the entities mentioned lately.

The weights in data/pronouns.json were fitted on LitBank's training excerpts by `learn.pronouns`.
"""

import json
import math
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice

from storyplanner.extractors.entities import Entity
from storyplanner.extractors.lexicon import NOUNS, noun_traits
from storyplanner.extractors.mentions import Name, governor
from storyplanner.extractors.syntax import subjects
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR
from storyplanner.planner import Gender

THIRD_PERSON: dict[str, Gender | None] = {  # None is plural
    **dict.fromkeys(("he", "him", "his", "himself"), "male"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "female"),
    **dict.fromkeys(("they", "them", "their", "theirs", "themselves"), None),
}
Features = list[str]

DECAY = 0.7  # of salience, with each sentence
_LOOK_BACK = 60
_CANDIDATES = 8
_PARTS = {"nsubj": "subj", "nsubjpass": "subj", "dobj": "obj", "dative": "obj", "poss": "poss", "pobj": "obl"}


def part(token: Token) -> str:
    return _PARTS.get(token.dep, "other")


def gender_hint(parse: Parse, name: Name, names: dict[int, Name]) -> Gender | None:
    """Read "her sister Kay", or a subject's next pronoun if no one else comes between."""
    head = name.head
    if head.dep == "appos" and (traits := noun_traits(head.head.lemma)) and traits.gender != "unknown":
        return traits.gender
    if head.dep not in ("nsubj", "nsubjpass") or head.child("conj"):
        return None
    for token in parse.tokens[head.i + 1 : head.i + 25]:
        if token.lower in THIRD_PERSON:
            return THIRD_PERSON[token.lower] if token.dep not in ("dobj", "pobj", "dative") else None
        if token.i in names or token.quote != head.quote or (token.is_noun and noun_traits(token.lemma)):
            break
    return None


def coarguments(pronoun: Token) -> list[Token]:
    """Return the subject of an object pronoun's verb, whom it can't mean: not Tom, in "Tom talks to him"."""
    if pronoun.lower.endswith(("self", "selves")) or pronoun.dep not in ("dobj", "dative", "pobj"):
        return []
    verb = pronoun.head
    if pronoun.dep == "pobj":
        verb = verb.head.head if verb.head.dep in ("acomp", "dobj", "advmod", "prt") else verb.head
        carried = pronoun.head.lower == "with" and verb.child("dobj") is not None  # "took it with him"
        if carried or pronoun.head.lower in GRAMMAR["beside"]:
            return []
        verb = verb.head.head if verb.dep == "pobj" else verb
    return subjects(verb).tokens if verb.is_verb else []


def candidates(pronoun: Token, recent: Iterable[Entity]) -> list[Entity]:
    """Return the latest entities that agree with a pronoun."""
    gender = THIRD_PERSON[pronoun.lower]
    fitting = (
        entity
        for entity in islice(recent, _LOOK_BACK)
        if (
            (entity.plural or entity.collective) and (entity.animate or pronoun.sentence - entity.last.sentence < 3)
            if gender is None
            else entity.animate and not entity.plural and not entity.collective and entity.allows(gender)
        )
    )
    return list(islice(fitting, _CANDIDATES))


def _bucket(value: float) -> int:
    return int(math.log2(value + 1))


def features(pronoun: Token, options: Sequence[Entity], known: dict[int, Entity]) -> list[Features]:
    """Return the features of each option, and last those of "someone new"."""
    number = "they" if THIRD_PERSON[pronoun.lower] is None else "one"
    case = "self" if pronoun.lower.endswith(("self", "selves")) else part(pronoun)
    verb = governor(pronoun)
    doers = [known.get(token.i) for token in subjects(verb).tokens] if verb else []
    above = governor(verb) if verb else None
    outer = [known.get(token.i) for token in subjects(above).tokens] if above else []
    told = known.get(listener.i) if above and (listener := above.child("dobj")) else None
    latest_subject = max((option.last_subject.i for option in options if option.last_subject), default=None)
    saliences = [option.salience * DECAY ** (pronoun.sentence - option.last.sentence) for option in options]
    sign = {"female": 1, "male": -1, None: 0}[THIRD_PERSON[pronoun.lower]]
    quoted = pronoun.quote is not None
    rows = []
    for rank, (option, salience) in enumerate(zip(options, saliences, strict=True)):
        last, subject = option.last, option.last_subject
        distance = min(_bucket(pronoun.sentence - last.sentence), 4)
        form = "pronoun" if last.tag[:3] == "PRP" else "name" if last.tag == "NNP" else "noun"
        sort = "named" if option.names else "pair" if option.members else "group" if option.collective else option.kind
        row = [
            f"{number} rank {min(rank, 4)}",
            f"{number} sentences {distance}",
            f"tokens {_bucket(abs(pronoun.i - last.i))}",
            f"{case} after {part(last)} {min(distance, 2)}",
            f"{number} {form} {min(distance, 2)}",
            f"{number} {sort} {option.stated != 'unknown'}",
            f"leaning {0 if option.stated != 'unknown' else max(-2, min(2, option.leaning * sign))}",
            f"{number} count {min(_bucket(len(option.heads)), 5)}",
            f"salience {min(_bucket(salience * 4), 5)}",
            f"quoted {quoted} {last.quote is not None} {last.quote == pronoun.quote}",
        ]
        if salience == max(saliences):
            row.append(f"{case} most salient")
        if subject is not None:
            row.append(f"{case} subject {min(pronoun.sentence - subject.sentence, 3)} {subject.i == latest_subject}")
            if subject.head.dep == "ROOT" and pronoun.sentence - subject.sentence < 2:
                row.append(f"main subject {pronoun.sentence - subject.sentence}")
        if option in doers:
            row.append(f"{case} own subject")
        elif option in outer:
            row.append(f"{case} outer subject")
        if option is told:
            row.append(f"{case} outer object")
        if verb is not None and last.head is verb and option not in doers:
            row.append(f"{case} same verb")
        if last.dep == "pobj" and last.head.head.is_noun:
            row.append("inside a noun phrase")
        if last.sentence == pronoun.sentence and last.tag[:3] == "PRP":
            row.append(f"{number} same sentence {case} {part(last)}")
        if option.nouns and not option.names and len(option.heads) == 1:
            row.append(f"{number} single {part(last)} {min(distance, 2)}")
        if last.dep == "conj" or last.child("conj"):
            row.append(f"{number} conjunct")
        rows.append(row)
    return [*rows, [f"{number} new", f"{case} new", f"{number} new quoted {quoted}"]]


def _sort(entity: Entity) -> str:
    return "named" if entity.names else "vague" if entity.noun in NOUNS["vague"] else "noun" if entity.noun else "bare"


def noun_features(
    head: Token, noun: str, gender: Gender, options: Sequence[Entity], owner: Entity | None
) -> list[Features]:
    """As `features`, for a definite noun phrase whose head is new, or for a new name, whose `noun` is empty."""
    form = "name" if not noun else "owned" if owner else "vague" if noun in NOUNS["vague"] else "noun"
    extra = bool(head.child("relcl", "prep", "acl"))
    saliences = [option.salience * DECAY ** (head.sentence - option.last.sentence) for option in options]
    rows = []
    for rank, (option, salience) in enumerate(zip(options, saliences, strict=True)):
        last = option.last
        sort = _sort(option)
        rows.append(
            [
                f"{form} to {sort}",
                f"{form} to {sort} {gender == option.gender != 'unknown'}",
                f"{form} rank {min(rank, 3)}",
                f"{form} count {min(_bucket(len(option.heads)), 4)}",
                f"nominal sentences {min(_bucket(head.sentence - last.sentence), 3)}",
                f"nominal salience {min(_bucket(salience * 4), 5)}",
                f"nominal quoted {head.quote is not None} {last.quote is not None}",
                f"nominal same verb {governor(last) is governor(head)}",
            ]
        )
    return [*rows, [f"{form} new", f"{form} new {extra}", f"{form} new {part(head)}", f"new {noun} {form}"]]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / "data" / "pronouns.json").read_bytes())
    return weights


def best(rows: Sequence[Features], weights: dict[str, float] | None = None) -> int:
    """Return the index of the row that the model prefers."""
    weight = (_weights() if weights is None else weights).get
    totals = [sum([weight(feature, 0.0) for feature in row]) for row in rows]
    return totals.index(max(totals))
