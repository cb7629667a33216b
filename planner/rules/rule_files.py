"""Reads rules files. `data/rules.toml` explains the format."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from storyplanner.planner.errors import StoryplannerError, unknown
from storyplanner.planner.language.inflection import WORDS, base_form
from storyplanner.planner.story.state import Term

Parts = dict[str, Term]  # who and what an event's terms stand for
Listed = str | list[str]

_TERMS = ("S", "O", "A", "P", "T", "W", "*")
_GIVEN_FACTS = "person animal place thing hidden female male neuter unknown group knows child dead"


class RulesText(NamedTuple):
    """The content of a rules file, and what to call it in messages."""

    text: str
    name: str


class Fact(NamedTuple):
    """A fact about an event's parts, such as ("married", ("A", "P"))."""

    name: str
    terms: tuple[str, ...]

    def bind(self, parts: Parts) -> tuple[Term, ...] | None:
        """Return the terms for an event, or None if it lacks one of them."""
        try:
            return tuple([parts[term] for term in self.terms])
        except KeyError:
            return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    name: str
    verbs: frozenset[str]  # for a role, its nouns
    unless: frozenset[str]
    parts: tuple[str, ...]
    when: tuple[Fact, ...]
    needs: tuple[tuple[Fact, ...], ...]  # one of each
    forbids: tuple[Fact, ...]
    adds: tuple[Fact, ...]
    removes: tuple[Fact, ...]
    reason: str
    binding: bool  # it holds even against the writer's goal, and against a step that a proposer wrote out

    def conditions(self) -> list[Fact]:
        return [*self.when, *self.forbids, *(fact for need in self.needs for fact in need)]


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    verbs: Listed = ""
    unless: Listed = ""
    parts: Listed = ""
    when: Listed = []
    needs: Listed = []
    forbids: Listed = []
    adds: Listed = []
    removes: Listed = []
    reason: str = ""


class _RoleEntry(msgspec.Struct, forbid_unknown_fields=True):
    nouns: Listed
    adds: Listed = []
    forbids: Listed = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    mutual: Listed = ""
    binding: Listed | None = None
    synonyms: list[str] = []
    rules: dict[str, _Entry] = {}
    roles: dict[str, _RoleEntry] = {}


class RuleFiles:
    """Several files as one. In a later file, a rule replaces an earlier one of the same name."""

    def __init__(self) -> None:
        self.rules: dict[str, Rule] = {}
        self.roles: dict[str, Rule] = {}
        self.mutual: set[str] = set()
        self.synonyms: dict[str, str] = {}
        self._facts = set(_GIVEN_FACTS.split())

    def add(self, source: RulesText) -> None:
        """Read one more file. Raises `StoryplannerError` if it is faulty, or if any of it could have no effect."""
        try:
            self._add(msgspec.convert(tomllib.loads(source.text), _File))
        except (ValueError, msgspec.ValidationError, StoryplannerError, RecursionError) as error:
            raise StoryplannerError(f"The rules file {source.name} can't be read: {str(error).rstrip('.')}.") from error

    def _add(self, file: _File) -> None:
        binding = list(file.rules) if file.binding is None else _names(file.binding)
        _check_names("rule", binding, file.rules)
        _check_names("rule to turn off called", [n for n, entry in file.rules.items() if not entry.verbs], self.rules)
        rules = {name: _rule(name, entry, name in binding) for name, entry in file.rules.items()}
        roles = {n: _rule(n, _Entry(e.nouns, adds=e.adds, forbids=e.forbids), True) for n, e in file.roles.items()}
        own = [*rules.values(), *roles.values()]
        self._facts.update(fact.name for rule in own for fact in rule.adds)
        _check_names("rule adds the fact", [fact.name for rule in own for fact in rule.conditions()], self._facts)
        self.rules |= rules
        self.roles |= roles
        self.mutual.update(_names(file.mutual))
        self.synonyms |= {word: min(group) for group in map(_keys, file.synonyms) for word in group}


def _check_names(what: str, names: list[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(what, name, known, "Known")


def _names(listed: Listed) -> list[str]:
    return re.findall(r"[^\s,;]+", listed if isinstance(listed, str) else " ".join(listed))


def _keys(listed: Listed) -> frozenset[str]:
    """Return verbs as `keys_of` spells them, whatever their case or form: "Gives up, arrest" has "give+up"."""
    keys: list[str] = []
    for word in map(str.lower, _names(listed)):
        if keys and word in WORDS["particles"]:
            keys[-1] += f"+{word}"
        else:
            keys.append(re.sub(r"^[a-z]+", lambda verb: base_form(verb[0]), word).replace("_", "+"))
    return frozenset(keys)


def _fact(text: str) -> Fact:
    name, *terms = text.split() or [""]
    if not terms or not {term.upper() for term in terms} <= set(_TERMS):
        raise ValueError(f"{text!r} should be a fact's name followed by some of {' '.join(_TERMS)}")
    return Fact(name.lower(), tuple(map(str.upper, terms)))


def _each(listed: Listed) -> list[str]:
    return listed.split(",") if isinstance(listed, str) else listed


def _facts(listed: Listed) -> tuple[Fact, ...]:
    return tuple(map(_fact, _each(listed)))


def _rule(name: str, entry: _Entry, binding: bool) -> Rule:
    parts = tuple(map(str.upper, _names(entry.parts)))
    _check_names("part", [part.removeprefix("!") for part in parts], _TERMS)
    has_effect = any((entry.needs, entry.forbids, entry.adds, entry.removes))
    if has_effect != bool(entry.verbs):
        raise ValueError(f"{name!r} needs both verbs and one of needs, forbids, adds and removes, or else nothing")
    return Rule(
        name=name,
        verbs=_keys(entry.verbs),
        unless=_keys(entry.unless),
        parts=parts,
        when=_facts(entry.when),
        needs=tuple(_facts(need.split("|")) for need in _each(entry.needs)),
        forbids=_facts(entry.forbids),
        adds=_facts(entry.adds),
        removes=_facts(entry.removes),
        reason=entry.reason or f"it breaks the rule {name!r}",
        binding=binding,
    )
