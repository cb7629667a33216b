import pytest

from storyplanner.extractors.typed.reader import TypedReader


@pytest.fixture(scope="session")
def typed(registry):
    """Read one text as a writer's."""
    reader = TypedReader(registry)
    return lambda text, cast=(), before=(): next(reader.read([text], cast, before))
