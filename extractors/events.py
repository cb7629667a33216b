"""Reads events off a parse, one for each verb and each of its coordinated subjects and objects."""

from collections.abc import Iterator
from itertools import islice, product

from storyplanner.extractors.entities import Resolution
from storyplanner.extractors.syntax import antecedent, is_passive, is_small_clause, subjects
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR
from storyplanner.planner import Argument, Event, Oblique, Tense

_NOT_EVENTS = ("aux", "auxpass", "amod", "compound", "prep", "nmod", "case", "punct", "acomp")
_MOST_COORDINATED = 6
_DEEPEST = 12


def _has_to(verb: Token) -> bool:
    return any(child.tag == "TO" and child.dep == "aux" for child in verb.children)


def _carried(verb: Token) -> Token | None:
    """Return "kill" for the "tries" of "tries to kill Ben": the verb that is the real event."""
    inner = verb.child("xcomp")
    if inner is None or not inner.is_verb or inner.i < verb.i or inner.quote != verb.quote or inner.child("nsubj"):
        return None
    if verb.child("dobj", "acomp", "attr") and verb.lemma not in GRAMMAR["subject_control"]:
        return None
    return None if is_passive(verb) and verb.lemma not in ("suppose", "mean") else inner


def _adjective_carrier(verb: Token) -> Token | None:
    """Return "unable" for the "pay" of "is unable to pay"."""
    return verb.head if verb.dep == "xcomp" and verb.head.tag[:2] == "JJ" else None


def _reported_by(verb: Token) -> Token | None:
    """Return the verb that takes this one's clause as its complement."""
    head = verb.head
    if verb.dep not in ("ccomp", "xcomp", "oprd") or not head.is_verb:
        return None
    return head if verb.i > head.i or head.lemma in GRAMMAR["speech"] else None


def _is_no_one(argument: Token) -> bool:
    """Whether an argument denies its verb, as in "Nobody came", "No guard came" and "told no one"."""
    if argument.dep not in ("nsubj", "nsubjpass", "dobj"):
        return False
    denied = any(child.lower in ("no", "neither") for child in argument.children if child.dep in ("det", "preconj"))
    return argument.lower in GRAMMAR["no_one"] or (denied and (argument.dep != "dobj" or argument.lower == "one"))


def _is_asked(verb: Token) -> bool:
    """Whether a verb is that of a question to be answered yes or no. "Who killed Ben?" takes it that someone did."""
    if not any(child.text == "?" for child in verb.children) or verb.lemma in GRAMMAR["reporting"]:
        return False
    return not any(word.tag[0] == "W" for child in verb.children for word in (child, *child.children))


def _deadline(verb: Token) -> Token | None:
    """Return the "has" of "has until noon to pay" or "has three days to pay", given "pay"."""
    have = verb.head
    while not have.is_verb and have.head is not have:
        have = have.head
    if have.lemma != "have" or have is verb or not _has_to(verb):
        return None
    timed = (child.lower in ("until", "till") or child.lemma in GRAMMAR["spans_of_time"] for child in have.children)
    return have if any(timed) else None


def _status(verb: Token, depth: int = 0) -> tuple[bool, str]:
    """Return whether a verb is negated, and what keeps it from being a fact."""
    negated, modality = False, ""
    for child in verb.children:
        if child.dep == "neg" or (child.dep == "advmod" and child.lower in ("longer", "more") and child.child("neg")):
            negated = not any(grand.lower == "only" for grand in verb.children if grand.i == child.i + 1)
        elif child.dep == "aux" and child.lemma in GRAMMAR["modals"]:
            modality = child.lemma
        elif child.dep == "mark" and child.lower in GRAMMAR["conditions"]:
            modality = "if"
        elif child.dep == "advmod" and child.lower in ("almost", "nearly"):
            modality = "almost"
    negated = negated or any(_is_no_one(child) for child in verb.children)
    modality = "whether" if _is_asked(verb) else modality
    head = verb.head
    if _deadline(verb) is not None:
        return negated, "must"
    if depth == _DEEPEST or head is verb:
        return negated, modality
    if verb.dep == "conj" and head.is_verb:
        if verb.child("nsubj", "nsubjpass") or verb.tag in ("VBZ", "VBD"):
            inherited = _status(head, depth + 1)[1] if head.dep in ("ccomp", "advcl") and head.tag == verb.tag else ""
            return negated, modality or inherited
        outer_negated, outer = _status(head, depth + 1)
        joined = head.child("cc")
        return negated or (outer_negated and joined is not None and joined.lower in ("or", "nor")), modality or outer
    if (carrier := _adjective_carrier(verb)) is not None:
        denied = _status(carrier.head, depth + 1)[0] if carrier.head.is_verb else False
        return negated != denied, "" if carrier.lower in GRAMMAR["factive_adjectives"] and not denied else carrier.lower
    if (reporter := _reported_by(verb)) is not None:
        if verb.quote != reporter.quote:
            return negated, modality
        outer_negated, outer = _status(reporter, depth + 1)
        if _carried(reporter) is verb:
            real = reporter.lemma in GRAMMAR["implicative"] and reporter.lower not in ("going", "gon")
            return negated != outer_negated, outer if real else reporter.lemma
        real = reporter.lemma in GRAMMAR["factive"] and not (outer_negated and verb.tag in ("VB", "VBG"))
        return negated, modality or (outer if real else reporter.lemma)
    if verb.dep == "pcomp":
        negated = negated or head.lower in GRAMMAR["negating_prepositions"]
        unreal = head.lower in GRAMMAR["unreal_prepositions"] and head.head.lemma not in ("succeed", "confess", "admit")
        return negated, modality or (head.head.lemma if unreal else "")
    if _has_to(verb) and not any(child.lower == "only" for child in verb.children):
        return negated, head.lemma if verb.dep == "acl" else "to"
    if verb.dep == "advcl" and verb.tag == "VBG" and head.is_verb:
        return negated, modality or _status(head, depth + 1)[1]
    return negated, modality


def _tense(verb: Token) -> Tense:
    for _ in range(_DEEPEST):
        finite = verb.child("aux", "auxpass") or verb
        if finite.tag == "MD":
            return "future" if finite.lemma in ("will", "shall") else "past" if finite.lemma[-2:] == "ld" else "present"
        if finite.tag in ("VBD", "VBZ", "VBP"):
            return "past" if finite.tag == "VBD" else "present"
        if verb.head is verb:
            return "past" if verb.tag == "VBN" else "present"
        verb = verb.head
    return ""


def _prepositions(verb: Token) -> Iterator[tuple[str, Token]]:
    """Yield each prepositional argument, those of a predicative adjective and of "away" in "runs away from" too."""
    for child in verb.children:
        if child.dep in ("acomp", "advmod", "prt"):
            yield from ((prep.lower, noun) for prep in child.children if (noun := prep.child("pobj")))
        elif child.dep == "dobj" and verb.lemma in GRAMMAR["giving"]:  # the parser may hang "to Ben" on the gift
            yield from (("to", noun) for to in child.children if to.lower == "to" and (noun := to.child("pobj")))
        elif child.dep == "dative" and child.tag != "IN":
            yield "for" if verb.lemma in GRAMMAR["benefactive"] else "to", child
        elif child.dep in ("prep", "dative"):
            inner = child.child("prep", "pcomp")
            if (noun := child.child("pobj")) is not None:
                yield f"{child.lower} of" if inner and inner.lower == "of" and inner.i < noun.i else child.lower, noun
            elif inner is not None and (noun := inner.child("pobj")) is not None and inner.tag == "IN":
                yield f"{child.lower} {inner.lower}", noun


class _Reader:
    def __init__(self, parse: Parse, resolution: Resolution) -> None:
        self.parse, self.resolution = parse, resolution

    def argument(self, token: Token) -> Argument:
        entities, written = self.resolution.entities, token.lower
        if token.lemma in GRAMMAR["partitives"] and token.i not in entities:
            of = next((child.child("pobj") for child in token.children if child.lower == "of"), None)
            token = of or token
        if token.dep != "attr":
            token = self.resolution.antecedents.get(token.i, token)
        determiner, owner = token.child("det"), token.child("poss")
        word = (
            "'s"
            if owner
            else "#"
            if token.child("nummod") and not determiner
            else determiner.lower
            if determiner
            else ""
        )
        word = "a" if word == "an" else "the" if word == "a" and written != token.lower else word
        possessor = entities.get(owner.i) if owner else None
        if (entity := entities.get(token.i)) is not None:
            member = self.resolution.cast[entity]
            return Argument(member.name, entity, member.plural, word, possessor, written, _modifier(token))
        if token.lower in ("other", "another") and determiner and determiner.lower in ("each", "one"):
            return Argument("each other", surface=written)
        return Argument(token.lemma, None, token.tag in ("NNS", "NNPS"), word, possessor, written, _modifier(token))

    def events(self, verb: Token, states: bool = False) -> Iterator[Event]:
        """Yield a verb's events. "be" with no adjective has any only if `states` are wanted."""
        if _carried(verb) is not None:
            return
        if verb.lemma == "have" and any(_deadline(token) is verb for token in self.parse.sentences[verb.sentence]):
            return
        complement = verb.child("acomp", "oprd")
        adjective = complement.lower if complement is not None and complement.tag[:2] in ("JJ", "VB") else ""
        doers, passive = subjects(verb)
        doers = [self.resolution.antecedents.get(doer.i, doer) if doer.dep == "attr" else doer for doer in doers]
        direct = verb.child("dobj") or (verb.child("attr") if verb.lemma == "become" or states else None)
        objects = (
            [antecedent(token, verb) for token in direct.conjuncts() if token is direct or not token.is_verb]
            if direct
            else []
        )
        obliques = [(preposition, antecedent(noun, verb)) for preposition, noun in _prepositions(verb)]
        clauses = [child for child in verb.children if child.dep in ("ccomp", "xcomp") and child.i > verb.i]
        clause = any(child.is_verb and (child in clauses or _reported_by(child)) for child in verb.children)
        clause = clause or bool(complement and complement.child("ccomp", "xcomp"))
        phrases = (*verb.children, *(complement.children if complement else ()))
        clause = clause or any(child.dep == "prep" and _gerund(child) for child in phrases)
        for small in clauses:
            if not objects and (inner := small.child("nsubj")) is not None and is_small_clause(small):
                objects, adjective = list(inner.conjuncts()), small.lower if small.tag[:2] == "JJ" else adjective
        if passive:
            agent = verb.child("agent")
            by = agent.child("pobj") if agent else None
            if objects:  # "is given a ring"
                obliques = [*(("to", doer) for doer in doers[:1]), *obliques]
            else:
                objects = doers
            doers = list(by.conjuncts()) if by else []
        elif verb.dep == "relcl" and not objects and not clause and _has_gap(verb):
            objects = [verb.head]
        name = self._name(verb, objects, obliques, adjective)
        if name.endswith(f" {adjective}"):
            adjective = ""
        if (name == "be" and not adjective and not states) or not (doers or objects or obliques):
            return
        negated, modality = _status(verb)
        rest = (
            tuple(
                Oblique(word, self.argument(noun)) for word, first in obliques for noun in islice(first.conjuncts(), 2)
            ),
            adjective,
            negated,
            modality,
            clause,
            verb.quote is not None,
            verb.lower,
            _tense(verb),
            verb.sentence,
        )
        sides: list[list[Argument | None]] = [[*map(self.argument, side)] or [None] for side in (doers, objects)]
        for subject, target in islice(product(*sides), _MOST_COORDINATED):
            yield Event(name, subject, target, *rest)

    @staticmethod
    def _name(verb: Token, objects: list[Token], obliques: list[tuple[str, Token]], adjective: str) -> str:
        """Return the verb with its particle or its light-verb complement, which is taken out of its arguments."""
        if objects and (idiom := f"{verb.lemma} {objects[0].lower}") in GRAMMAR["idioms"]:
            obliques[:0] = _prepositions(objects[0])
            objects.clear()
            return idiom
        for index, (preposition, noun) in enumerate(obliques):
            if (idiom := f"{verb.lemma} {preposition} {noun.lower}") in GRAMMAR["idioms"]:
                obliques[index : index + 1] = _prepositions(noun)
                return idiom
        for child in verb.children:
            if child.i > verb.i and (
                child.dep == "prt"
                or (child.lower == "by" and not child.children)
                or (
                    child.dep in ("advmod", "npadvmod")
                    and child.lower in GRAMMAR["particles"]
                    and not child.child("poss")
                )
                or f"{verb.lemma} {child.lower}" in GRAMMAR["idioms"]
            ):
                return f"{verb.lemma} {child.lower}"
        return verb.lemma


def _modifier(head: Token) -> str:
    if any(child.lower in ("of", "about", "between") or child.dep in ("acl", "relcl") for child in head.children):
        return "of"
    words = [child for child in head.children if child.dep in ("amod", "compound") and child.i == head.i - 1]
    return words[0].lower if words and words[0].text.islower() else ""


def _gerund(preposition: Token) -> bool:
    inner = preposition.child("pcomp")
    return inner is not None and inner.is_verb and preposition.lower not in ("after", "before", "by", "upon", "while")


def _has_gap(verb: Token) -> bool:
    """Whether the noun that a relative clause hangs on is its object, as in "the ring Ada stole"."""
    subject = verb.child("nsubj")
    if subject is None or subject.lower in GRAMMAR["relatives"] or verb.lemma in GRAMMAR["intransitive"]:
        return False
    return not any(child.tag == "WRB" or (child.dep == "prep" and child.i < verb.i) for child in verb.children) and (
        not any(child.tag == "WP$" for child in subject.children)
        and verb.head.lemma not in ("time", "day", "way", "night")
    )


def read_events(parse: Parse, resolution: Resolution) -> tuple[Event, ...]:
    """Return a text's events in the order of their verbs."""
    reader = _Reader(parse, resolution)
    verbs = (
        token for token in parse.tokens if token.is_verb and token.dep not in _NOT_EVENTS and token.lemma[0].isalpha()
    )
    return tuple(event for verb in verbs if not _is_naming(verb) for event in reader.events(verb))


def read_states(parse: Parse, resolution: Resolution) -> tuple[Event, ...]:
    """Return the events of "be" in a text where nothing happens: be(Nina, at airport), be(tonight, a concert)."""
    reader = _Reader(parse, resolution)
    verbs = (token for token in parse.tokens if token.lemma == "be" and token.is_verb and token.dep not in _NOT_EVENTS)
    return tuple(event for verb in verbs for event in reader.events(verb, states=True))


def _is_naming(verb: Token) -> bool:
    return verb.dep == "acl" and verb.lower in ("named", "called")
