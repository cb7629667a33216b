"""Reads what a writer types (seeds, goals and steps) against the cast that the story has so far."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

import msgspec

from storyplanner.extractors.extractor import Document, Extractor, storable
from storyplanner.extractors.language import looks_foreign
from storyplanner.planner import (
    Argument,
    Event,
    Member,
    Oblique,
    Pattern,
    Step,
    Story,
    StoryplannerError,
    Tense,
    check_tree,
    masked,
)

MAX_SEED_WORDS = 20_000

_CALL = re.compile(r"(?:(not\b)? ?([a-z]+)?: )?([a-z][a-z -]{0,40})\(([^()]*)\)[ \t]*[;.,\n]?\s*")
_PREPOSITION = re.compile(r"(to|with|in|for|from|on|at|into|of|as|about|against|off|through|over|out of) (.+)")
_DETERMINERS = ("a", "an", "the", "my", "his", "her", "their", "our")
_TRADE = re.compile(r"\w{3}(?:ist|ian|er|or|eur|ant|boy|girl|maid)$")
_PERSONS = {"I": 1, "we": 1, "you": 2}


def tense_of(events: Sequence[Event]) -> Tense:
    """Return the tense that a story goes on in: that of most of its last few narrated events."""
    narrated: Sequence[Tense] = [event.tense for event in events if not event.quoted and event.tense][-5:]
    return max(reversed(narrated), key=narrated.count, default="present")


def _written_member(word: str, id: int) -> Member | None:
    from storyplanner.extractors.lexicon import Traits, name_traits, noun_traits

    if word in _PERSONS:
        return Member(id, word, person=_PERSONS[word], plural=word == "we")
    if word[0].isupper():
        known = name_traits(word.split()[0].lower()) or Traits("person")
        return Member(id, word, known.kind, known.gender, named=True)
    traits = noun_traits(word)
    return traits and Member(id, word, traits.kind, traits.gender, plural=word in ("police", "people"), noun=word)


def explicit_events(text: str) -> Story | None:
    """Read events written as `events` shows them, "rob(Ada, bank); arrest(police, Ada)", or as its JSON."""
    if text.lstrip().startswith('{"'):
        try:
            story = msgspec.convert({"id": "seed", **msgspec.json.decode(text, type=dict)}, Story)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise StoryplannerError(
                f"The seed looks like JSON, but isn't a story as `events` prints one: {error}."
            ) from error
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


def _recased(text: str) -> str:
    """Give capitals to a text that was typed all in one case, since names are told by them."""
    from spacy.lang.en.stop_words import STOP_WORDS

    from storyplanner.extractors.lexicon import name_traits
    from storyplanner.extractors.words import parts_of_speech

    if not (text.islower() or text.isupper()) or not text.isascii():
        return text

    def word(match: re.Match[str]) -> str:
        before = text[max(match.start() - 6, 0) : match.start()].lower().split() or [""]
        common = parts_of_speech(match[0]) - {"NOUN"} or match[0] in STOP_WORDS or before[-1] in _DETERMINERS
        named = match[0] == "i" or (name_traits(match[0]) and not common)
        opens = before[-1][-1:] in ".!?"
        return match[0].capitalize() if opens or named else match[0]

    return re.sub(r"(?<!')\b[a-z]+", word, text.lower())


def _with_agents(story: Story) -> Story:
    """Make a character of a subject such as "a florist", which looks like a trade but isn't a listed one."""
    from storyplanner.extractors.lexicon import NOUNS

    cast = list(story.cast)
    ids: dict[str, int] = {}
    for subject in (event.subject for event in story.events):
        if (
            subject
            and subject.entity is None
            and subject.word not in (*ids, *NOUNS["not_trades"])
            and _TRADE.search(subject.word)
        ):
            ids[subject.word] = len(cast)
            name = subject.word + "s" * subject.plural
            cast.append(Member(len(cast), name, plural=subject.plural, noun=subject.word))

    def cast_in(argument: Argument | None) -> Argument | None:
        if argument is None or argument.entity is not None or argument.word not in ids:
            return argument
        return argument.replace(word=cast[ids[argument.word]].name, entity=ids[argument.word])

    events = (
        event.replace(
            subject=cast_in(event.subject),
            object=cast_in(event.object),
            obliques=tuple(oblique.replace(argument=cast_in(oblique.argument)) for oblique in event.obliques),
        )
        for event in story.events
    )
    return story.replace(cast=tuple(cast), events=tuple(events))


class Phrasing:
    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor

    def stories(self, texts: Iterable[str], what: str = "seed") -> Iterator[Story | StoryplannerError]:
        """Read several texts at once, each as prose or as explicit events. One that can't be read gives its error."""

        def sorted_out(text: str) -> Story | Document | StoryplannerError:
            try:
                if (story := explicit_events(checked(text, what))) is None and looks_foreign(text):
                    raise StoryplannerError(
                        f"The {what} doesn't look like English, the only language that can be read."
                    )
                return story or Document(what, _recased(storable(text)))
            except StoryplannerError as error:
                return error

        every, prose = tee(map(sorted_out, texts))
        parsed = self.extractor.extract(item for item in prose if isinstance(item, Document))
        return (_with_agents(next(parsed)) if isinstance(item, Document) else item for item in every)

    def step(self, text: str, cast: Sequence[Member], recent: Sequence[Event]) -> Step:
        """Read a sentence as the next step of a story. Anyone whom the cast doesn't have enters with it."""
        if isinstance(story := next(self.stories([text], "step")), StoryplannerError):
            raise story
        check_tree([(None, Step(text, story.events, story.cast))], "The step")
        latest = [cast[entity] for event in reversed(recent) for entity in event.entities()]
        whole = list(cast)
        ids: dict[int, int] = {}
        for member in story.cast:
            owner = ids.get(member.owner)  # type: ignore[arg-type]
            known = (m for m in (*latest, *cast) if m.id not in ids.values() and _is_same(member, m, owner))
            ids[member.id] = next((m.id for m in known), len(whole))
            if ids[member.id] == len(whole):
                whole.append(member.replace(id=len(whole), mentions=(), owner=owner))
        events = tuple(masked(e, ids.__getitem__, whole).replace(quoted=e.quoted) for e in story.events)
        return Step(storable(text), events, tuple(whole[len(cast) :]), typed=True)

    def pattern(self, text: str, cast: Sequence[Member], recent: Sequence[Event]) -> tuple[Pattern, tuple[Member, ...]]:
        """Read a goal, a waypoint or something to avoid: a sentence, or a bare word. Also return whom it brings in."""
        from storyplanner.extractors.words import GRAMMAR, lemma

        first, *rest = checked(text, "goal").strip(" .!").lower().removeprefix("to ").split() or [""]
        phrase = " ".join([lemma(first, "VB"), *rest])
        if first.isalpha() and (
            not rest
            or phrase in GRAMMAR["idioms"]
            or (len(rest) == 1 and rest[0] in (*GRAMMAR["particles"], "in", "on"))
        ):
            return Pattern(Event(phrase), text), ()
        step = self.step(text, cast, recent)
        events = [event for event in step.events if not event.clause] or step.events
        if not events:
            raise StoryplannerError(
                f'No event was found in {text!r}. Write a sentence such as "Ada marries Ben", or a verb.'
            )
        if len(events) > 1 and all(event.verb == events[0].verb and event.object is None for event in events):
            events = [_mutual(*events[:2])]
        elif len(events) > 1:
            raise StoryplannerError(
                f"{text!r} has {len(events)} events. Give one at a time, the earlier ones with --via."
            )
        return Pattern(events[0], text), step.cast


def _mutual(first: Event, second: Event) -> Event:
    """Return "Ada marries Ben" for the two events of "Ada and Ben marry"."""
    if first.verb in ("marry", "wed", "meet", "kiss", "divorce", "embrace", "fight") or second.subject is None:
        return first.replace(object=second.subject)
    return first.replace(obliques=(*first.obliques, Oblique("with", second.subject)))


def checked(text: str, what: str) -> str:
    """Return a text that is neither empty nor past the limit."""
    if not text.strip():
        raise StoryplannerError(
            f'The {what} is empty. Write a sentence in which something happens, such as "Ada robbed a bank."'
        )
    if len(text) > 20 * MAX_SEED_WORDS or len(text.split()) > MAX_SEED_WORDS:
        raise StoryplannerError(f"The {what} is over the limit of {MAX_SEED_WORDS:,} words. Give its last part.")
    return storable(text)


def _is_same(new: Member, old: Member, owner: int | None) -> bool:
    if new.person != 3 or old.person != 3:
        return (new.person, new.plural) == (old.person, old.plural)
    if new.named:
        words, others = set(new.name.lower().split()), set(old.name.lower().split())
        return words <= others or (old.named and others <= words)
    if new.noun:
        return new.noun == old.noun and new.plural == old.plural and (owner is None or old.owner in (owner, None))
    return old.animate and new.plural == old.plural and old.gender in (new.gender, "unknown")
