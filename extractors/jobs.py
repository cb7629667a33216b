"""Runs the one extraction job, a shard's worth of texts to Parquet bytes: here, in processes, or on a Dask cluster."""

import gc
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from storyplanner.extractors.extractor import Document, Extractor, make_extractor
from storyplanner.planner import Registry, StoryplannerError, shard_bytes

K = TypeVar("K")

SHARD_CHARACTERS = 400_000  # a few seconds of work, which is the most that a killed run loses on each core
_CONNECT_SECONDS = 10
_IDLE_SECONDS = 5  # after which a worker exits, so that a killed run leaves none behind


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut documents into shards. The cuts depend on the input alone, so every run makes the same ones."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 100
        if size >= SHARD_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _extract(extractor: Extractor, documents: Sequence[Document]) -> bytes:
    from threadpoolctl import threadpool_limits

    collecting = gc.isenabled()
    gc.disable()  # searching the tokens for cycles while they are made takes an eighth of the time
    try:
        with threadpool_limits(1):  # the matrices are too small for threads, and the result mustn't depend on them
            return shard_bytes(list(extractor.extract(documents)))
    finally:
        if collecting:
            gc.enable()


@cache
def _remote_extractor(spec: str, plugins: tuple[Path, ...], expected: str) -> Extractor:
    extractor = make_extractor(spec, Registry(plugins))
    if extractor.describe() != expected:
        raise StoryplannerError(f"A worker has {extractor.describe()}, not {expected}. Install the same on each.")
    return extractor


def _remote_job(setting: tuple[str, tuple[Path, ...], str], documents: Sequence[Document]) -> bytes:
    return _extract(_remote_extractor(*setting), documents)


@dataclass(frozen=True)
class Runner:
    extractor: Extractor
    jobs: int = 1
    scheduler: str | None = None

    def run(self, work: Iterable[tuple[K, Sequence[Document]]]) -> Iterator[tuple[K, bytes]]:
        """Yield each batch's key and shard, in order. Only a few are in hand at once, so memory stays flat."""
        work = iter(work)
        opening = list(islice(work, 2))
        if self.scheduler is None and (self.jobs == 1 or len(opening) < 2):
            yield from ((key, _extract(self.extractor, batch)) for key, batch in chain(opening, work))
            return
        setting = (self.extractor.spec, self.extractor.registry.files, self.extractor.describe())
        with self._processes() if self.scheduler is None else self._cluster() as (submit, width):
            pending: deque[tuple[K, Any]] = deque()
            for key, batch in chain(opening, work):
                pending.append((key, submit(_remote_job, setting, batch)))
                while pending and (len(pending) > 3 * width() or pending[0][1].done()):
                    yield pending[0][0], pending.popleft()[1].result()
            while pending:
                yield pending[0][0], pending.popleft()[1].result()

    @contextmanager
    def _processes(self) -> Iterator[tuple[Callable[..., Any], Callable[[], int]]]:
        import loky

        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        executor = loky.ProcessPoolExecutor(
            self.jobs, timeout=_IDLE_SECONDS, env=threads, initializer=_ignore_interrupts
        )
        try:
            yield executor.submit, lambda: self.jobs
        except loky.BrokenProcessPool as error:
            raise StoryplannerError("A worker process died (out of memory?). Run it again to go on.") from error
        finally:
            executor.shutdown(kill_workers=True)

    @contextmanager
    def _cluster(self) -> Iterator[tuple[Callable[..., Any], Callable[[], int]]]:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise StoryplannerError("--scheduler needs Dask. Install storyplanner with its [dask] extra.") from None
        try:
            client = Client(self.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise StoryplannerError(f"No Dask scheduler answers at {self.scheduler}: {error}") from error
        with client:
            try:
                yield client.submit, lambda: max(sum(client.nthreads().values()), 1)
            except KilledWorker as error:
                raise StoryplannerError(f"Workers keep dying on one shard (out of memory?): {error}") from error


def _ignore_interrupts() -> None:
    """Ctrl-C reaches every process in the group, and only the main one should answer it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
