"""Casts and events for people to read, and as the JSON that `--format json` prints."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from storyplanner.planner.story.records import Event, Member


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


def show_event(event: Event) -> str:
    """Return "not try: kill(Ada, Ben, with knife)". A missing subject is "_"."""
    parts = [event.subject.word if event.subject else "_"]
    parts += [event.object.word] if event.object else []
    parts += [event.adjective] if event.adjective else []
    parts += [f"{oblique.preposition} {oblique.argument.word}" for oblique in event.obliques]
    parts += ["..."] if event.clause else []
    marks = " ".join(filter(None, ("quoted" * event.quoted, "not" * event.negated, event.modality)))
    return f"{marks and marks + ': '}{event.verb}({', '.join(parts)})"


def show_story(cast: Sequence[Member], events: Sequence[Event]) -> str:
    return "\n".join(
        [f"cast: {'; '.join(map(show_member, cast)) or 'no one'}", *(f"  {show_event(e)}" for e in events)]
    )
