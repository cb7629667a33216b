"""Story rules: what an event needs to be possible, and what it makes true. `data/rules.toml` explains the format."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import msgspec

from storyplanner.planner.contracts.hooks import Register, hookimpl
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.story.records import Event, Member
from storyplanner.planner.story.state import State, Term, matches

Check = Callable[[State, Event], bool]
Parts = dict[str, Term]
Claim = tuple[str, tuple[Term, ...]]  # a fact about particular characters and things

_TERMS = ("S", "O", "A", "P", "T", "W", "*")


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


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    verbs: str = ""
    unless: str = ""
    parts: str = ""
    when: list[str] = []
    needs: list[str] = []
    forbids: list[str] = []
    adds: list[str] = []
    removes: list[str] = []
    reason: str = ""


class _RoleEntry(msgspec.Struct, forbid_unknown_fields=True):
    nouns: str
    adds: list[str] = []
    forbids: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    mutual: str = ""
    troubles: str = ""
    background: str = ""
    cliches: str = ""
    binding: str | None = None
    synonyms: list[str] = []
    rules: dict[str, _Entry] = {}
    roles: dict[str, _RoleEntry] = {}


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    verbs: frozenset[str]
    unless: frozenset[str]
    parts: tuple[str, ...]
    when: tuple[Fact, ...]
    needs: tuple[tuple[Fact, ...], ...]  # one of each
    forbids: tuple[Fact, ...]
    adds: tuple[Fact, ...]
    removes: tuple[Fact, ...]
    reason: str
    binding: bool  # it holds even against a goal that the writer names


class Unmet(NamedTuple):
    """What stands in an event's way: one of `facts` must become true, or false if not `wanted`."""

    rule: Rule
    wanted: bool
    facts: tuple[Claim, ...]


class _Bound(NamedTuple):
    """A rule's conditions for one event."""

    rule: Rule
    when: tuple[Claim, ...]
    forbids: tuple[Claim, ...]
    needs: list[tuple[Claim, ...]]


def _claims(facts: Iterable[Fact], parts: Parts) -> tuple[Claim, ...]:
    """Bind facts to an event's parts, leaving out any about a part that it lacks."""
    return tuple((fact.name, terms) for fact in facts if (terms := fact.bind(parts)))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.replace("_", "+").split())


def _fact(text: str) -> Fact:
    name, *terms = text.split() or [""]
    if not terms or not set(terms) <= set(_TERMS):
        raise ValueError(f"{text!r} should be a fact's name followed by some of {' '.join(_TERMS)}")
    return Fact(name, tuple(terms))


def _rule(name: str, entry: _Entry, binding: bool = True) -> Rule:
    needs = tuple(tuple(map(_fact, need.split("|"))) for need in entry.needs)
    when, forbids, adds, removes = (
        tuple(map(_fact, facts)) for facts in (entry.when, entry.forbids, entry.adds, entry.removes)
    )
    verbs, unless, parts = _words(entry.verbs), _words(entry.unless), tuple(entry.parts.split())
    return Rule(
        name,
        verbs,
        unless,
        parts,
        when,
        needs,
        forbids,
        adds,
        removes,
        entry.reason or f"it breaks the rule {name!r}",
        binding,
    )


def parts_of(event: Event) -> Parts:
    """Return who and what an event's terms stand for."""
    parts: Parts = {"*": None}
    for term, argument in (("S", event.subject), ("O", event.object)):
        if argument is not None and argument.entity is not None:
            parts[term] = argument.entity
    if event.object is not None and event.object.entity is None:
        parts["T"] = event.object.word
    if event.obliques and event.obliques[0].argument.entity is None:
        parts["W"] = event.obliques[0].argument.word
    parts.update(zip("AP", event.entities(), strict=False))
    return parts


def keys_of(event: Event) -> tuple[str, ...]:
    """Return the names by which rules know an event: "lose", "lose:job" and "*:job"."""
    predicate = (
        event.predicate
        if event.verb in ("be", "become") or not event.adjective
        else f"{event.predicate}+{event.adjective}"
    )
    words = [argument.word for argument in event.arguments() if argument.entity is None]
    state = [f"be+{event.adjective}"] if event.adjective and event.object is None and event.verb != "be" else []
    return (predicate, *state, *(f"{verb}:{word}" for word in words for verb in (predicate, "*")))


class RuleBook:
    """Rules files and rule functions together. In a later file, a rule replaces an earlier one of the same name."""

    def __init__(self, sources: Iterable[Check | str | PathLike[str]]) -> None:
        self.checks: list[Check] = []
        self.mutual: set[str] = set()
        self.troubles: set[str] = set()
        self.background: set[str] = set()
        self.cliches: Counter[str] = Counter()
        self.synonyms: dict[str, str] = {}
        named: dict[str, Rule] = {}
        roles: dict[str, Rule] = {}
        for source in sources:
            if callable(source):
                self.checks.append(source)
                continue
            try:
                file = msgspec.convert(tomllib.loads(Path(source).read_text(encoding="utf-8-sig")), _File)
                binding = file.rules if file.binding is None else file.binding.split()
                named |= {name: _rule(name, entry, name in binding) for name, entry in file.rules.items()}
                roles |= {n: _rule(n, _Entry(e.nouns, adds=e.adds, forbids=e.forbids)) for n, e in file.roles.items()}
            except (ValueError, msgspec.ValidationError) as error:
                raise StoryplannerError(f"The rules file {source} can't be read: {error}.") from error
            self.mutual |= _words(file.mutual)
            self.background |= _words(file.background)
            self.cliches.update(file.cliches.replace("_", "+").split())
            self.troubles |= _words(file.troubles)
            self.synonyms |= {word: min(group) for group in map(_words, file.synonyms) for word in group}
        self.rules, self._roles = list(named.values()), list(roles.values())
        self._by_key = defaultdict(list)
        for rule in self.rules:
            for key in rule.verbs:
                self._by_key[key].append(rule)
        self._bound = lru_cache(20_000)(self._bind)
        self.sense = lru_cache(20_000)(self._sense)
        self._applying: dict[tuple[object, ...], list[Rule]] = {}

    def knows(self, predicate: str) -> bool:
        """Whether any rule names a predicate."""
        return predicate in self._by_key

    def _sense(self, event: Event) -> str:
        """Return a name that near-synonyms share."""
        keys = keys_of(event)
        return next((self.synonyms[key] for key in reversed(keys) if key in self.synonyms), keys[0])

    def applying(self, event: Event) -> list[Rule]:
        """Return the rules that name an event and whose parts it has, whatever the state."""
        keys, parts = keys_of(event), parts_of(event)
        if (rules := self._applying.get((keys, *parts))) is None:
            named = dict.fromkeys(rule for key in ("*", *keys) for rule in self._by_key.get(key, ()))
            rules = self._applying[keys, *parts] = [
                rule
                for rule in named
                if rule.unless.isdisjoint(keys) and all((term[-1] in parts) != (term[0] == "!") for term in rule.parts)
            ]
        return rules

    def _bind(self, event: Event) -> list[_Bound]:
        parts = parts_of(event)
        bound = (
            _Bound(
                rule,
                _claims(rule.when, parts),
                _claims(rule.forbids, parts),
                [_claims(need, parts) for need in rule.needs],
            )
            for rule in self.applying(event)
        )
        return [each for each in bound if len(each.when) == len(each.rule.when)]

    def _in_force(self, state: State, event: Event) -> list[_Bound]:
        return [b for b in self._bound(event) if not b.when or all(state.holds(name, *terms) for name, terms in b.when)]

    def unmet(self, state: State, event: Event) -> Iterator[Unmet]:
        """Yield what keeps an event from happening now. An attempt needs what the deed would."""
        facts = state.facts
        for rule, _, forbids, needs in self._in_force(state, event):
            for name, terms in forbids:
                if name in facts and state.holds(name, *terms):
                    yield Unmet(rule, False, ((name, terms),))
            for options in needs:
                if not any(name in facts and state.holds(name, *terms) for name, terms in options):
                    yield Unmet(rule, True, options)

    def causes(self, state: State, event: Event) -> list[Claim]:
        """Return the facts that meet an event's needs, less those that are mere background."""
        claims = (claim for bound in self._in_force(state, event) for need in bound.needs for claim in need)
        return [(name, terms) for name, terms in claims if name not in self.background and state.holds(name, *terms)]

    def allows(self, state: State, event: Event) -> bool:
        return next(self.unmet(state, event), None) is None and self.passes_checks(state, event)

    def passes_checks(self, state: State, event: Event) -> bool:
        """Whether every rule that a plugin gave as a function allows an event."""
        try:
            return all(check(state, event) for check in self.checks)
        except Exception as error:
            raise StoryplannerError(f"A plugin's story rule failed: {type(error).__name__}: {error}") from error

    def admits(self, state: State, member: Member) -> bool:
        """Whether someone can enter the story: a second husband can't."""
        parts = self._role_parts(member)
        facts = (fact for rule in self._roles if member.noun in rule.verbs for fact in rule.forbids)
        return not any(state.holds(name, *terms) for name, terms in _claims(facts, parts))

    def enter(self, state: State, members: Sequence[Member]) -> State:
        """Return the state with more cast members, and with what their roles imply."""
        if not members:
            return state
        facts = dict(state.facts)
        for member in members:
            parts = self._role_parts(member)
            plain = [member.kind, member.gender, *["group"] * member.plural]
            self._change(facts, [Fact(name, ("A",)) for name in plain] + [Fact("knows", ("A", "P"))], parts, True)
            for rule in self._roles:
                if member.noun in rule.verbs:
                    self._change(facts, rule.adds, parts, True)
        return State((*state.cast, *members), state.events, facts)

    def after(self, state: State, event: Event) -> State:
        """Return the state that an event leaves. An attempt, a negated event or one only spoken of has no effect."""
        facts = state.facts
        if not (event.modality or event.negated or event.quoted):
            facts, parts = dict(facts), parts_of(event)
            rules = [bound.rule for bound in self._in_force(state, event)]
            self._change(facts, [fact for rule in rules for fact in rule.removes], parts, False)
            self._change(facts, [fact for rule in rules for fact in rule.adds], parts, True)
        return State(state.cast, (*state.events, event), facts)

    def troubles_in(self, state: State) -> set[Claim]:
        """Return the unresolved troubles of the living."""
        return {
            (name, terms)
            for name in self.troubles.intersection(state.facts)
            for terms in state.facts[name]
            if not any(state.holds("dead", term) for term in terms if term is not None)
        }

    @staticmethod
    def _role_parts(member: Member) -> Parts:
        parts: Parts = {"*": None, "A": member.id}
        return parts if member.owner is None else {**parts, "P": member.owner}

    def _change(
        self, facts: dict[str, frozenset[tuple[Term, ...]]], changes: Iterable[Fact], parts: Parts, true: bool
    ) -> None:
        for fact in changes:
            if (terms := fact.bind(parts)) is not None:
                both = {terms, terms[::-1]} if fact.name in self.mutual else {terms}
                known = facts.get(fact.name, frozenset())
                known = known | both if true else frozenset(k for k in known if not any(matches(t, k) for t in both))
                if known:
                    facts[fact.name] = known
                else:
                    facts.pop(fact.name, None)


@hookimpl
def register_rules(register: Register) -> None:
    register("story", Path(__file__).parent / "data" / "rules.toml")
