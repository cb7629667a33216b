"""A pytest suite for plugin authors. Subclass `ScorerSuite` in a test file, and name the scorer."""

from collections.abc import Sequence
from functools import cache
from os import PathLike

import pytest

from storyplanner.conformance import CHECKS, Conformance
from storyplanner.planner import Registry


@cache
def _conformance(spec: str, plugins: tuple[str, ...]) -> Conformance:
    return Conformance(spec, Registry(plugins))


class ScorerSuite:
    spec: str  # the scorer's name, with any options
    plugins: Sequence[str | PathLike[str]] = ()  # its file, unless it is installed

    @pytest.mark.parametrize("check", CHECKS)
    def test_conformance(self, check: str) -> None:
        CHECKS[check](_conformance(self.spec, tuple(map(str, self.plugins))))
