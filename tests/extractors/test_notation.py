import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyplanner.extractors.typed.written import explicit_events
from storyplanner.planner import Argument, Event, Oblique, show_event

odd = st.text(st.sampled_from('ab É,():;"\\_.\n'), min_size=1, max_size=6)
words = (
    st.sampled_from(["Ada", "Sam Reed", "I", "bed", "doctor", "each other", "1,000", "a lot", "to do", "of it"]) | odd
)
arguments = st.builds(Argument, words)
events = st.builds(
    Event,
    verb=st.sampled_from(["be", "become", "get", "give up", "fall in love", "not", "sauté"]) | odd,
    subject=st.none() | arguments,
    object=st.none() | arguments,
    obliques=st.lists(
        st.builds(Oblique, st.sampled_from(["under", "out of", "because", "astride", "up to"]) | odd, arguments),
        max_size=3,
    ).map(tuple),
    adjective=st.sampled_from(["", "angry", "criminal", "in debt"]) | odd.map(str.lower),
    negated=st.booleans(),
    modality=st.sampled_from(["", "try", "not", "note", "quoted"]) | odd,
    clause=st.booleans(),
    quoted=st.booleans(),
)


def bare(event):
    """Return an event with nothing but words for its arguments."""
    return event.replace(
        subject=event.subject and Argument(event.subject.word),
        object=event.object and Argument(event.object.word),
        obliques=tuple(Oblique(oblique.preposition, Argument(oblique.argument.word)) for oblique in event.obliques),
    )


@settings(max_examples=400)
@given(st.lists(events, min_size=1, max_size=3))
def test_every_event_survives_the_round_trip(written):
    assert list(map(bare, explicit_events("; ".join(map(show_event, written))).events)) == written


ADA = Argument("Ada")


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("become(Ada, angry)", Event("become", ADA, adjective="angry")),
        ("become(Ada, a doctor)", Event("become", ADA, Argument("doctor"))),
        ("get(Ada, _, angry)", Event("get", ADA, adjective="angry")),
        ("find(Ada, Ben, dead)", Event("find", ADA, Argument("Ben"), adjective="dead")),
        ("hide(Ada, under bed)", Event("hide", ADA, obliques=(Oblique("under", Argument("bed")),))),
        ("quoted not try: say(Ada, ...)", Event("say", ADA, negated=True, modality="try", clause=True, quoted=True)),
        ("arrest(_, Ada)", Event("arrest", object=ADA)),
        ("break(Ada, piggy bank)", Event("break", ADA, Argument("piggy bank"))),
    ],
)
def test_the_written_forms(text, event):
    assert show_event(event) == text
    assert bare(explicit_events(text).events[0]) == event


def test_the_cast_is_told_by_the_lexicon():
    story = explicit_events("rob(Ada, bank); arrest(police, Ada); try: bribe(Ada, girl)")
    assert [(m.id, m.name, m.plural, m.minor) for m in story.cast] == [
        (0, "Ada", False, False),
        (1, "police", True, False),
        (2, "girl", False, True),
    ]


def test_prose_with_brackets_is_not_notation():
    assert explicit_events("ada meets ben (her friend) at noon") is None
