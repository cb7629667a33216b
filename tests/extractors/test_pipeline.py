import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import storyplanner
from storyplanner import Corpus, Document, Reading, StoryplannerError
from storyplanner.extractors import jobs
from storyplanner.stories import SAMPLES

DOCUMENTS = [Document(row["id"], row["text"]) for row in map(json.loads, SAMPLES.read_text().splitlines())]


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(jobs, "SHARD_CHARACTERS", 1500)


def test_processes_give_the_same_corpus(tmp_path, small_shards, corpus):
    assert list(storyplanner.extract(DOCUMENTS, tmp_path, Reading(jobs=2))) == list(corpus)


def test_a_stopped_run_keeps_the_old_corpus_and_resumes(tmp_path, small_shards, corpus, monkeypatch):
    old = list(storyplanner.extract(DOCUMENTS[-2:], tmp_path))
    real, calls = jobs._extract, []

    def failing(extractor, batch):
        calls.append(batch[0].id)
        if len(calls) == 4:
            raise OSError(28, "No space left on device")
        return real(extractor, batch)

    monkeypatch.setattr(jobs, "_extract", failing)
    with pytest.raises(OSError, match="No space"):
        storyplanner.extract(DOCUMENTS, tmp_path, Reading(jobs=1))
    assert list(Corpus(tmp_path)) == old
    assert list(storyplanner.extract(DOCUMENTS, tmp_path, Reading(jobs=1))) == list(corpus)
    assert calls.count(calls[0]) == 1 and calls.count(calls[3]) == 2
    assert len(list(tmp_path.glob("*.parquet"))) == len(Corpus(tmp_path).manifest.shards)


def test_changed_text_or_settings_reuse_nothing(tmp_path):
    assert next(iter(storyplanner.extract(Document("a", "Ada ran."), tmp_path))).events[0].verb == "run"
    assert next(iter(storyplanner.extract(Document("a", "Ada fell."), tmp_path, force=True))).events[0].verb == "fall"
    assert next(iter(storyplanner.extract(Document("a", "Ada fell."), tmp_path, Reading(extractor="svm")))).cast == ()


def test_a_killed_process_resumes(tmp_path):
    (tmp_path / "in.jsonl").write_text(SAMPLES.read_text() * 45)
    command = [sys.executable, "-m", "storyplanner", "extract", "in.jsonl", "-o", "out", "--jobs", "1"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob("out/shard-*.parquet")):
            time.sleep(0.02)
        with pytest.raises(StoryplannerError, match="Another run is writing"):
            storyplanner.extract(DOCUMENTS, tmp_path / "out")
        process.kill()
    with pytest.raises(StoryplannerError, match="didn't finish"):
        Corpus(tmp_path / "out")
    resumed = storyplanner.extract(tmp_path / "in.jsonl", tmp_path / "out", Reading(jobs=1))
    assert [story.id for story in resumed] == [document.id for document in DOCUMENTS] * 45


def test_a_dask_cluster_that_loses_a_worker(tmp_path, small_shards, corpus):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        killed = []

        def documents():
            for number, document in enumerate(DOCUMENTS):
                if number == len(DOCUMENTS) // 2:
                    killed.append(cluster.workers[0].pid)
                    threading.Timer(0.5, os.kill, (killed[0], signal.SIGKILL)).start()
                yield document

        runner = Reading(scheduler=cluster.scheduler_address).runner(storyplanner.Registry())
        from storyplanner.extractors.pipeline import extract_corpus

        assert list(extract_corpus(documents(), tmp_path, runner)) == list(corpus)
        assert cluster.workers[0].pid != killed[0]


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "novel.txt").write_text("mine")
    with pytest.raises(StoryplannerError, match="left alone"):
        storyplanner.extract(DOCUMENTS, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["novel.txt"]


def test_a_plugged_in_resolver(tmp_path):
    (tmp_path / "nobody.py").write_text(
        "import storyplanner\n"
        "class Nobody:\n"
        "    def resolve(self, parse): return storyplanner.Resolution((), {})\n"
        "@storyplanner.hookimpl\n"
        "def register_resolvers(register): register('nobody', Nobody)\n"
    )
    reading = Reading(extractor="parser:resolver=nobody")
    (story,) = storyplanner.events(Document("a", "Ada ran."), reading, plugins=[tmp_path / "nobody.py"])
    assert (story.cast, story.events[0].subject.word) == ((), "ada")


def test_no_way_to_fetch_the_model(tmp_path, monkeypatch):
    from storyplanner.planner import locate_pipeline

    (tmp_path / "micromamba").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "micromamba").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("STORYPLANNER_CACHE", str(tmp_path / "cache"))
    with pytest.raises(StoryplannerError, match="download failed"):
        locate_pipeline("en_core_web_trf")
    monkeypatch.setenv("STORYPLANNER_CACHE", str(tmp_path / "micromamba" / "cache"))
    with pytest.raises(StoryplannerError, match="STORYPLANNER_CACHE"):
        locate_pipeline("en_core_web_trf")
