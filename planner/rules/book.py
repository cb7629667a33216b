"""Story rules: what an event needs to be possible, and what it makes true."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, reduce
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.rules.audience import is_minor
from storyplanner.planner.rules.rule_files import Fact, Parts, Rule, RuleFiles, RulesText
from storyplanner.planner.story.records import Event, Member
from storyplanner.planner.story.state import State, Term, matches
from storyplanner.planner.story.steps import Step, cast_after

Check = Callable[[State, Event], bool]
Claim = tuple[str, tuple[Term, ...]]  # a fact about particular characters and things


_REMEMBERED = 20_000  # events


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
    predicate = event.predicate
    if event.adjective and event.verb not in ("be", "become"):
        predicate += f"+{event.adjective}"
    words = [argument.word for argument in event.arguments() if argument.entity is None]
    state = [f"be+{event.adjective}"] if event.adjective and event.object is None and event.verb != "be" else []
    return (predicate, *state, *(f"{verb}:{word}" for word in words for verb in (predicate, "*")))


def _role_parts(member: Member, other: int | None) -> Parts:
    parts: Parts = {"*": None, "A": member.id}
    return parts if other is None else {**parts, "P": other}


class RuleBook:
    """Rules files and rule functions together."""

    def __init__(self, sources: Iterable[Check | RulesText | str | PathLike[str]]) -> None:
        self.checks: list[Check] = []
        files = RuleFiles()
        for source in sources:
            if callable(source):
                self.checks.append(source)
            elif isinstance(source, RulesText):
                files.add(source)
            else:
                files.add(RulesText(Path(source).read_text(encoding="utf-8-sig"), str(source)))
        self.mutual, self.synonyms = files.mutual, files.synonyms
        self.rules, self._roles = list(files.rules.values()), list(files.roles.values())
        self._changeable = {(True, fact.name) for rule in self.rules for fact in rule.adds}
        self._changeable |= {(False, fact.name) for rule in self.rules for fact in rule.removes}
        self._by_key = defaultdict(list)
        for rule in self.rules:
            for key in rule.verbs:
                self._by_key[key].append(rule)
        self._bound = lru_cache(_REMEMBERED)(self._bind)
        self.sense = lru_cache(_REMEMBERED)(self._sense)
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

    def can_be_met(self, unmet: Unmet) -> bool:
        """Whether any event could clear an obstacle. None brings back the dead."""
        return any((unmet.wanted, name) in self._changeable for name, _ in unmet.facts)

    def passes_checks(self, state: State, event: Event) -> bool:
        """Whether every rule that a plugin gave as a function allows an event."""
        try:
            return all(check(state, event) for check in self.checks)
        except Exception as error:
            raise StoryplannerError(f"A plugin's story rule failed: {type(error).__name__}: {error}") from error

    def admits(self, state: State, member: Member) -> bool:
        """Whether someone can enter the story: a second husband can't."""
        parts = _role_parts(member, member.owner)
        facts = (fact for rule in self._roles if member.noun in rule.verbs for fact in rule.forbids)
        return not any(state.holds(name, *terms) for name, terms in _claims(facts, parts))

    def enter(self, state: State, step: Step) -> State:
        """Return the state with those who enter in a step or are described in it, and what their roles imply."""
        if not (step.cast or step.changed):
            return state
        facts = dict(state.facts)
        for member in (*step.changed, *step.cast):
            traits = {"group": member.plural, "child": is_minor(member), "dead": member.dead}
            names = [member.kind, member.gender, *(name for name, true in traits.items() if true)]
            self._change(facts, [Fact(name, ("A",)) for name in names], {"A": member.id}, True)
            for noun, other in ((member.noun, member.owner), *((tie.noun, tie.other) for tie in member.ties)):
                implied = [fact for rule in self._roles if noun in rule.verbs for fact in rule.adds]
                self._change(facts, [Fact("knows", ("A", "P")), *implied], _role_parts(member, other), True)
        return State(cast_after(state.cast, step), state.events, facts)

    def taken(self, state: State, step: Step) -> State:
        """Return the state that a whole step leaves."""
        return reduce(self.after, step.events, self.enter(state, step))

    def after(self, state: State, event: Event) -> State:
        """Return the state that an event leaves. An attempt, a negated event or one only spoken of has no effect."""
        facts = state.facts
        if not (event.modality or event.negated or event.quoted):
            facts, parts = dict(facts), parts_of(event)
            rules = [bound.rule for bound in self._in_force(state, event)]
            self._change(facts, [fact for rule in rules for fact in rule.removes], parts, False)
            self._change(facts, [fact for rule in rules for fact in rule.adds], parts, True)
        return State(state.cast, (*state.events, event), facts)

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
