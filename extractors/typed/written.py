"""Reads events that are written out: in the notation that `events` shows, or as its JSON."""

import msgspec

from storyplanner.extractors.lexicon import NOUNS, Traits, name_traits, noun_traits
from storyplanner.planner import Member, Story, StoryplannerError, names_only, read_events

_PERSONS = {"I": 1, "we": 1, "you": 2}


def character(word: str) -> Member | None:
    """Return whom a pronoun, a name or a noun stands for on its own, or None for a thing."""
    if word in _PERSONS:
        return Member(0, word, person=_PERSONS[word], plural=word == "we")
    if word[0].isupper():
        known = name_traits(word.split()[0].lower()) or Traits("person")
        return Member(0, word, known.kind, known.gender, named=True)
    if (traits := noun_traits(word)) is None:
        return None
    plural = word in ("police", "people")
    return Member(0, word, traits.kind, traits.gender, plural=plural, noun=word, minor=word in NOUNS["children"])


def _from_json(text: str, what: str) -> Story:
    try:
        story = msgspec.convert({"id": what, **msgspec.json.decode(text, type=dict)}, Story)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise StoryplannerError(
            f"The {what} looks like JSON, but isn't a story as `events` prints one: {error}."
        ) from error
    count = len(story.cast)
    numbered = [member.id for member in story.cast] == list(range(count))
    tied = all(0 <= tie.other < count for member in story.cast for tie in member.ties)
    if not (numbered and tied and names_only(count, story.events, story.cast)):
        raise StoryplannerError(f"The {what} refers to someone who isn't in its cast.")
    return story.replace(cast=tuple(m.replace(minor=m.minor or m.noun in NOUNS["children"]) for m in story.cast))


def _with_ages(story: Story) -> Story:
    """Take ages from events such as "turn(Nora, ten)" and "be(Nora, a pupil)"."""
    cast = list(story.cast)
    for event in story.events:
        if event.verb in ("be", "turn") and event.subject and (id := event.subject.entity) is not None:
            from storyplanner.extractors.ages import ADULT, means_childhood, years_in  # it loads spaCy

            phrases = [event.adjective, event.object.word if event.object else ""]
            phrases += [f"{oblique.preposition} {oblique.argument.word}" for oblique in event.obliques]
            for phrase in filter(str.strip, phrases):
                if (years := years_in(phrase)) is not None:
                    cast[id] = cast[id].replace(age=years, minor=cast[id].minor or years < ADULT)
                elif means_childhood(phrase):
                    cast[id] = cast[id].replace(minor=True)
    return story.replace(cast=tuple(cast))


def explicit_events(text: str, what: str = "text") -> Story | None:
    """Return the story of a text in the notation or in JSON, or None for prose."""
    if text.lstrip().startswith('{"'):
        return _from_json(text, what)
    story = read_events(text, character)
    return story and _with_ages(story)
