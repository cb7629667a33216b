"""Fixtures shared by the whole suite. They use the real spaCy model, and the starter packs as shipped."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

import storyplanner
from storyplanner.extractors.extractor import make_extractor
from storyplanner.stories import SAMPLES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The suite runs in two processes already."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="session")
def program():
    """Find an outside program. Without it a test is skipped, except in CI, which installs them all."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} isn't on the PATH")

    return find


@pytest.fixture(scope="session")
def registry():
    return storyplanner.Registry()


@pytest.fixture(scope="session")
def read(registry):
    """Extract one text."""
    extractor = make_extractor("parser", registry)
    return lambda text: next(extractor.extract([storyplanner.Document("test", text)]))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return storyplanner.extract(SAMPLES, tmp_path_factory.mktemp("samples"))


@pytest.fixture(scope="session")
def films(registry):
    return storyplanner.open_pack("films", registry)


@pytest.fixture(scope="session")
def planner(films):
    return storyplanner.Planner(films)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfdbinary, caplog):
    """Run the command line in this process, in a scratch folder, as `main` does. Returns code, output and notes."""
    from storyplanner.cli import main
    from storyplanner.planner import log

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["storyplanner", *map(str, arguments)])
        monkeypatch.setattr(log, "handlers", [])
        monkeypatch.setattr(log, "propagate", True)
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = (stream.decode(errors="replace") for stream in capfdbinary.readouterr())
        code = stop.value.code or 0
        failed = isinstance(code, str)
        return subprocess.CompletedProcess(arguments, 1 if failed else code, out, err + (code if failed else ""))

    monkeypatch.chdir(tmp_path)
    return run
