import pytest

from storyplanner.extractors.typed.cast import with_cast
from storyplanner.extractors.typed.summary import summary
from storyplanner.planner import StoryplannerError, Tie


def test_a_statement_corrects_a_member(typed):
    ines, _ = with_cast(typed("Ines betrayed Tomas."), ["Ines: woman, 34, Tomas’s sister"]).cast
    assert (ines.gender, ines.age, ines.minor, ines.noun, ines.owner) == ("female", 34, False, "sister", 1)


@pytest.mark.parametrize(
    ("statement", "fields"),
    [
        ("sam: female", {"gender": "female"}),
        ("Sam: a retired judge; dead", {"noun": "judge", "dead": True}),
        ("Sam: dog", {"kind": "animal", "noun": "dog"}),
        ("Sam: twelve", {"age": 12, "minor": True}),
        ("Sam: ten-year-old girl", {"age": 10, "minor": True, "gender": "female"}),
        ("Sam: in Year 7", {"minor": True}),
        ("Sam: 15, adult", {"minor": True}),
        ("Sam: Clara's little brother", {"minor": True, "noun": "brother", "owner": 1}),
        ("Sam: chef, rival of Clara", {"noun": "chef", "owner": None, "ties": (Tie("rival", 1),)}),
        ("Sam Reed: Clara's late husband", {"dead": True, "noun": "husband"}),
    ],
)
def test_what_a_statement_can_say(typed, statement, fields):
    sam, _ = with_cast(typed("Sam forgave Clara."), [statement]).cast
    assert {name: getattr(sam, name) for name in fields} == fields


def test_a_statement_clears_a_wrong_guess_but_not_a_childs_age(typed):
    assert not with_cast(typed("Ada met Ben at school."), ["Ada: adult"]).cast[0].minor
    assert with_cast(typed("Ada, 12, met Ben."), ["Ada: adult, 30"]).cast[0].minor


def test_someone_new_is_added_and_takes_a_things_place(typed):
    passage = with_cast(typed("The teapot found a key."), ["the teapot: female", "Bo: the teapot's friend"])
    assert [(member.id, member.name, member.owner) for member in passage.cast] == [(0, "teapot", None), (1, "Bo", 0)]
    assert passage.events[0].subject.entity == passage.tokens[1].entity == 0


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("Ines is a woman", "needs a name, a colon"),
        ("Ines:", "needs a name, a colon"),
        ("Ines Roy: very happy", "Can't tell what 'very happy' says of Ines Roy"),
        ("Roy: dead", "could be Ines Roy or Tomas Roy"),
        ("Ines: Ines's sister", "Name someone else"),
    ],
)
def test_a_statement_that_cannot_be_read(typed, statement, message):
    with pytest.raises(StoryplannerError, match=message):
        with_cast(typed("Ines Roy betrayed Tomas Roy."), [statement])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "Brothers Teo and Luis run their late mother's garage.",
            [
                "Cast: Teo (Luis's brother); Luis (Teo's brother); the mother (Teo's mother, Luis's mother, dead)",
                "So far: Teo ran the mother's garage; Luis ran the mother's garage",
            ],
        ),
        (
            "Nora, 10, must find her dog.",
            ["Cast: Nora (female, aged 10, a child); the dog (Nora's dog)", "Aim: for Nora to find the dog"],
        ),
        ("Ines was put on trial.", ["Cast: Ines (female)", "So far: Ines was put on trial"]),
        ("Did Ada kill me?", ["Cast: Ada (female); I", "Not taken as fact: Ada killed me"]),
    ],
)
def test_the_reading_in_plain_words(typed, text, lines):
    passage = typed(text)
    assert summary(passage.cast, passage.events).splitlines() == lines
