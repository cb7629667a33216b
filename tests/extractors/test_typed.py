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


def people(passage):
    return [(member.name, member.noun) for member in passage.cast if member.animate]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("The freezer breaks.", ["break(freezer)"]),
        ("Ada and Ben rob a bank.", ["rob(Ada, bank)", "rob(Ben, bank)"]),
        ("Ada Robs A Bank", ["rob(Ada, bank)"]),
        ("Sam forgives Clara", ["forgive(Sam, Clara)"]),
        ("ada robs a bank and ben calls his ex-wife", ["rob(Ada, bank)", "call(Ben, ex-wife)"]),
        ("Ines betrayed Tomas. He left the village.", ["betray(Ines, Tomas)", "leave(Tomas, village)"]),
        ("Ada and Ben robbed a bank. They died.", ["rob(Ada, bank)", "rob(Ben, bank)", "die(Ada)", "die(Ben)"]),
        ("Nobody killed Ben.", ["not: kill(nobody, Ben)"]),
        ("No one saw Ben.", ["not: see(one, Ben)"]),
        ("Did Ada kill Ben?", ["whether: kill(Ada, Ben)"]),
        ("Who killed Ben?", ["kill(who, Ben)"]),
        ("Nina was at the airport.", ["be(Nina, at airport)"]),
        ("Tonight was Omar's first concert.", ["be(tonight, a concert)"]),
        ("The mill had stood empty for years.", ["stand(mill, _, empty, for year)"]),
        ("Ada has until Friday to sell the farm.", ["must: sell(Ada, farm)"]),
        ("Ada has three days to sell the farm.", ["must: sell(Ada, farm)"]),
    ],
)
def test_what_happened(typed, text, events):
    assert shown(typed(text)) == events


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        (
            "Brothers Teo and Luis run their late mother's garage.",
            [("Teo", "brother"), ("Luis", "brother"), ("mother", "mother")],
        ),
        ("Rival chefs Ana and Kit must share a kitchen.", [("Ana", "chef"), ("Kit", "chef")]),
        (
            "Bramble the young badger loses his scarf, and his friend Wren helps.",
            [("Bramble", "badger"), ("Wren", "friend")],
        ),
        (
            "A clumsy tour guide double-books two groups and tries to lead both.",
            [("guide", "guide"), ("groups", "group")],
        ),
        ("Émile robbed a bank.", [("Émile", "")]),
        ("Ada hunts her partner, a forger named Vik.", [("Ada", ""), ("Vik", "partner")]),
        ("A married couple, Joe and Ann, buy a farm.", [("Joe", ""), ("Ann", "")]),
        ("A clone escapes.", [("clone", "clone")]),
        ("A taxidermist poses as a priest.", [("taxidermist", "taxidermist")]),
        ("José María betrayed Ángel de la Peña.", [("José María", ""), ("Ángel de la Peña", "")]),
        ("Ada buried her husband Tom.", [("Ada", ""), ("Tom", "husband")]),
        ("Ada and Ben robbed a bank. They died.", [("Ada", ""), ("Ben", "")]),
        ("Fire destroyed the barn.", []),
        ("Rain falls on the town.", []),
        ("Ada dreads Christmas and Mondays.", [("Ada", "")]),
        ("Pupils broke the window.", [("pupils", "pupil")]),
    ],
)
def test_who_is_in_it(typed, text, cast):
    assert people(typed(check_text(text, "seed"))) == cast


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ("Brothers Teo and Luis run a garage.", [[("brother", 1)], [("brother", 0)]]),
        ("Rival chefs Ana and Kit must share a kitchen.", [[("rival", 1)], [("rival", 0)]]),
        ("Ada and Ines are sisters.", [[("sister", 1)], [("sister", 0)]]),
        ("Ines, a chef, is Tomas's sister.", [[("sister", 1)], []]),
    ],
)
def test_ties(typed, text, ties):
    assert [[(tie.noun, tie.other) for tie in member.ties] for member in typed(text).cast] == ties


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("Teo and Luis run their late mother's garage.", ["mother"]),
        ("Ada buried her husband Tom.", ["Tom"]),
        ("Ada weeps at Tom's funeral.", ["Tom"]),
        ("After the death of her father, Ada sells the farm.", ["father"]),
        ("Ada buried Tom alive.", []),
        ("Ada prevents Tom's murder.", []),
        ("Ada fakes Tom's death.", []),
        ("Ada plans Tom's murder.", []),
        ("Ada greets a late guest.", []),
    ],
)
def test_who_is_dead_already(typed, text, dead):
    assert [member.name for member in typed(text).cast if member.dead] == dead


def test_the_guide_leads_the_cast(typed):
    passage = typed("A clumsy tour guide double-books two groups and tries to lead both.")
    assert [(event.verb, event.subject.entity) for event in passage.events] == [("double-book", 0), ("lead", 0)]


def test_a_known_name_is_a_name_whatever_else_it_could_be(typed):
    cast = (Member(0, "Mother Goose", named=True), Member(1, "Storm", gender="male", named=True))
    passage = typed("Storm wrecks his boat and Mother Goose laughs.", cast)
    assert [(event.verb, event.subject.entity) for event in passage.events] == [("wreck", 1), ("laugh", 0)]
    assert passage.cast == ()


def test_they_are_the_last_who_acted_together(typed):
    seed = typed("Ada and Ben robbed a bank.")
    step = typed("They died.", seed.cast, seed.events)
    assert (shown(step), step.cast) == (["die(Ada)", "die(Ben)"], ())


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("She looks for him.", [2, 0]),
        ("Tom ignores him.", [0, 1]),
        ("His mother comforts Ben.", [2, 1]),
        ("The mother scolds her son.", [2, 3]),
    ],
)
def test_pronouns_and_nouns_find_their_members(typed, text, ids):
    cast = (
        Member(0, "Tom", gender="male", named=True),
        Member(1, "Ben Roy", gender="male", named=True),
        Member(2, "mother", gender="female", noun="mother", owner=1),
    )
    assert typed(text, cast).events[0].entities() == ids
