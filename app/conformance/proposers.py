"""The checks of a proposer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from storyplanner.conformance.checks import copy_by_saving, faults, samples
from storyplanner.extractors.readers import read_documents
from storyplanner.extractors.typed.reader import TypedReader
from storyplanner.planner import (
    Argument,
    Brief,
    Event,
    Member,
    Proposal,
    Proposer,
    Registry,
    RuleBook,
    Situation,
    State,
    Step,
    StoryplannerError,
    Target,
    Training,
    blaming,
    proposals,
)
from storyplanner.stories import SAMPLES

_SEEDS = ("Ada lost her job.", "I found a ring. My brother wanted it.", "The wolves chase a farmer.")
_COUNT = 3


class ProposerChecks:
    """One proposer, trained on the sample stories if it needs training. Each check raises `StoryplannerError`."""

    def __init__(self, spec: str, registry: Registry) -> None:
        self.spec, self.registry, self.reader = spec, registry, TypedReader(registry)
        self.rules = RuleBook(registry.rules.values())

    @cached_property
    def proposer(self) -> Proposer:
        proposer = self._fresh()
        if proposer.trainable:
            with blaming(proposer, "training"):
                proposer.fit(Training(samples(), texts=list(read_documents([SAMPLES])) if proposer.keeps_text else ()))
        return proposer

    def _fresh(self) -> Proposer:
        proposer = self.registry.proposer(self.spec)
        proposer.reader = self.reader
        return proposer

    def _step(self, text: str) -> Step:
        passage = next(self.reader.read([text]))
        return Step(text, passage.events, passage.cast, typed=True)

    def _ask(self, proposer: Proposer, seed: Step, left: int = 4, targets: Sequence[Target] = ()) -> list[Proposal]:
        situation = Situation(
            steps=(seed,),
            state=self.rules.taken(State(()), seed),
            tense="past",
            left=left,
            brief=Brief(length=left),
            targets=tuple(targets),
            used=(),
            rng=np.random.default_rng(0),
            rules=self.rules,
            allows=lambda *steps: True,
            rate=lambda frames: np.zeros(len(frames)),
        )
        return proposals(proposer, situation, _COUNT)

    def _offers(self, proposer: Proposer) -> list[list[tuple[Step, ...]]]:
        return [[proposal.steps for proposal in self._ask(proposer, self._step(seed))] for seed in _SEEDS]

    def well_formed_proposals(self) -> None:
        if not any(self._offers(self.proposer)):
            raise StoryplannerError(f"{self.proposer.label} offers nothing after any of {', '.join(map(repr, _SEEDS))}")

    def determinism(self) -> None:
        if self._offers(self.proposer) != self._offers(self.proposer):
            raise StoryplannerError(f"{self.proposer.label} offers other steps when asked again. Use situation.rng.")

    def no_characters(self) -> None:
        self._ask(self.proposer, Step("The mill was empty.", typed=True))

    def unknown_words(self) -> None:
        event = Event("frobnicate", Argument("Zyx", 0), Argument("blörp"))
        self._ask(self.proposer, Step("frobnicate(Zyx, blörp)", (event,), (Member(0, "Zyx", named=True),), typed=True))

    def goals_and_the_last_step(self) -> None:
        seed = self._step(_SEEDS[0])
        goal = Step("Ada sang.", (Event("sing", Argument("Ada", 0)),))
        self._ask(self.proposer, seed, left=1)
        self._ask(self.proposer, seed, targets=[Target("Ada sings", 4, goal)])
        self._ask(self.proposer, seed, left=1, targets=[Target("sing", 1, verb="sing")])

    def save_and_load(self) -> None:
        again = self._fresh()
        copy_by_saving(self.proposer, again)
        if [bool(offers) for offers in self._offers(again)] != [bool(offers) for offers in self._offers(self.proposer)]:
            raise StoryplannerError(f"{self.proposer.label} has lost what it learned once saved and loaded.")


def check_proposer(spec: str, registry: Registry) -> dict[str, str | None]:
    """Return, for each check, what went wrong or None."""
    return faults(ProposerChecks(spec, registry))
