"""What the story so far offers a precedent: its people, its things, its phrases, and what it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyplanner.planner import Case, Event, Member, Passage, Record, is_plural, mentioned
from storyplanner.plugins.proposers.precedents import syntax
from storyplanner.plugins.proposers.precedents.outlines import NAMES
from storyplanner.plugins.proposers.precedents.records import PhraseKind, Slot, Verb
from storyplanner.plugins.proposers.precedents.syntax import WORDS
from storyplanner.plugins.proposers.precedents.wording import Wording

_LONGEST_PHRASE = 12  # tokens


class Referent(Record, frozen=True):
    """A character or a thing that could take a part."""

    noun: str  # its lemma, or nothing for a bare name
    entity: int | None = None
    words: str = ""  # what to call a thing: "golf clubs", "Paris"
    plural: bool = False
    is_name: bool = False
    is_mass: bool = False  # it takes no "a"
    role: str = ""
    verb: str = ""


class Phrase(Record, frozen=True):
    """An aim, an activity or a fact, in the writer's words. A character in it is a cast id and a case."""

    kind: PhraseKind
    verb: str  # the lemma that it starts with, unless it is a fact
    rest: tuple[str | tuple[int, Case], ...]
    words: tuple[str, ...]
    event: Event | None = None
    doer: int | None = None  # the character who is the subject of its sentence


@dataclass(frozen=True)
class Query:
    referents: list[Referent]
    words: tuple[str, ...]
    verb: str
    mood: str
    phrases: dict[PhraseKind, Phrase]
    views: tuple[str, str]  # as an opening would put it, and its last sentence so with the protagonist a bare "Kim"


def read_query(passage: Passage, cast: Sequence[Member], protagonist: Member | None) -> Query:
    """`passage` was read against `cast`. Anyone else whom the reader found in it counts as a thing."""
    tokens = [
        token if token.entity is None or token.entity < len(cast) else token.replace(entity=None)
        for token in passage.tokens
    ]
    passage = passage.replace(tokens=tuple(tokens))
    subject = passage.subject_of(syntax.root_of(passage))
    doer = None if subject is None else tokens[subject].entity
    phrases = {phrase.kind: phrase.replace(doer=doer) for phrase in reversed(list(_phrases(passage, cast)))}
    last = next(index for index, token in enumerate(tokens) if token.sentence == tokens[-1].sentence)
    hero = None if protagonist is None else protagonist.id
    views = _as_opening(passage, cast, hero, 0, described=True), _as_opening(passage, cast, hero, last, described=False)
    return Query(_referents(passage, cast), syntax.content_words(tokens), *syntax.main_verb(passage), phrases, views)


def _referents(passage: Passage, cast: Sequence[Member]) -> list[Referent]:
    found: dict[int | str, Referent] = {}
    for head in sorted(range(len(passage.tokens)), key=lambda index: -passage.tokens[index].sentence):
        if (referent := _referent(passage, head, cast)) is not None:
            key = referent.noun if referent.entity is None else referent.entity
            if key not in found or found[key].role == "poss":
                found[key] = referent
    return list(found.values())


def _referent(passage: Passage, head: int, cast: Sequence[Member]) -> Referent | None:
    token, tokens = passage.tokens[head], passage.tokens
    above = syntax.governor(passage, head)
    role, verb = syntax.role_of(passage, head), "" if above is None else tokens[above].lemma
    if token.entity is not None and (member := cast[token.entity]).animate:
        return Referent(member.noun, member.id, member.name, member.plural, role=role, verb=verb)
    is_container = token.lemma in WORDS["containers"] and any(tokens[i].text == "of" for i in passage.children(head))
    if not syntax.is_head(token) or token.lemma in WORDS["not_parts"] or is_container:
        return None
    if role == "of" and tokens[container := tokens[token.head].head].lemma in WORDS["containers"]:
        role = syntax.role_of(passage, container)
    words = syntax.text_of(passage, syntax.compound_start(passage, head), head + 1)
    is_bare = passage.child(head, "det", "poss", "nummod") is None
    is_name = token.tag.startswith("NNP")
    return Referent(
        noun=token.lemma.lower(),
        words=words if is_name else words[:1].lower() + words[1:],
        plural=is_plural(token),
        is_name=is_name and is_bare,
        is_mass=is_bare and not is_plural(token),
        role=role,
        verb=verb,
    )


def _as_opening(passage: Passage, cast: Sequence[Member], hero: int | None, start: int, described: bool) -> str:
    """Return a passage as an outline would put it: in the past, with Kim and Lee for names and for pronouns."""
    heads = {i: token.entity for i, token in enumerate(passage.tokens) if token.entity is not None and i >= start}
    heads = {head: entity for head, entity in heads.items() if cast[entity].animate}
    named = dict.fromkeys(entity for entity in heads.values() if entity != hero and not cast[entity].noun)
    names = {entity: NAMES[min(place, len(NAMES) - 1)] for place, entity in enumerate(named, 1)}
    names |= {} if hero is None else {hero: NAMES[0]}
    tokens = passage.tokens
    renamed = {i: entity for i, entity in heads.items() if entity in names or tokens[i].tag.startswith(("PRP", "NNP"))}
    text = ""
    for piece in Wording(passage, renamed).pieces(start, len(tokens)):
        if isinstance(piece, Verb):
            text += piece.finite.told("past", plural=piece.plural and piece.subject != hero)
        elif isinstance(piece, str | Slot):
            text += str(piece)
        else:
            text += names.get(piece.part) or f"the {cast[piece.part].noun}"
            text += "'s" if piece.case == "possessive" else ""
            if described and piece.part == hero and cast[hero].noun and text.count(NAMES[0]) == 1 and piece.noun:
                adjectives = "".join(words for words in piece.lead if isinstance(words, str))
                text += f", a {adjectives} {piece.noun},"
    return text


def _phrases(passage: Passage, cast: Sequence[Member]) -> Iterator[Phrase]:
    """Yield the phrases of a passage's last sentence, likeliest first."""
    tokens, root = passage.tokens, syntax.root_of(passage)
    hero = passage.subject_of(root)
    for index, token in enumerate(tokens):
        if token.sentence != tokens[root].sentence or not syntax.is_verb(token) or token.dep in ("aux", "auxpass"):
            continue
        auxiliaries = {tokens[child].lemma for child in passage.children(index) if tokens[child].dep == "aux"}
        subject = passage.child(index, "nsubj", "nsubjpass")
        is_main = passage.first_conjunct(index) == root and passage.subject_of(index) == hero
        if token.tag == "VB" and ("must" in auxiliaries or ("to" in auxiliaries and subject is None)):
            yield from _phrase("aim", passage, index, index + 1, cast)
        elif token.dep == "ccomp" and subject is not None and index > token.head and syntax.is_finite(passage, index):
            start = syntax.subtree(passage, index).start
            yield from _phrase("fact", passage, index, start + (tokens[start].text == "that"), cast)
        elif is_main or (token.tag == "VBG" and token.dep in ("xcomp", "pcomp")):
            is_plain = passage.child(index, "auxpass", "neg", "xcomp", "ccomp") is None
            if is_plain and token.lemma not in WORDS["states"]:
                yield from _phrase("activity", passage, index, index + 1, cast)


def _phrase(kind: PhraseKind, passage: Passage, verb: int, start: int, cast: Sequence[Member]) -> Iterator[Phrase]:
    """Yield the phrase of a verb, from `start` to where another clause begins, unless that is too long."""
    tokens, stop = passage.tokens, syntax.subtree(passage, verb).stop
    for index in range(verb + 1, stop):
        token = tokens[index]
        joins_verbs = token.dep == "cc" and syntax.is_verb(tokens[token.head])
        is_time = token.dep == "npadvmod" and token.head == verb and token.lemma in WORDS["not_parts"]
        if joins_verbs or token.text in ",.;:!?—(" or token.text in WORDS["clause_openers"] or is_time:
            stop = syntax.subtree(passage, index).start if is_time else index
            break
    if stop - start > _LONGEST_PHRASE:
        return
    people = {
        i: entity for i in range(start, stop) if (entity := tokens[i].entity) is not None and cast[entity].animate
    }
    rest: list[str | tuple[int, Case]] = []
    for piece in Wording(passage, people).pieces(start, stop):
        if isinstance(piece, Verb):
            rest.append(piece.finite.written)
        else:
            rest.append(str(piece) if isinstance(piece, str | Slot) else (piece.part, piece.case))
    events = (event for event in passage.events if event.surface == tokens[verb].text.lower())
    event = next((event for event in events if all(entity < len(cast) for entity in mentioned([event]))), None)
    words = syntax.content_words(tokens[min(start, verb) : stop])
    yield Phrase(kind, "" if kind == "fact" else tokens[verb].lemma, tuple(rest), words, event)
