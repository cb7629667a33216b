"""Pytest suites for plugin authors. Subclass `ScorerSuite` or `ProposerSuite` in a test file, and set `spec`."""

from collections.abc import Sequence
from functools import cache
from os import PathLike

import pytest

from storyplanner.conformance.checks import checks_of
from storyplanner.conformance.proposers import ProposerChecks
from storyplanner.conformance.scorers import ScorerChecks
from storyplanner.planner import Registry


@cache
def _subject(cls: type, spec: str, plugins: tuple[str, ...]) -> object:
    return cls(spec, Registry(plugins))


class _Suite:
    spec: str  # its name, with any options
    plugins: Sequence[str | PathLike[str]] = ()  # its file, unless it is installed

    def _run(self, cls: type, check: str) -> None:
        checks_of(cls)[check](_subject(cls, self.spec, tuple(map(str, self.plugins))))


class ScorerSuite(_Suite):
    @pytest.mark.parametrize("check", checks_of(ScorerChecks))
    def test_conformance(self, check: str) -> None:
        self._run(ScorerChecks, check)


class ProposerSuite(_Suite):
    @pytest.mark.parametrize("check", checks_of(ProposerChecks))
    def test_conformance(self, check: str) -> None:
        self._run(ProposerChecks, check)
