"""The Python API for `eval plots`: hands the harness a function that generates."""

from collections.abc import Sequence
from os import PathLike

from storyplanner.eval.baselines import FrameCounts, Plot
from storyplanner.eval.harness import refuse_seen
from storyplanner.eval.judges import Judges
from storyplanner.eval.plots import LENGTH, PlotHarness, openings
from storyplanner.eval.report import Report
from storyplanner.planner import Constraints, Member, Pack, State, Step, Story, WordList, default_block_list
from storyplanner.planning import Planner
from storyplanner.plugins.proposers.frames import Frames
from storyplanner.reading import Inputs, Plugins, Reading, events


def evaluate_plots(
    inputs: Inputs,
    pack: str | PathLike[str] | Pack = "films",
    scorers: str | Sequence[str] = (),
    *,
    proposers: str | Sequence[str] = (),
    count: int = 200,
    random_seed: int = 0,
    allow_seen: bool = False,
    reading: Reading | None = None,
    plugins: Plugins = (),
) -> Report:
    """Plan from the openings of `count` stories and towards as many goals, and judge the plots beside baselines."""
    planner = Planner(pack, scorers, proposers=proposers, plugins=plugins)
    cases = openings(events(inputs, reading, plugins=planner.pack.registry), count, random_seed)
    refuse_seen({seed.digest: seed.clean_digest for seed, _ in cases}, planner.pack, allow_seen)

    def generate(seed: Story, plots: int, goal: str | None) -> list[Plot]:
        graph = planner.generate(seed, plots=plots, length=LENGTH, goal=goal, random_seed=random_seed)
        return [Plot([step.events[0] for step in graph.steps(end)[1:]], graph.cast(end)) for end in graph.plots]

    harness = PlotHarness(generate, _frames(planner), planner.rules, planner.pack.get("ppmi"), Judges(), random_seed)
    return harness.run(cases, count)


def _frames(planner: Planner) -> FrameCounts:
    """Return the pack's frames that the default audience and block list let through."""
    proposer = planner.pack.proposer("frames", planner.reader)
    assert isinstance(proposer, Frames)
    constraints = Constraints(planner.rules, "general", WordList(default_block_list()))
    anyone = State(tuple(Member(id, "someone") for id in range(3)))
    steps = {frame: Step(events=(frame.event,)) for frame in proposer.inventory.frames}
    return {frame.event: frame.count for frame, step in steps.items() if not constraints.against_content(anyone, step)}
