"""Each benchmark is timed beside a peer or a floor in the same run, and the summary gives the ratio.

STORYPLANNER_DATA names a folder with films/test.jsonl.gz. Without one, the sample stories are repeated.
"""

import itertools
import json
import os
import resource
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest

import storyplanner
from storyplanner.extractors.readers import read_documents
from storyplanner.stories import SAMPLES

SIZES = {"small": 20, "usual": 250, "tenfold": 2500}  # stories
ROWS = []


@pytest.fixture(params=SIZES)
def size(request):
    return SIZES[request.param]


@pytest.fixture(scope="session")
def story_file(tmp_path_factory):
    films = Path(os.environ.get("STORYPLANNER_DATA", "")) / "films" / "test.jsonl.gz"
    documents = list(read_documents([films if films.exists() else SAMPLES]))[::-1]

    @cache
    def file(count):
        path = tmp_path_factory.mktemp("stories") / "stories.jsonl"
        chosen = itertools.islice(itertools.cycle(documents), count)
        path.write_text("".join(json.dumps({"text": f"{d.text} The end, {n}."}) + "\n" for n, d in enumerate(chosen)))
        return path

    return file


@pytest.fixture(scope="session")
def stories(story_file):
    return cache(lambda count: storyplanner.extract(story_file(count), story_file(count).with_name("corpus")))


@pytest.fixture
def process(tmp_path):
    """Return a function that runs `storyplanner ARGUMENTS`, or Python code, and returns its peak memory in MB."""

    def run(*arguments, code=None):
        command = [sys.executable, *(["-c", code] if code else ["-m", "storyplanner"]), *map(str, arguments)]
        child = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        assert status == 0, command
        return Peak(usage.ru_maxrss / 1024)

    return run


class Peak(float):
    pass


@pytest.fixture
def beside(benchmark, request):
    """Time `ours`, and `peer` times `scale`, each by its best round. Memory is an upper bound: the peak so far."""

    def compare(ours, peer=None, label="", rounds=3, scale=1):
        result = benchmark.pedantic(ours, rounds=rounds)
        times = []
        for _ in range(rounds if peer else 0):
            started = time.perf_counter()
            peer()
            times.append((time.perf_counter() - started) * scale)
        memory = result if isinstance(result, Peak) else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        benchmark.extra_info.update(peer=label, peer_seconds=min(times, default=None), peak_mb=round(memory))
        ROWS.append((request.node.name, benchmark.stats["min"], benchmark.extra_info))

    return compare


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("beside their peers")
    for name, seconds, info in ROWS:
        peer = info["peer_seconds"]
        ratio = f"{info['peer']}: {peer:.3f} s, {peer / seconds:.2f} times ours" if peer else ""
        terminalreporter.line(f"{name.removeprefix('test_'):46} {seconds:8.3f} s {info['peak_mb']:5} MB  {ratio}")
