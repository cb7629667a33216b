"""Says in plain words how a seed was read."""

from collections.abc import Sequence

from lemminflect import getInflection

from storyplanner.extractors.lexicon import noun_traits
from storyplanner.extractors.words import GRAMMAR
from storyplanner.planner import Argument, Event, Member

_OWNERS = {"I": "my", "we": "our", "you": "your", "he": "his", "she": "her", "they": "their"}
_OBJECTS = {"I": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_PRONOUNS = (*_OWNERS, "it", "who", "what", "this", "that", "nobody", "someone", "something", "nothing", "each other")


def aims(events: Sequence[Event]) -> list[Event]:
    """Return what someone must do, wants to do or tries to do. Without any such, a purpose: "to save the farm"."""
    wanted = [event for event in events if event.modality in GRAMMAR["aims"] and not event.quoted]
    return [event for event in wanted if event.modality != "to"] or wanted


def _indefinite(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def _label(member: Member) -> str:
    return member.name if member.named or member.name in _OWNERS else f"the {member.name}"


def _possessive(member: Member) -> str:
    return _OWNERS.get(member.name) or f"{_label(member)}'s"


def _facts(member: Member, cast: Sequence[Member]) -> list[str]:
    if not member.animate:
        return [f"a {member.kind}"]
    facts = []
    if member.owner is not None:
        facts.append(f"{_possessive(cast[member.owner])} {member.noun}")
    elif member.named and member.noun and all(tie.noun != member.noun for tie in member.ties):
        facts.append(_indefinite(member.noun))
    facts += [f"{_possessive(cast[tie.other])} {tie.noun}" for tie in member.ties]
    traits = noun_traits(member.noun)
    if member.kind == "animal" and traits is None:
        facts.append("an animal")
    if member.gender in ("female", "male") and (traits is None or traits.gender != member.gender):
        facts.append(member.gender)
    if member.age is not None:
        facts.append(f"aged {member.age}")
    if member.minor:
        facts.append("a child")
    if member.dead:
        facts.append("dead")
    return facts


def _phrase(argument: Argument, cast: Sequence[Member]) -> str:
    if argument.entity is not None:
        return _label(cast[argument.entity])
    noun = argument.surface if argument.plural and argument.surface.startswith(argument.word[:2]) else argument.word
    noun = noun if argument.modifier in ("", "of") else f"{argument.modifier} {noun}"
    if argument.possessor is not None:
        return f"{_possessive(cast[argument.possessor])} {noun}"
    if argument.word in _PRONOUNS or argument.determiner in ("", "#"):
        return noun
    return _indefinite(noun) if argument.determiner == "a" else f"""{argument.determiner.replace("'s", "the")} {noun}"""


def _object(argument: Argument, cast: Sequence[Member]) -> str:
    phrase = _phrase(argument, cast)
    return _OBJECTS.get(phrase, phrase)


def _form(verb: str, tag: str) -> str:
    return str(next(iter(getInflection(verb, tag)), verb))


def _clause(event: Event, cast: Sequence[Member], finite: bool) -> str:
    """Return "Ada robbed a bank", or if not `finite`, "for Ada to rob a bank". What has no subject is put passively."""
    subject = event.subject or event.object
    verb, *rest = event.verb.split()
    words = [verb, *rest] if event.subject or not event.object else ["be", _form(verb, "VBN"), *rest]
    who = _phrase(subject, cast) if subject else "someone"
    denied = event.negated and who not in ("nobody", "no one")
    if not finite:
        words.insert(0, "not to" if denied else "to")
        who = f"for {_OBJECTS.get(who, who)}"
    elif words[0] == "be":
        several = who in ("we", "you") or (subject is not None and subject.plural)
        words[:1] = ["were" if several else "was", "not" if denied else ""]
    else:
        words[:1] = ["did not", verb] if denied else [_form(verb, "VBD")]
    if event.subject and event.object:
        words.append(_object(event.object, cast))
    words.append(event.adjective)
    words += [f"{oblique.preposition} {_object(oblique.argument, cast)}" for oblique in event.obliques]
    return " ".join(filter(None, [who, *words, "..." if event.clause else ""]))


def summary(cast: Sequence[Member], events: Sequence[Event]) -> str:
    """Return up to four lines: who is who, what happened, the aim, and what is only said or supposed."""
    people = [f"{_label(m)} ({', '.join(facts)})" if (facts := _facts(m, cast)) else _label(m) for m in cast]
    wanted = aims(events)
    facts_told = [event for event in events if not event.modality and not event.quoted]
    unreal = [event for event in events if event not in wanted and event not in facts_told]
    lines = {
        "Cast": people or ["no one yet"],
        "So far": [_clause(event, cast, finite=True) for event in facts_told],
        "Aim": [_clause(event, cast, finite=False) for event in wanted],
        "Not taken as fact": [_clause(event, cast, finite=True) for event in unreal],
    }
    return "\n".join(f"{title}: {'; '.join(dict.fromkeys(parts))}" for title, parts in lines.items() if parts)
