"""Finds who is dead already when a text first mentions them."""

from collections.abc import Mapping, Sequence

from storyplanner.extractors.mentions import governor
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR
from storyplanner.planner import Member


def _is_dead(head: Token) -> bool:
    phrase = [head, *(child for child in head.children if child.dep in ("appos", "nmod", "compound"))]
    for word in (child for noun in phrase for child in noun.children if child.dep == "amod"):
        owned = any(noun.child("poss") for noun in phrase) or any(c.lower == "the" for c in head.children)
        if word.lower in GRAMMAR["dead"] or (word.lower == "late" and owned):  # but not "a late guest"
            return True
    first = head.first_conjunct()
    if first.dep in ("dobj", "nsubjpass"):
        alive = any(child.lower == "alive" for child in (*first.head.children, *first.children))
        done = not first.head.child("neg") and first.head.tag != "VB"
        return first.head.lemma in GRAMMAR["done_to_the_dead"] and done and not alive
    owned_noun = first.head if first.dep == "poss" else first.head.head if first.head.lower == "of" else None
    if owned_noun is None or owned_noun.lemma not in GRAMMAR["of_the_dead"]:
        return False
    verb = governor(owned_noun)
    return verb is None or verb.lemma not in GRAMMAR["before_a_death"]


def with_deaths(parse: Parse, entities: Mapping[int, int], cast: Sequence[Member]) -> tuple[Member, ...]:
    """Return a cast with `dead` filled in. `entities` maps the head of each mention to a cast id."""
    first = {entities[index]: parse.tokens[index] for index in sorted(entities, reverse=True)}
    dead = {id for id, head in first.items() if cast[id].animate and _is_dead(head)}
    return tuple(member.replace(dead=True) if member.id in dead else member for member in cast)
