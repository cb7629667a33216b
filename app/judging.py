"""The Python API for `eval plots`: hands the harness a function that generates."""

from collections.abc import Sequence
from os import PathLike

from storyplanner.eval.baselines import Plot
from storyplanner.eval.harness import refuse_seen
from storyplanner.eval.judges import Judges
from storyplanner.eval.plots import LENGTH, PlotHarness, openings
from storyplanner.eval.report import Report
from storyplanner.planner import Pack, Story
from storyplanner.planning import Planner
from storyplanner.reading import Inputs, Plugins, Reading, events


def evaluate_plots(
    inputs: Inputs,
    pack: str | PathLike[str] | Pack = "films",
    scorers: str | Sequence[str] = (),
    *,
    count: int = 200,
    random_seed: int = 0,
    allow_seen: bool = False,
    reading: Reading | None = None,
    plugins: Plugins = (),
) -> Report:
    """Plan from the openings of `count` stories and towards as many goals, and judge the plots beside baselines."""
    planner = Planner(pack, scorers, plugins=plugins)
    cases = openings(events(inputs, reading, plugins=planner.pack.registry), count, random_seed)
    refuse_seen([seed.digest for seed, _ in cases], planner.pack, allow_seen)

    def generate(seed: Story, plots: int, goal: str | None) -> list[Plot]:
        graph = planner.generate(seed, plots=plots, length=LENGTH, goal=goal, random_seed=random_seed)
        return [Plot(graph.events(end)[len(seed.events) :], graph.cast(end)) for end in graph.plots]

    ppmi = planner.pack.get("ppmi")
    return PlotHarness(generate, planner.plotter().repertoire, ppmi, Judges(), random_seed).run(cases, count)
