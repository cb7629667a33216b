"""The Python API for the harnesses."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from storyplanner.eval import harness
from storyplanner.eval.authors_format import is_question_file, read_authors_questions
from storyplanner.eval.cloze import cloze_questions
from storyplanner.eval.extraction import extraction_report
from storyplanner.eval.mcnc import STOP_EVENTS, mcnc_questions
from storyplanner.eval.ordering import ordering_questions
from storyplanner.eval.prediction import prediction_questions
from storyplanner.eval.questions import QuestionSet
from storyplanner.eval.report import Report
from storyplanner.eval.story_cloze import story_cloze_questions
from storyplanner.extractors.extractor import make_extractor
from storyplanner.packs import open_pack
from storyplanner.planner import SENTENCE_ENCODINGS, Pack, Story, StoryplannerError, spec_name, unknown
from storyplanner.reading import Inputs, Plugins, Reading, as_registry, events, listed

PackSource = str | PathLike[str] | Pack

TASKS = ("mcnc", "ordering", "prediction", "cloze", "story-cloze", "extraction", "plots")
_QUESTION_TASKS = TASKS[:5]
_COUNT, _COUNTS = 10_000, {"cloze": 1000}  # questions to ask, unless told


def _files(inputs: Inputs) -> list[Path]:
    return [Path(item) for item in listed(inputs) if isinstance(item, str | PathLike)]


def _ready_made(files: Sequence[Path]) -> QuestionSet | None:
    """Return the questions in a file that we saved, or in the authors' files, if that is what the input is."""
    if len(files) == 1 and files[0].is_file():
        with files[0].open("rb") as stream:
            if b'"storyplanner-' in stream.read(60):
                return QuestionSet.load(files[0])
    inside = [f for path in files for f in (sorted(path.glob("*.txt")) if path.is_dir() else [path])]
    return read_authors_questions(inside) if inside and is_question_file(inside[0]) else None


def questions(
    task: str,
    inputs: Inputs,
    pack: PackSource = "films",
    *,
    protocol: str | None = None,
    encoding: str | None = None,
    context: int = 8,
    count: int | None = None,
    half: str = "all",
    random_seed: int = 0,
    reading: Reading | None = None,
    plugins: Plugins = (),
) -> QuestionSet:
    """Build a task's questions from stories, or load them from a saved set or the MCNC authors' files.

    `protocol` is "strict" unless given, and `encoding` is "verb-patient". `count` is the most to ask: 10,000 unless
    given, or 1,000 for cloze. The pack supplies the stop events.
    """
    for what, name, names in (
        ("task", task, _QUESTION_TASKS if task in TASKS else TASKS),
        ("protocol", protocol, ("strict", "paper")),
        ("encoding", encoding, SENTENCE_ENCODINGS),
        ("half", half, ("all", "dev", "test")),
    ):
        if name is not None and name not in names:
            raise unknown(what, name, names, "Available")
    if context < 1 or (count is not None and count < 1):
        raise StoryplannerError("The context and the number of questions must each be 1 or more.")
    if (ready := _ready_made(_files(inputs))) is not None:
        for what, wanted, found in (
            ("task", task, ready.task),
            ("protocol", protocol, ready.protocol),
            ("encoding", encoding, ready.encoding),
        ):
            if wanted and found and wanted != found:
                raise StoryplannerError(f"These questions were made for the {what} {found!r}, not {wanted!r}.")
        return ready
    opened = open_pack(pack, as_registry(plugins))
    clean_digests: dict[int, int] = {}

    def stories(source: Inputs) -> Iterator[Story]:
        for story in events(source, reading, plugins=opened.registry):
            if story.clean_digest not in (0, story.digest):
                clean_digests[story.digest] = story.clean_digest
            yield story

    commonest = list(opened.predicate_grs)
    protocol, encoding, count = protocol or "strict", encoding or "verb-patient", count or _COUNTS.get(task, _COUNT)
    if task == "story-cloze":
        asked = story_cloze_questions(_files(inputs), stories, half)
    elif task == "cloze":
        asked = cloze_questions(stories(inputs), commonest, context, count, random_seed)
    elif task == "mcnc":
        asked = mcnc_questions(stories(inputs), commonest[:STOP_EVENTS], protocol, context, count, random_seed)
    elif task == "ordering":
        asked = ordering_questions(stories(inputs), encoding, count, random_seed)
    else:
        asked = prediction_questions(stories(inputs), protocol, encoding, count, random_seed)
    asked.clean_digests = clean_digests
    return asked


def evaluate(
    asked: QuestionSet,
    pack: PackSource = "films",
    scorers: str | Sequence[str] = (),
    *,
    allow_seen: bool = False,
    plugins: Plugins = (),
) -> Report:
    """Put questions to scorers and to the task's controls. By default, every scorer of the pack that can serve it.

    Raises `StoryplannerError` if the pack was trained on any of the stories, unless `allow_seen`.
    """
    opened = open_pack(pack, as_registry(plugins))
    specs = [scorers] if isinstance(scorers, str) else list(scorers) or _serving(opened, asked)
    return harness.run(asked, opened, specs, allow_seen)


def _serving(pack: Pack, asked: QuestionSet) -> list[str]:
    specs: dict[str, None] = {}
    controls = pack.registry.controls()
    for spec in reversed([spec for spec in pack if spec_name(spec) not in controls]):
        try:
            scorer = pack[spec].for_task(asked.key)
        except StoryplannerError:
            if spec_name(spec) in pack.registry.scorers:
                pack[spec]  # a damaged scorer is an error, where one that can't serve the task is only left out
            continue
        if scorer.ordered or asked.task != "ordering":
            specs[scorer.spec] = None
    return list(specs)


def evaluate_extraction(gold: Inputs, extractor: str = "parser", *, plugins: Plugins = ()) -> Report:
    """Measure an extractor against LitBank JSON Lines (chain F1) or PropBank CoNLL-U (main verbs and patients)."""
    return extraction_report(make_extractor(extractor, as_registry(plugins)), _files(gold))
