"""Finds an outline's parts. In an outline one noun always means one person or thing, so no resolver is needed."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from storyplanner.planner import Member, Passage, is_plural, lemmas
from storyplanner.plugins.proposers.precedents import syntax
from storyplanner.plugins.proposers.precedents.outlines import NAMES
from storyplanner.plugins.proposers.precedents.records import Filler, Part
from storyplanner.plugins.proposers.precedents.syntax import WORDS

Marks = Mapping[int, str]  # the part that a marked noun plays, by its head's index


def _key(words: str) -> str:
    """Return the lemma by which a marked part is known: "club" for "golf clubs"."""
    head = re.split(r"[ -]+(?=\w)", words.strip())[-1]
    return head if head in NAMES else next(iter(lemmas(head.lower(), "NOUN")), head.lower())


def _noun(passage: Passage, head: int) -> str:
    text = passage.tokens[head].text
    return text if text in NAMES else _key(text)


def _character(passage: Passage, head: int) -> Member | None:
    """Return the character that the reader took a common noun for."""
    entity = passage.tokens[head].entity
    member = passage.cast[entity - len(NAMES)] if entity is not None and entity >= len(NAMES) else None
    if passage.tokens[head].tag.startswith("NNP"):
        return None
    return (
        Member(0, "", member.kind, member.gender, age=member.age, minor=member.minor)
        if member and member.animate
        else None
    )


class Parts:
    """Reads an outline's openings, and then its steps in order."""

    def __init__(self, steps: Sequence[Passage], keys: Collection[int]) -> None:
        self.keys = keys
        self.parts = [Part(name, member=Member(0, "", named=True), is_marked=True) for name in NAMES]
        nouns = ({_noun(step, i) for i, token in enumerate(step.tokens) if syntax.is_noun(token)} for step in steps)
        self._steps_with = Counter(noun for found in nouns for noun in found)
        self._in_keys: set[int] = set()  # parts that a key step has mentioned

    def read_opening(self, passage: Passage, marks: Marks, phrase: range) -> tuple[Filler, ...]:
        """Return what stands for each part in an opening. Any noun that the steps use too is a part."""
        fillers: dict[int, Filler] = {}
        for head, token in enumerate(passage.tokens):
            noun = _noun(passage, head) if token.text[0].isalnum() else ""
            is_used = syntax.is_head(token) and self._steps_with[noun] and noun not in WORDS["not_parts"]
            if (
                head in marks
                or noun in NAMES
                or (is_used and head not in phrase and not self._describes(passage, head))
            ):
                part = self._opening_part(passage, head, marks.get(head))
                verb = syntax.governor(passage, head)
                described = noun if noun not in NAMES else self._description(passage, head)
                role, lemma = syntax.role_of(passage, head), "" if verb is None else passage.tokens[verb].lemma
                if part not in fillers or fillers[part].role == "poss":
                    fillers[part] = Filler(
                        part, described or (fillers[part].noun if part in fillers else ""), role, lemma, head in phrase
                    )
        return tuple(fillers.values())

    def read_step(self, number: int, passage: Passage) -> tuple[dict[int, int], set[int]]:
        """Return the part of each token that mentions one, and the tokens that mean another of its kind."""
        found: dict[int, int] = {}
        others = set()
        for head, token in enumerate(passage.tokens):
            if token.text == "themself" and (subject := passage.subject_of(token.head)) in found:
                found[head] = found[subject]
            if not (syntax.is_noun(token) or token.text in NAMES):
                continue
            part, owner = self._find(passage, head, found), self._owner(passage, head, found)
            if part is None:
                if self._is_worth_a_part(passage, head):
                    found[head] = self._add(passage, head, owner)
            elif token.text in NAMES or not self._is_another(number, passage, head, part):
                found[head] = part
            elif self.parts[part].in_opening:
                found[head] = part
                others.add(head)
        if number in self.keys:
            self._in_keys.update(found.values())
        return found, others

    def _opening_part(self, passage: Passage, head: int, mark: str | None) -> int:
        noun = _key(mark) if mark else _noun(passage, head)
        number = next((n for n, part in enumerate(self.parts) if part.noun == noun), None)
        names = {index: NAMES.index(token.text) for index, token in enumerate(passage.tokens) if token.text in NAMES}
        if number is None:
            number = self._add(passage, head, self._owner(passage, head, names))
        part = self.parts[number]
        if number < len(NAMES) and mark and not part.words:  # "Kim's [friend>Lee]" says who Lee may be
            described = self._described(passage, head, self._owner(passage, head, names))
            part = described.replace(noun=part.noun, member=described.member or Member(0, ""))
        member = part.member or (_character(passage, head) if mark else None)
        self.parts[number] = part.replace(
            noun=noun, member=member, in_opening=True, is_marked=part.is_marked or bool(mark)
        )
        return number

    def _add(self, passage: Passage, head: int, owner: int | None) -> int:
        self.parts.append(self._described(passage, head, owner))
        return len(self.parts) - 1

    @staticmethod
    def _described(passage: Passage, head: int, owner: int | None) -> Part:
        token, start = passage.tokens[head], syntax.phrase_start(passage, head)
        before = [i for i in range(start, head) if passage.tokens[i].tag in ("DT", "POS", "PRP$")]
        determiner = passage.tokens[start].text.lower() if passage.tokens[start].tag == "DT" else ""
        words = syntax.text_of(passage, before[-1] + 1 if before else start, head + 1)
        words = words if token.tag.startswith("NNP") else words[0].lower() + words[1:]
        determiner = "a" if determiner == "an" else determiner
        return Part(_noun(passage, head), is_plural(token), _character(passage, head), determiner, words, owner)

    @staticmethod
    def _describes(passage: Passage, head: int) -> bool:
        """Whether a noun only says what a named person is: "Kim, a baker", "Kim was a baker"."""
        token = passage.tokens[head]
        described = (
            token.head if token.dep == "appos" else passage.subject_of(token.head) if token.dep == "attr" else None
        )
        return described is not None and passage.tokens[described].text in NAMES

    def _description(self, passage: Passage, name: int) -> str:
        above = passage.tokens[name].head
        nouns = [*passage.children(name), *(passage.children(above) if passage.tokens[name].dep == "nsubj" else ())]
        described = (i for i in nouns if syntax.is_noun(passage.tokens[i]) and self._describes(passage, i))
        return next((_noun(passage, index) for index in described), "")

    @staticmethod
    def _owner(passage: Passage, head: int, found: Mapping[int, int]) -> int | None:
        possessor = passage.child(head, "poss")
        return None if possessor is None else found.get(possessor)

    def _find(self, passage: Passage, head: int, found: Mapping[int, int]) -> int | None:
        """Return the part that a noun names. Kim's mother isn't Lee's, and only a marked noun counts in a compound."""
        token, noun, owner = passage.tokens[head], _noun(passage, head), self._owner(passage, head, found)
        for number, part in enumerate(self.parts):
            is_others = part.member is not None and None not in (owner, part.owner) and owner != part.owner
            in_compound = not syntax.is_head(token) and (not part.is_marked or part.member is not None)
            if part.noun == noun and (noun in NAMES or not (is_others or in_compound)):
                return number
        return None

    def _is_worth_a_part(self, passage: Passage, head: int) -> bool:
        token, noun = passage.tokens[head], _noun(passage, head)
        if not syntax.is_head(token) or token.dep in ("attr", "appos", "oprd") or noun in WORDS["not_parts"]:
            return False
        determiner = passage.tokens[syntax.phrase_start(passage, head)].text.lower()
        if _character(passage, head) is not None:
            return determiner not in WORDS["other_determiners"] or determiner in ("a", "an")
        return self._steps_with[noun] > 1 and determiner in ("a", "an")

    def _is_another(self, number: int, passage: Passage, head: int, part: int) -> bool:
        """Whether a noun means another of a part's kind. A key step may bring in again what only lesser steps had."""
        before = [token.text.lower() for token in passage.tokens[syntax.phrase_start(passage, head) : head]]
        known = self.parts[part]
        if not syntax.is_head(passage.tokens[head]) or is_plural(passage.tokens[head]) != known.plural:
            return True
        if not (WORDS["other_adjectives"] - {"own", *known.words.split()}).isdisjoint(before):
            return True
        if before[:1] in (["a"], ["an"]) and number in self.keys and not known.in_opening:
            return part in self._in_keys or not set(before[1:]) <= set(known.words.split())
        return bool(before) and before[0] in WORDS["other_determiners"]
