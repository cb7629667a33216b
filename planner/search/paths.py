"""A plot so far, linked back through its steps."""

from dataclasses import dataclass, field
from functools import cached_property

from storyplanner.planner.language.sentences import sentence
from storyplanner.planner.story.recasting import mentioned
from storyplanner.planner.story.records import Tense, topic
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Source, Step


@dataclass(eq=False)
class Path:
    """The start of a search, which has `given` steps, or one step after a `parent`."""

    state: State
    tense: Tense
    position: int  # of its last step in the plot, where the seed is 0
    given: tuple[Step, ...] = ()
    parent: "Path | None" = None
    offered: Step = field(default_factory=Step)  # as its proposer gave it
    is_target: bool = False
    note: str = ""
    scores: dict[str, float] = field(default_factory=dict)
    gain: float = 0.0
    total: float = 0.0
    rivals: list["Path"] = field(default_factory=list)  # the next best that could have stood in its place

    def then(self, step: Step, state: State, is_target: bool) -> "Path":
        return Path(state, self.tense, self.position + 1, parent=self, offered=step, is_target=is_target)

    def planned(self) -> list["Path"]:
        """Return the paths that end at each planned step so far."""
        paths = [self]
        while paths[-1].parent is not None:
            paths.append(paths[-1].parent)
        return paths[-2::-1]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The story so far as the graph stores it. Anyone whom only a target names enters with the first new step."""
        if self.parent is None:
            return self.given
        before = self.parent.steps
        entered = sum(len(step.cast) for step in before)
        text = self.offered.text or self._written(self.parent)
        return (*before, self.offered.replace(text=text, cast=self.state.cast[entered:]))

    @cached_property
    def topics(self) -> frozenset[str]:
        """What its planned steps are about, less its targets."""
        if self.parent is None:
            return frozenset()
        own = [] if self.is_target else self.offered.events[:1]
        return self.parent.topics.union(map(topic, own))

    def sources(self) -> set[Source]:
        """Return what its planned steps drew on."""
        return {source for path in self.planned() if (source := path.offered.source) and source.id}

    def _written(self, parent: "Path") -> str:
        before = parent.state.events
        met = {*mentioned(before), *(member.id for member in parent.steps[0].cast)}
        strangers = [member.id for member in self.state.cast if member.id not in met]
        return sentence(self.offered.events[0], self.state.cast, before, self.tense, strangers)
