"""Reads MCNC questions as Granroth-Wilding's released generator writes them, one to a file."""

import re
from collections.abc import Sequence
from pathlib import Path

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.extractors.files import open_text
from storyplanner.planner import (
    Argument,
    Context,
    Event,
    Gender,
    Member,
    Oblique,
    StoryplannerError,
    masked,
    mentioned,
    renumbered,
    text_digest,
)

_SECTION = re.compile(r"^(Entity|Context|Choices|Target|Document|Entities|Events):[ \t]*$", re.MULTILINE)
_ESCAPES = {"@comma@": ",", "@semicolon@": ";", "@slash@": "/"}
_GENDERS: dict[str, Gender] = {"FEMALE": "female", "MALE": "male", "NEUTER": "neuter"}
_PRONOUNS = frozenset(
    [
        "i",
        "me",
        "my",
        "we",
        "us",
        "our",
        "you",
        "your",
        "he",
        "him",
        "his",
        "she",
        "her",
        "it",
        "its",
        "they",
        "them",
        "their",
    ]
)


def is_question_file(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return re.match(rb"(?:\xef\xbb\xbf)?\s*Entity:\s*\n\d", stream.read(40)) is not None


def _unescape(text: str) -> str:
    return re.sub("|".join(_ESCAPES), lambda match: _ESCAPES[match[0]], text)


def _argument(text: str) -> Argument | None:
    if text == "None":
        return None
    if re.fullmatch(r"entity-\d+", text):
        return Argument("", int(text.removeprefix("entity-")))
    return Argument(_unescape(text).lower())


def _event(line: str) -> Event:
    _, lemma, *rest = (part.strip() for part in line.split(" / "))
    fields = dict(part.split("=", 1) for part in rest)
    preposition, _, noun = fields["iobj"].partition(",")
    indirect = _argument(noun) if noun else None
    event = Event(
        _unescape(lemma).replace("+", " "),
        _argument(fields["subj"]),
        _argument(fields["obj"]),
        () if indirect is None else (Oblique(_unescape(preposition), indirect),),
    )
    if fields["type"] == "predicative" and event.object is not None:
        return event.replace(object=None, adjective=event.object.word)
    return event


def _member(line: str) -> Member:
    number, _, rest = line.partition(": ")
    fields = dict(part.split("=", 1) for part in rest.split(" // "))
    heads = []
    for mention in fields.get("mentions", "").split("/"):
        parts = mention.strip().split(";")
        if len(parts) > 2 and (span := re.findall(r"\d+", parts[0] + parts[-1])) and len(span) == 4:
            start, _, first, last = map(int, span)
            heads += _unescape(parts[1])[first - start : last - start].split()[-1:]
    name = next((head for head in heads if head.lower() not in _PRONOUNS), "")
    return Member(
        int(number),
        name or "".join(heads[:1]),
        gender=_GENDERS.get(fields.get("gender", ""), "unknown"),
        plural=fields.get("number") == "PLURAL",
        named=name[:1].isupper(),
        noun=name if name.islower() else "",
    )


def _question(file: Path) -> Question:
    with open_text(file) as stream:
        _, *pieces = _SECTION.split("\n".join(stream.read().splitlines()))
    sections = {name: text.strip().splitlines() for name, text in zip(pieces[::2], pieces[1::2], strict=True)}
    context, choices = ([_event(line) for line in sections[name] if line.strip()] for name in ("Context", "Choices"))
    listed = {member.id: member for member in map(_member, filter(None, sections.get("Entities", ())))}
    order = list(dict.fromkeys([int(sections["Entity"][0]), *mentioned(context), *mentioned(choices), *listed]))
    ids = {old: new for new, old in enumerate(order)}
    cast = renumbered([listed.get(old, Member(old, "")).replace(owner=None) for old in order], range(len(order)))
    answer = range(len(choices))[int(sections["Target"][0])]
    before = Context(tuple(masked(event, ids.__getitem__, cast) for event in context), cast, 0)
    document = text_digest("".join(sections.get("Document", ())) or file.name)
    return Question(document, before, tuple((masked(event, ids.__getitem__, cast),) for event in choices), answer)


def read_authors_questions(files: Sequence[Path]) -> QuestionSet:
    """Return the questions of some files. They follow the paper's protocol."""
    questions = []
    for file in files:
        try:
            questions.append(_question(file))
        except (ValueError, LookupError) as error:
            raise StoryplannerError(
                f"{file} is not a whole MCNC question ({type(error).__name__}: {error})."
            ) from error
        if len(questions[-1].choices) != len(questions[0].choices):
            raise StoryplannerError(f"{file} has another number of choices than {files[0]}.")
    return QuestionSet(task="mcnc", protocol="paper", questions=questions)
