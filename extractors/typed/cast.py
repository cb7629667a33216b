"""Applies a writer's statements about the cast, such as "Ines: woman, 34, Tomas's sister", to a seed."""

import re
from collections.abc import Iterable, Sequence

from storyplanner.extractors.ages import ADULT, means_childhood, years_in
from storyplanner.extractors.lexicon import NOUNS, name_traits, noun_traits
from storyplanner.extractors.typed.written import character
from storyplanner.extractors.words import parts_of_speech
from storyplanner.planner import Argument, Event, Member, Passage, StoryplannerError, Tie

_EXAMPLE = "Ines: woman, 34, Tomas's sister"
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_OWNED = re.compile(r"(?:(?P<other>.+?)(?:'s|(?<=s)')|(?P<pronoun>[Mm]y|[Oo]ur|[Yy]our)) (?P<noun>.+)")
_OF = re.compile(r"(?P<noun>.+?) (?:of|to) (?P<other>(?:the |[A-ZÀ-ÞĀ-Ž]).+)")
_OWNERS = {"my": "I", "our": "we", "your": "you"}
_MARKS: dict[str, dict[str, object]] = {
    **{word: {"gender": "female"} for word in ("female", "she", "she/her", "f")},
    **{word: {"gender": "male"} for word in ("male", "he", "he/him", "m")},
    **{word: {"gender": "unknown"} for word in ("nonbinary", "non-binary", "they", "they/them")},
    **{word: {"dead": True} for word in ("dead", "late", "deceased")},
    **{word: {"dead": False} for word in ("alive", "living")},
    **{word: {"kind": word, "gender": "neuter"} for word in ("place", "thing")},
    **{word: {"kind": "person"} for word in ("person", "human")},
    "animal": {"kind": "animal"},
    "plural": {"plural": True},
    "adult": {},
}


class _Cast:
    """A seed's cast while it is being corrected."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = list(members)

    def find(self, name: str) -> int:
        """Return the id of whoever goes by a name or a noun. Someone new is added."""
        name = _ARTICLE.sub("", {"me": "I", "narrator": "I", "the narrator": "I"}.get(name.lower(), name))
        words = set(name.lower().split())
        fitting = [member for member in self.members if member.name.lower() == name.lower()] or [
            member
            for member in self.members
            if words <= {*member.name.lower().split(), member.noun}
            or (member.named and set(member.name.lower().split()) <= words)
        ]
        if len(fitting) > 1:
            raise StoryplannerError(f"{name!r} could be {' or '.join(m.name for m in fitting)}. Give a fuller name.")
        if fitting:
            return fitting[0].id
        name = name.title() if name.islower() and name_traits(name) and not noun_traits(name) else name
        new = character(name) or Member(0, name, noun=name.split()[-1])
        self.members.append(new.replace(id=len(self.members)))
        return len(self.members) - 1

    def apply(self, statement: str) -> None:
        name, colon, rest = " ".join(statement.replace("’", "'").split()).partition(":")
        facts = [fact for part in re.split(r"[,;]", rest) if (fact := part.strip(" ."))]
        if not (colon and name.strip() and facts):
            raise StoryplannerError(f'{statement!r} needs a name, a colon and what is true of them: "{_EXAMPLE}".')
        id = self.find(name.strip())
        for fact in facts:
            member = self._with_fact(self.members[id], _ARTICLE.sub("", fact))
            self.members[id] = member

    def _with_fact(self, member: Member, fact: str) -> Member:
        if fact.lower() == "adult" and (member.age is None or member.age >= ADULT):
            return member.replace(minor=False)
        if fact.lower() in _MARKS:
            return member.replace(**_MARKS[fact.lower()])
        if (years := years_in(fact)) is not None:
            # A child whose age the seed gives stays a minor, since the seed is shown as it was typed.
            member = member.replace(age=years, minor=years < ADULT or (member.age is not None and member.minor))
        elif means_childhood(fact) and (member.age is None or member.age < ADULT):
            member = member.replace(minor=True)
        if tie := _OWNED.fullmatch(fact) or _OF.fullmatch(fact):
            other = self.find(tie["other"] or _OWNERS[tie["pronoun"].lower()])
            if other == member.id:
                raise StoryplannerError(f"{member.name} can't be {fact!r}. Name someone else.")
            return _tied(member, tie["noun"].lower(), other)
        if noun_traits(fact.split()[-1].lower()) or (years is None and not means_childhood(fact)):
            return _described(member, fact.lower())
        return member


def _described(member: Member, phrase: str) -> Member:
    """Return a member as "woman", "retired judge" or "late husband" describes them."""
    *adjectives, noun = phrase.split()
    uses, traits = parts_of_speech(noun), noun_traits(noun)
    if traits is None and (not noun.replace("-", "").isalpha() or "ADJ" in uses or (uses and "NOUN" not in uses)):
        raise StoryplannerError(
            f"Can't tell what {phrase!r} says of {member.name}. Give a sex, an age, a noun, a tie, or one of "
            f'dead, alive, adult, animal, place and thing: "{_EXAMPLE}".'
        )
    for adjective in adjectives:
        member = member.replace(**_MARKS.get(adjective, {}))
    if traits is not None:
        member = member.replace(kind=traits.kind, gender="unknown" if member.gender == "neuter" else member.gender)
        member = member if traits.gender == "unknown" else member.replace(gender=traits.gender)
    if noun == member.noun or (noun in NOUNS["vague"] and member.noun) or (member.noun and not member.named):
        return member
    kept = () if member.owner is None else (Tie(member.noun, member.owner),)
    return member.replace(noun=noun, owner=None, ties=(*member.ties, *kept))


def _tied(member: Member, phrase: str, other: int) -> Member:
    """Return a member who is this to another, in place of whatever they were read to be to them."""
    if member.owner == other and member.named:
        member = member.replace(noun="", owner=None)
    member = member.replace(ties=tuple(tie for tie in member.ties if tie.other != other))
    described, noun = _described(member, phrase), phrase.split()[-1]
    if described.noun == noun and member.owner is None and member.noun in ("", noun, *NOUNS["vague"]):
        return described.replace(owner=other)
    return described.replace(noun=member.noun, owner=member.owner, ties=(*member.ties, Tie(noun, other)))


def _recast(event: Event, added: Sequence[Member]) -> Event:
    """Put members who were added in the place of the things that they were read as."""
    by_word = {member.name.lower(): member for member in added}

    def cast_in(argument: Argument) -> Argument:
        member = by_word.get(argument.word) if argument.entity is None else None
        return argument if member is None else argument.replace(word=member.name, entity=member.id)

    return event.replace(
        subject=event.subject and cast_in(event.subject),
        object=event.object and cast_in(event.object),
        obliques=tuple(oblique.replace(argument=cast_in(oblique.argument)) for oblique in event.obliques),
    )


def with_cast(passage: Passage, statements: Iterable[str]) -> Passage:
    """Return a seed's passage with its members corrected, and with any whom only the statements name added.

    Raises `StoryplannerError` for a statement that can't be read.
    """
    cast = _Cast(passage.cast)
    for statement in statements:
        cast.apply(statement)
    added = cast.members[len(passage.cast) :]
    ids = {member.name.lower(): member.id for member in added}
    return passage.replace(
        tokens=tuple(t.replace(entity=ids.get(t.text.lower())) if t.entity is None else t for t in passage.tokens),
        events=tuple(_recast(event, added) for event in passage.events),
        cast=tuple(cast.members),
    )
