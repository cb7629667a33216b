"""Works back through the story rules from an event to those that would make it possible."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, permutations

from storyplanner.planner import Event, RuleBook, Situation, Step, Unmet, bind
from storyplanner.plugins.proposers.frames.frames import Frame
from storyplanner.plugins.proposers.frames.inventory import Inventory

_DEEPEST = 3  # steps back from the event
_FRAMES_A_FACT = 6
_MOST = 8


@lru_cache(4)
def _changers(inventory: Inventory, rules: RuleBook) -> Mapping[tuple[bool, str], list[Frame]]:
    """Return the commonest frames that make each fact true, and those that make it false."""
    frames: defaultdict[tuple[bool, str], list[Frame]] = defaultdict(list)
    for frame in inventory.frames:
        if frame.event.modality or frame.given or len(frame.slots) > 2:
            continue
        for rule in rules.applying(frame.event):
            for true, facts in ((True, rule.adds), (False, rule.removes)):
                for fact in facts:
                    frames[true, fact.name].append(frame)
    return {change: its[:_FRAMES_A_FACT] for change, its in frames.items()}


def remedies(inventory: Inventory, situation: Situation, aim: Event) -> list[Event]:
    """Return events that could happen now, and would clear an obstacle to `aim` or to one of its remedies."""
    state, rules = situation.state, situation.rules
    others = [member.id for member in reversed(state.cast) if state.can_act(member) and member.id not in aim.entities()]
    cast = [state.cast[entity] for entity in (*aim.entities(), *others[:2])]

    def clearing(unmet: Unmet, event: Event) -> Iterator[Event]:
        frames = [
            frame for name, _ in unmet.facts for frame in _changers(inventory, rules).get((unmet.wanted, name), ())
        ]
        for frame in frames:
            for members in permutations(cast, len(frame.slots)):
                remedy = bind(frame.event, members)
                if unmet not in rules.unmet(rules.after(state, remedy), event):
                    yield remedy

    wanted = [aim]
    for _ in range(min(_DEEPEST, situation.room)):
        found = (remedy for event in wanted for unmet in rules.unmet(state, event) for remedy in clearing(unmet, event))
        wanted = list(dict.fromkeys(found))
        if possible := [event for event in wanted if situation.allows(Step(events=(event,)))]:
            return possible[:_MOST]
        wanted = list(islice(wanted, _MOST))
    return []
