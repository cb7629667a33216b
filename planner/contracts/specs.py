"""Specs: a plugin's name with its options, as in `kenlm:encoding=verb,order=3`."""

from typing import Any, TypeVar

import msgspec

from storyplanner.planner.errors import StoryplannerError, unknown

S = TypeVar("S", bound=msgspec.Struct)


def spec_name(spec: str) -> str:
    """Return the name without its options."""
    return spec.partition(":")[0].strip()


def spec_options(spec: str, defaults: S) -> S:
    """Return `defaults` with the spec's options set. Raises `StoryplannerError` for an unknown or invalid one."""
    values: dict[str, Any] = msgspec.structs.asdict(defaults)
    for item in filter(str.strip, spec.partition(":")[2].split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        key = key.replace("-", "_")
        if not equals:
            raise StoryplannerError(f"Can't read {item!r} in {spec!r}. Write options as NAME:key=value,key=value.")
        if key not in values:
            raise unknown(f"{spec_name(spec)} option", key, values, "Options")
        values[key] = value
    try:
        return msgspec.convert(values, type(defaults), strict=False)
    except msgspec.ValidationError as error:
        raise StoryplannerError(f"Bad option in {spec!r}: {str(error).replace('`$.', '`')}.") from error


def canonical_spec(name: str, options: msgspec.Struct, defaults: msgspec.Struct) -> str:
    """Return the one spelling of a spec: its options sorted, and those at their default left out."""
    changed = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in sorted(msgspec.structs.asdict(options).items())
        if value != getattr(defaults, key)
    ]
    return f"{name}:{','.join(changed)}" if changed else name
