"""The Story Cloze Test (Mostafazadeh et al. 2016): which of two sentences ends a four-sentence story?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.extractors.extractor import Document
from storyplanner.extractors.files import open_text
from storyplanner.extractors.tables import read_table
from storyplanner.planner import Context, Event, Story, StoryplannerError, masked, renumbered, text_digest

_OPENING = [f"inputsentence{number}" for number in range(1, 5)]
_ENDINGS = ["randomfifthsentencequiz1", "randomfifthsentencequiz2"]
_ANSWER = "answerrightending"


def _rows(file: Path) -> Iterator[tuple[str, list[str], int]]:
    def refuse(line: int, cause: str) -> None:
        raise StoryplannerError(f"{file}, line {line}: {cause}.")

    with open_text(file) as stream:
        wanted = "the Story Cloze columns InputSentence1 to 4, RandomFifthSentenceQuiz1 and 2, and AnswerRightEnding"
        for line, row in read_table(file, stream, {*_OPENING, *_ENDINGS, _ANSWER}.issubset, wanted, refuse):
            if (answer := row[_ANSWER].strip().removesuffix(".0")) not in ("1", "2"):
                refuse(line, f"AnswerRightEnding is {answer!r}, not 1 or 2")
            opening = " ".join(row[key].strip() for key in _OPENING)
            yield opening, [row[key].strip() for key in _ENDINGS], int(answer) - 1


def _question(opening: Story, wholes: Sequence[Story], answer: int) -> Question:
    """The context comes from the opening read alone, so that neither ending can colour it."""
    cast = list(renumbered(opening.cast, range(len(opening.cast))))
    known = {mention.start: member.id for member in opening.cast for mention in member.mentions}
    choices: list[tuple[Event, ...]] = []
    for whole in wholes:
        ids = {}
        for member in whole.cast:
            ids[member.id] = next((known[m.start] for m in member.mentions if m.start in known), len(cast))
            if ids[member.id] == len(cast):
                cast.append(member.replace(id=len(cast), mentions=(), owner=None))
        ending = [
            event for event in whole.events if event.sentence >= min(len(opening.sentences), len(whole.sentences) - 1)
        ]
        choices.append(tuple(masked(event, ids.__getitem__, cast) for event in ending))
    context = Context(tuple(masked(event, int, cast) for event in opening.events), tuple(cast))
    return Question(wholes[answer].digest, context, tuple(choices), answer)


def story_cloze_questions(
    files: Sequence[Path], extract: Callable[[Iterable[Document]], Iterable[Story]], half: str
) -> QuestionSet:
    """Read the published CSV. `half` is "dev" or "test" for the rows with an even or odd hash, or "all"."""
    rows = [row for file in files for row in _rows(file) if half in ("all", ("dev", "test")[text_digest(row[0]) % 2])]
    texts = (text for opening, endings, _ in rows for text in (opening, *(f"{opening} {end}" for end in endings)))
    stories = iter(extract(Document("", text) for text in texts))
    questions = [_question(next(stories), [next(stories), next(stories)], answer) for _, _, answer in rows]
    return QuestionSet(task="story-cloze", questions=questions)
