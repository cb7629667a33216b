"""Chooses how a sentence refers to each character: by a pronoun where that is clear, and otherwise by name."""

from collections.abc import Container, Sequence
from itertools import takewhile
from typing import Literal

from storyplanner.planner.language.inflection import WORDS, article
from storyplanner.planner.story.records import Member

Case = Literal["subject", "object", "possessive", "independent", "reflexive"]

_CASES: tuple[Case, ...] = ("subject", "object", "possessive", "independent", "reflexive")
_PRONOUNS = {
    "I": ("I", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "you": ("you", "you", "your", "yours", "yourself"),
    "female": ("she", "her", "her", "hers", "herself"),
    "male": ("he", "him", "his", "his", "himself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
_NAME_EVERY = 3  # sentences in a row about someone, after which their name comes back


def pronouns(member: Member) -> dict[Case, str]:
    """Return a member's pronoun in each case. A person of unknown gender is "they"."""
    if member.person == 2:
        key = "you"
    elif member.person == 1:
        key = "we" if member.plural else "I"
    elif _is_gendered(member):
        key = member.gender
    else:
        key = "they" if member.plural or member.kind == "person" else "it"
    return dict(zip(_CASES, _PRONOUNS[key], strict=True))


def possessive(phrase: str, plural: bool) -> str:
    return f"{phrase}'" if plural and phrase.endswith("s") else f"{phrase}'s"


def _is_gendered(member: Member) -> bool:
    return member.gender in ("female", "male") and not member.plural


class References:
    """The references of one sentence, asked for from left to right.

    `earlier` lists whom each sentence before it mentions, subject first. `subject` is this one's. `strangers` have not
    been mentioned yet.
    """

    def __init__(
        self,
        cast: Sequence[Member],
        earlier: Sequence[Sequence[int]],
        subject: int | None,
        strangers: Container[int] = (),
    ) -> None:
        self.cast, self.earlier, self.subject, self.strangers = cast, earlier, subject, strangers
        self.said: list[int] = []
        self.as_they: set[int] = set()  # single people whose last mention was "they", so that a verb can agree

    def refer(self, entity: int, case: Case, name: str = "", owned: int | None = None) -> str:
        """Return the words for a member. `name` stands in for their own, and `owned` is who is theirs."""
        member = self.cast[entity]
        pronominal = case == "reflexive" or member.person != 3 or member.name in WORDS["pronouns"]
        if pronominal or self._is_clear(member, case, owned):
            words = pronouns(member)[case]
        else:
            words = name or self.name(member)
            words = possessive(words, member.plural) if case in ("possessive", "independent") else words
        self.said.append(entity)
        if case == "subject":
            self.as_they = self.as_they | {entity} if words == "they" else self.as_they - {entity}
        return words

    def name(self, member: Member) -> str:
        """Return "Ada", "her father" or "the detective"."""
        if member.named:
            return self._proper_name(member)
        if " and " in member.name:
            return member.name
        if member.owner is not None and member.owner != member.id:
            owner = self.cast[member.owner]
            if owner.owner is None or owner.named:
                return f"{self.refer(owner.id, 'possessive', owned=member.id)} {member.name}"
        is_new = member.id in self.strangers and member.id not in self.said
        if is_new and member.name not in WORDS["unique"]:
            return f"{'some' if member.plural else article(member.name)} {member.name}"
        return f"the {member.name}"

    def _proper_name(self, member: Member) -> str:
        if member.kind == "thing" or (member.plural and " and " not in member.name):
            return f"the {member.name}"
        first, *rest = member.name.split()
        shared = sum(other.name.partition(" ")[0] == first for other in self.cast) > 1
        titled = first.lower() == member.noun or first.lower() in WORDS["titles"]
        has_surname = len(rest) == 1 and member.kind == "person" and first.isalpha() and not member.plural
        return first if has_surname and not shared and not titled else member.name

    def _is_clear(self, member: Member, case: Case, owned: int | None) -> bool:
        """Whether a pronoun can mean only this member."""
        if member.id == self.subject and member.id in self.said and self._is_latest_of_kind(member):
            return member.animate
        last = self.earlier[-1] if self.earlier else ()
        if member.plural:
            is_alone = not any(self.cast[i].plural for i in (*last, *self.said) if i != member.id)
            return is_alone and case == "subject" and not self.said and self._is_running(member)
        if not _is_gendered(member):
            return False
        # "her mother" can't mean the mother's own, and in "Kay hits her" it can't be Kay.
        excluded = (member.id, owned, self.subject if case == "object" and member.id not in self.said else None)
        others = [self.cast[i] for i in (*last, *self.said) if i not in excluded]
        singles = [other for other in others if other.person == 3 and other.animate and not other.plural]
        if any(other.gender == member.gender for other in singles):
            return False
        # Someone of unknown gender could be meant too, if they are what the reader has foremost in mind.
        foremost = (self.subject, *last[:1], *self.said[-1:])
        if any(not _is_gendered(other) and other.id in foremost for other in singles):
            return False
        if member.id in self.said:
            return True
        if case != "subject":
            return member.id in last
        return self._is_running(member)

    def _is_running(self, member: Member) -> bool:
        """Whether a member was the last sentence's subject, and has been named lately."""
        run = sum(1 for _ in takewhile(lambda ids: member.id in ids[:1], reversed(self.earlier)))
        return run % _NAME_EVERY != 0

    def _is_latest_of_kind(self, member: Member) -> bool:
        """Whether no one with the same pronouns has been mentioned since this member last was."""
        since = takewhile(lambda entity: entity != member.id, reversed(self.said))
        return all(pronouns(self.cast[entity]) != pronouns(member) for entity in since)
