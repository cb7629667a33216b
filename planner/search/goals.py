"""The waypoints, pinned steps and goal of one search: when each is due, and whether a plot can still reach them."""

from collections.abc import Iterator, Sequence

from storyplanner.planner.contracts.proposer import Target
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.rules.book import Unmet
from storyplanner.planner.rules.constraints import Constraints, Objection
from storyplanner.planner.story.records import Argument, Event, gist, things
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Step


def main_events(step: Step) -> tuple[Event, ...]:
    """Return a step's first event, and those that share its verb: the two of "Ada and Ben marry"."""
    return tuple(event for event in step.events if event.shares_verb(step.events[0]))


def meets(step: Step, target: Target) -> bool:
    """Whether a step tells a target, in whatever words."""
    if not step.events:
        return False
    if target.step is None:
        return step.events[0].verb == target.verb and not (step.events[0].negated or step.events[0].modality)
    wanted = target.step.events[:1]
    return any(gist(event) == gist(aim) and event.negated == aim.negated for aim in wanted for event in step.events)


class Goals:
    """Targets in order, and the position of the plot's last step."""

    def __init__(self, targets: Sequence[Target], end: int, constraints: Constraints) -> None:
        self.targets, self.end, self.constraints, self.rules = targets, end, constraints, constraints.rules
        self._by_position = {target.position: target for target in targets}

    def at(self, position: int) -> Target | None:
        return self._by_position.get(position)

    def after(self, position: int) -> tuple[Target, ...]:
        return tuple(target for target in self.targets if target.position > position)

    def next_event(self, position: int) -> Event | None:
        """Return the main event of the next target, if it has one."""
        step = next((target.step for target in self.after(position)), None)
        return step.events[0] if step and step.events else None

    def is_told_early(self, step: Step, position: int) -> bool:
        """Whether a step is as good as a target that is still to come: "weds" for "marries", with the same people."""
        for target in self.after(position):
            for aim in target.step.events[:1] if target.step else ():
                alike = (event for event in step.events[:1] if self.rules.sense(event) == self.rules.sense(aim))
                if any(
                    set(event.entities()) == set(aim.entities()) and things(event) == things(aim) for event in alike
                ):
                    return True
            if target.step is None and meets(step, target):
                return True
        return False

    def tellings(self, target: Target, state: State) -> Iterator[Step]:
        """Yield the steps by which the planner itself can meet a target. A bare verb is the protagonist's to do."""
        if target.step is not None:
            yield target.step
        elif (protagonist := state.protagonist(state.events)) is not None:
            yield Step(events=(Event(target.verb, Argument(protagonist.name, protagonist.id, protagonist.plural)),))

    def objection(self, target: Target, state: State, step: Step) -> Objection | None:
        """Return why a step can't stand for a target. Only binding rules count, and none for a typed step."""
        if step.typed:
            return None
        if target.step is None:
            if not meets(step, target):
                return Objection(f"it isn't {target.text!r}", False)
            return self.constraints.objection(state, step, binding_only=True)
        if reason := self.constraints.against_content(state, step):
            return Objection(reason, True)
        return self.constraints.objection(state, step.replace(events=main_events(step)), binding_only=True)

    def are_in_reach(self, state: State, position: int) -> bool:
        """Whether every obstacle to the targets can be cleared, and those to the next one in the steps before it."""
        for number, target in enumerate(self.after(position)):
            obstacles = self._obstacles(target, state)
            if not all(map(self.rules.can_be_met, obstacles)):
                return False
            if number == 0 and len(obstacles) >= target.position - position:
                return False
        return True

    def is_pressed(self, state: State, position: int) -> bool:
        """Whether the next target needs every step before it to clear an obstacle. Mere plausibility then gives way."""
        return any(len(self._obstacles(t, state)) == t.position - position - 1 for t in self.after(position)[:1])

    def check(self, state: State, position: int) -> None:
        """Raise `StoryplannerError`, with the reason, for a target that no plot from here can meet."""
        for target in self.targets:
            told = target.step or Step(events=(Event(target.verb),))
            if not told.typed and (reason := self.constraints.against_content(state, told)):
                raise StoryplannerError(f"{target.text!r} is impossible: {reason}.")
            if lasting := [unmet for unmet in self._obstacles(target, state) if not self.rules.can_be_met(unmet)]:
                raise StoryplannerError(f"{target.text!r} is impossible in this story: {_reasons(lasting)}.")
        if not self.are_in_reach(state, position):
            raise self.missed(state, position, position)

    def missed(self, state: State, position: int, start: int) -> StoryplannerError:
        """Return the error for a search from `start` that got no further than `position`."""
        for target in self.after(position)[:1]:
            reasons = _reasons(self._obstacles(target, state))
            if not reasons and target.position == position + 1:
                objections = (self.objection(target, state, step) for step in self.tellings(target, state))
                reasons = next((objection.reason for objection in objections if objection), "no one can take the part")
            if reasons:
                steps = "1 step" if self.end - start == 1 else f"{self.end - start} steps"
                return StoryplannerError(f"{target.text!r} is impossible in {steps}: {reasons}.")
        return StoryplannerError(
            f"The plot can't go on past step {position}: nothing that is proposed is both new and allowed. "
            "Ask for fewer steps, avoid less, or train on more stories."
        )

    def _obstacles(self, target: Target, state: State) -> list[Unmet]:
        if target.step is None or target.step.typed:
            return []
        unmet = (each for event in main_events(target.step) for each in self.rules.unmet(state, event))
        return list({each.facts: each for each in unmet if each.rule.binding}.values())


def _reasons(obstacles: Sequence[Unmet]) -> str:
    return "; ".join(dict.fromkeys(unmet.rule.reason for unmet in obstacles))
