"""What may happen in a story: the story rules, the audience, the block list, and what the writer asks to avoid."""

from pathlib import Path

from storyplanner.planner.contracts.hooks import Register, hookimpl


@hookimpl
def register_rules(register: Register) -> None:
    register("story", Path(__file__).parent / "data" / "rules.toml")
