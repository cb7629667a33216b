"""Plans as case-based storytellers do (Swanson and Gordon's Say Anything): finds stories that open in a like situation,
and tells their steps of the seed's own people and things.
"""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from storyplanner.planner import Options, Proposal, Proposer, Register, Situation, StoryplannerError, Training, hookimpl

if TYPE_CHECKING:
    from storyplanner.plugins.proposers.precedents.library import Library
    from storyplanner.plugins.proposers.precedents.outlines import Outline


class PrecedentsOptions(Options, frozen=True):
    genre: str = ""  # in training, keep only the outlines of this genre


class Precedents(Proposer):
    """Stories in a like situation, recast with the seed's people and things."""

    adapts = True
    keeps_text = True
    fallback = "frames"
    options = PrecedentsOptions()
    library: "Library"

    @property
    def genres(self) -> Collection[str]:  # type: ignore[override]
        return self.library.genres

    def propose(self, situation: Situation, count: int) -> Iterable[Proposal]:
        from storyplanner.plugins.proposers.precedents.choosing import Chooser

        return Chooser(self.library, self.reader, situation).proposals(count)

    def fit(self, training: Training) -> None:
        from storyplanner.plugins.proposers.precedents.compiling import compile_outlines
        from storyplanner.plugins.proposers.precedents.library import Library

        if not (outlines := list(self._outlines(training.texts))):
            raise StoryplannerError("No story in the input has two sentences of narration, so none is a precedent.")
        self.library = Library.of(compile_outlines(outlines, self.reader))
        if isinstance(training.start, Precedents):
            self.library = self.library.over(training.start.library)

    def _outlines(self, texts: Iterable[tuple[str, str]]) -> Iterator["Outline"]:
        from storyplanner.plugins.proposers.precedents.outlines import is_outline_file, read_outlines
        from storyplanner.plugins.proposers.precedents.prose import outlines_of

        for id, text in texts:
            if is_outline_file(text):
                yield from (each for each in read_outlines(id, text) if self.options.genre in ("", each.genre))
            else:
                yield from outlines_of(id, next(self.reader.read([text])))

    def save(self, folder: Path) -> None:
        self.library.save(folder)

    def load(self, folder: Path) -> None:
        from storyplanner.plugins.proposers.precedents.library import Library

        self.library = Library.load(folder)


@hookimpl
def register_proposers(register: Register) -> None:
    register("precedents", Precedents)
