"""Reads events that are written out: in the notation that `events` shows, or as its JSON."""

import re

import msgspec

from storyplanner.planner import Argument, Event, Member, Oblique, Story, StoryplannerError, names_only

_CALL = re.compile(r"(?:(not\b)? ?([a-z]+)?: )?([a-z][a-z -]{0,40})\(([^()]*)\)[ \t]*[;.,\n]?\s*")
_PREPOSITION = re.compile(r"(to|with|in|for|from|on|at|into|of|as|about|against|off|through|over|out of) (.+)")
_PERSONS = {"I": 1, "we": 1, "you": 2}


def _written_member(word: str, id: int) -> Member | None:
    from storyplanner.extractors.lexicon import Traits, name_traits, noun_traits

    if word in _PERSONS:
        return Member(id, word, person=_PERSONS[word], plural=word == "we")
    if word[0].isupper():
        known = name_traits(word.split()[0].lower()) or Traits("person")
        return Member(id, word, known.kind, known.gender, named=True)
    traits = noun_traits(word)
    return traits and Member(id, word, traits.kind, traits.gender, plural=word in ("police", "people"), noun=word)


def explicit_events(text: str, what: str = "text") -> Story | None:
    """Read events written as `events` shows them, "rob(Ada, bank); arrest(police, Ada)", or as its JSON."""
    if text.lstrip().startswith('{"'):
        try:
            story = msgspec.convert({"id": "seed", **msgspec.json.decode(text, type=dict)}, Story)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise StoryplannerError(
                f"The {what} looks like JSON, but isn't a story as `events` prints one: {error}."
            ) from error
        if [member.id for member in story.cast] != list(range(len(story.cast))) or not names_only(
            len(story.cast), story.events, story.cast
        ):
            raise StoryplannerError(f"The {what} refers to someone who isn't in its cast.")
        return story
    calls = list(_CALL.finditer(text.strip()))
    if not calls or "".join(call[0] for call in calls) != text.strip():
        return None
    cast: dict[str, Member] = {}

    def argument(word: str) -> Argument | None:
        if word in ("", "_"):
            return None
        if member := cast.get(word) or _written_member(word, len(cast)):
            cast[word] = member
            return Argument(word, member.id, member.plural)
        return Argument(word, determiner="the")

    events = []
    for call in calls:
        parts = [part.strip() for part in call[4].split(",") if part.strip() != "..."]
        phrases = [_PREPOSITION.fullmatch(part) for part in parts]
        core = [part for part, phrase in zip(parts, phrases, strict=True) if not phrase]
        if len(core) > 2:
            raise StoryplannerError(
                f"{call[0].strip()!r} has more than a subject and an object. Give the rest a preposition."
            )
        verb = call[3].strip()
        adjective = core.pop() if verb == "be" and len(core) == 2 else ""
        subject, target = map(argument, [*core, "", ""][:2])
        obliques = tuple(Oblique(phrase[1], noun) for phrase in phrases if phrase and (noun := argument(phrase[2])))
        events.append(Event(verb, subject, target, obliques, adjective, bool(call[1]), call[2] or ""))
    return Story("seed", cast=tuple(cast.values()), events=tuple(events))
