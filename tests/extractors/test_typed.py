import pytest

from storyplanner.extractors.typed.reader import TypedReader, check_text
from storyplanner.planner import Member, StoryplannerError, show_event

CAST = (Member(0, "Kim", named=True), Member(1, "Lee", gender="male", named=True))


def shown(passage):
    return [show_event(event) for event in passage.events]


def test_ids_are_those_of_the_given_cast(typed):
    passage = typed("Lee showed Kim's ring to a nurse.", CAST)
    (event,) = passage.events
    assert (event.subject.entity, event.object.possessor, event.tense) == (1, 0, "past")
    assert [(member.id, member.name) for member in passage.cast] == [(2, "nurse")]
    assert [(t.text, t.entity) for t in passage.tokens if t.entity is not None] == [
        ("Lee", 1),
        ("Kim", 0),
        ("nurse", 2),
    ]
    assert [passage.text[t.start :][: len(t.text)] for t in passage.tokens] == [t.text for t in passage.tokens]


def test_prose_and_notation_keep_their_order_in_a_batch(registry):
    passages = TypedReader(registry).read(["Lee left.", "rob(Kim, bank)", "Hello.", "Kim hid."], CAST)
    assert list(map(shown, passages)) == [["leave(Lee)"], ["rob(Kim, bank)"], [], ["hide(Kim)"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "The goal is empty"),
        ("Ada ran. " * 10_001, "over the limit"),
        ("Der alte Müller hatte drei Söhne und eine Katze.", "doesn't look like English"),
        ("give(Ada, ring, Ben)", "more than a subject and an object"),
        ('{"events": [{"verb": "go", "subject": {"word": "Ada", "entity": 3}}]}', "isn't in its cast"),
    ],
    ids=range(5),
)
def test_a_text_that_cannot_be_read_is_refused(text, message):
    with pytest.raises(StoryplannerError, match=message):
        check_text(text, "goal")
