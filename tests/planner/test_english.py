import pytest

from storyplanner import Argument, Event, Member, Oblique, sentence
from storyplanner.planner.language.sentences import article

CAST = (
    Member(0, "Ada Grey", gender="female", named=True),
    Member(1, "Ben", gender="male", named=True),
    Member(2, "I", person=1),
    Member(3, "police", plural=True, noun="police"),
    Member(4, "detective", noun="detective"),
    Member(5, "father", gender="male", noun="father", owner=0),
    Member(6, "Kay", gender="female", named=True),
)
ADA, BEN, ME, POLICE, DETECTIVE, FATHER, KAY = (Argument(member.name, member.id, member.plural) for member in CAST)
RING = Argument("ring", determiner="a")


@pytest.mark.parametrize(
    ("event", "present", "past"),
    [
        (Event("flee", ADA), "Ada flees.", "Ada fled."),
        (Event("arrest", None, ME), "I am arrested.", "I was arrested."),
        (Event("catch", POLICE, ME), "The police catch me.", "The police caught me."),
        (Event("be", POLICE, adjective="angry"), "The police are angry.", "The police were angry."),
        (Event("lose", ADA, Argument("job", possessor=0)), "Ada loses her job.", "Ada lost her job."),
        (Event("steal", ADA, Argument("money")), "Ada steals money.", "Ada stole money."),
        (Event("pick up", ADA, BEN), "Ada picks Ben up.", "Ada picked Ben up."),
        (Event("pick up", ADA, RING), "Ada picks up a ring.", "Ada picked up a ring."),
        (Event("kill", ADA, BEN, modality="try"), "Ada tries to kill Ben.", "Ada tried to kill Ben."),
        (Event("go", ADA, negated=True), "Ada does not go.", "Ada did not go."),
        (Event("hurt", BEN, BEN), "Ben hurts himself.", "Ben hurt himself."),
        (Event("lie", ADA, obliques=(Oblique("to", FATHER),)), "Ada lies to her father.", "Ada lied to her father."),
    ],
)
def test_sentences(event, present, past):
    assert (sentence(event, CAST), sentence(event, CAST, tense="past")) == (present, past)


def test_what_is_new_is_indefinite_once():
    event = Event("find", DETECTIVE, RING)
    assert sentence(event, CAST, strangers=[4]) == "A detective finds a ring."
    assert sentence(event.replace(verb="sell"), CAST, [event]) == "The detective sells the ring."


def test_a_pronoun_only_where_it_is_clear():
    assert sentence(Event("leave", ADA), CAST, [Event("meet", ADA, BEN)]) == "She leaves."
    assert sentence(Event("leave", ADA), CAST, [Event("meet", ADA, KAY)]) == "Ada leaves."
    assert sentence(Event("leave", ADA), CAST, [Event("meet", DETECTIVE, ADA)]) == "Ada leaves."


def test_articles():
    assert {article(word) for word in ["heir", "hour", "apple", "uncle", "unimportant", "umbrella", "honest"]} == {"an"}
    assert {article(word) for word in ["unicorn", "house", "euro", "one-eyed", "university", "user", "uniform"]} == {
        "a"
    }
