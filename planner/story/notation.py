"""Casts and events for people to read and write, and as the JSON that `--format json` prints.

The notation holds an event's verb, the words of its arguments, its adjective and its marks, but not its tense:

    quoted not try: find(Ada, Ben, dead, under bed, ...)

"_" is a missing subject or object, and "..." a clause. A word that would be misread is quoted as in JSON.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.story.records import Argument, Event, Member, Oblique, Story

Lookup = Callable[[str], Member | None]  # the character that a name or a noun stands for, with any id

_LINKING = ("be", "become")  # a bare word after their subject is an adjective, so an object takes an article
_PREPOSITION = (
    "out of|because of|instead of|next to|about|above|across|after|against|along|among|around|as|at|before|behind|"
    "below|beneath|beside|between|beyond|by|despite|down|during|for|from|in|inside|into|like|near|of|off|on|onto|"
    "outside|over|past|since|through|throughout|to|toward|towards|under|until|up|upon|with|within|without"
)
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_VERB = r"[a-z][a-z -]{0,40}"
_MODALITY = r"[a-z-]+"
_CALL = re.compile(
    rf"(?:(?P<quoted>quoted\b)? ?(?P<negated>not\b)? ?(?P<modality>{_MODALITY}|{_QUOTED})?: )?"
    rf'(?P<verb>{_VERB}|{_QUOTED})\((?P<parts>(?:{_QUOTED}|[^()"])*+)\)[ \t]*[;.,\n]?\s*'
)
_PART = re.compile(rf'(?:{_QUOTED}|[^,"])+')
_OBLIQUE = re.compile(rf"({_PREPOSITION}|{_QUOTED}) (.+)", re.DOTALL)
_ARTICLE = re.compile(r"(?:(an?|the) )?(.*)", re.DOTALL)
_BARE_WORD = re.compile(rf"(?!(?:{_PREPOSITION}|an?|the|of) )[^\W_][\w'.-]*(?: [\w'.-]+)*")


def plain(value: Any) -> Any:
    """Return records as dicts and lists, with every field present."""
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if hasattr(value, "__struct_fields__"):
        return {name: plain(item) for name, item in structs.asdict(value).items()}
    return value


def show_member(member: Member) -> str:
    """Return "Ada (female person, thief)"."""
    gender = member.gender if member.gender in ("female", "male") else ""
    kind = " ".join(filter(None, ("plural" if member.plural else "", gender, member.kind)))
    return f"{member.name} ({kind}{f', {member.noun}' if member.named and member.noun else ''})"


def _written(word: str, bare: str | re.Pattern[str] = _BARE_WORD) -> str:
    return word if re.fullmatch(bare, word) and word == word.strip() else json.dumps(word, ensure_ascii=False)


def _read(written: str) -> str:
    return str(json.loads(written)) if re.fullmatch(_QUOTED, written) else written


def show_event(event: Event) -> str:
    """Return "not try: kill(Ada, Ben, with knife)"."""
    linking = event.verb in _LINKING
    parts = [_written(event.subject.word) if event.subject else "_"]
    if event.object:
        article = "a " if linking and not event.object.word[:1].isupper() else ""
        parts.append(article + _written(event.object.word))
    elif event.adjective and not linking:
        parts.append("_")
    if event.adjective:
        parts.append(_written(event.adjective))
    for oblique in event.obliques:
        parts.append(f"{_written(oblique.preposition, _PREPOSITION)} {_written(oblique.argument.word)}")
    if event.clause:
        parts.append("...")
    modality = event.modality and _written(event.modality, rf"(?!(?:not|quoted)\b){_MODALITY}")
    marks = " ".join(filter(None, ("quoted" if event.quoted else "", "not" if event.negated else "", modality)))
    return f"{marks and marks + ': '}{_written(event.verb, _VERB)}({', '.join(parts)})"


def _is_noun_phrase(part: str) -> bool:
    return part.startswith(("a ", "an ", "the ")) or _read(part)[:1].isupper()


def _read_call(call: re.Match[str], argument: Callable[[str], Argument | None]) -> Event:
    verb, parts = _read(call["verb"].strip()), [part.strip() for part in _PART.findall(call["parts"])]
    phrases = {part: phrase for part in parts if (phrase := _OBLIQUE.fullmatch(part))}
    core = [part for part in parts if part not in phrases and part != "..."]
    if len(core) == 2 and verb in _LINKING and not _is_noun_phrase(core[1]):
        core.insert(1, "_")
    subject, target, adjective, *rest = [*core, "", "", ""]
    if any(rest) or adjective[:1].isupper():
        raise StoryplannerError(
            f"{call[0].strip()!r} has more than a subject and an object. Give the rest a preposition."
        )
    doer, done_to = argument(subject), argument(target)
    nouns = ((phrases[part][1], argument(phrases[part][2])) for part in parts if part in phrases)
    return Event(
        verb,
        doer,
        done_to,
        tuple(Oblique(_read(preposition), noun) for preposition, noun in nouns if noun),
        adjective=_read(adjective),
        negated=bool(call["negated"]),
        modality=_read(call["modality"] or ""),
        clause="..." in parts,
        quoted=bool(call["quoted"]),
    )


def read_events(text: str, lookup: Lookup) -> Story | None:
    """Return the cast and events of "rob(Ada, bank); arrest(police, Ada)", or None if the text isn't in the notation.

    Raises `StoryplannerError` for an event with too many arguments.
    """
    calls, at, text = [], 0, text.strip()
    while call := _CALL.match(text, at):
        calls.append(call)
        at = call.end()
    if not calls or at < len(text):
        return None
    cast: dict[str, Member] = {}

    def argument(part: str) -> Argument | None:
        if part in ("", "_"):
            return None
        article, written = _ARTICLE.findall(part)[0]
        word = _read(written)
        if word and word not in cast and (member := lookup(word)):
            cast[word] = member.replace(id=len(cast))
        if word in cast:
            return Argument(word, cast[word].id, cast[word].plural)
        return Argument(word, determiner="a" if article in ("a", "an") else "the")

    events = tuple(_read_call(call, argument) for call in calls)
    return Story("", cast=tuple(cast.values()), events=events)


def show_story(cast: Sequence[Member], events: Sequence[Event]) -> str:
    return "\n".join(
        [f"cast: {'; '.join(map(show_member, cast)) or 'no one'}", *(f"  {show_event(e)}" for e in events)]
    )
