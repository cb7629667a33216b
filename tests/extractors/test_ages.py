import pytest

from storyplanner.planner import Member


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("Nora, aged 10, joins the choir.", 10),
        ("Nora, 10, joins the choir.", 10),
        ("Nora (10) joins the choir.", 10),
        ("Nora, ten, joins the choir.", 10),
        ("Nora, age 17, joins the choir.", 17),
        ("Ten-year-old Nora joins the choir.", 10),
        ("12 year old Nora joins the choir.", 12),
        ("Nora, a 16yo singer, joins the choir.", 16),
        ("Nora, who is ten, joins the choir.", 10),
        ("Nora turns ten.", 10),
        ("Nora turned sixteen last week.", 16),
        ("Nora will be nine tomorrow.", 9),
        ("Nora is only twelve.", 12),
        ("Nora is seven and a half.", 7),
        ("Nora was eleven years old.", 11),
        ("Nora's thirteen.", 13),
        ("Nora joins the choir. She is 14.", 14),
        ("Nora celebrates her 12th birthday.", 12),
        ("It was Nora's fifteenth birthday.", 15),
        ("Ben bakes a cake for Nora's sixth birthday.", 6),
        ("At the age of nine, Nora ran away.", 9),
        ("At fifteen, Nora runs away.", 15),
        ("Ben meets Nora, a girl of twelve.", 12),
        ("Ben meets Nora, 15.", 15),
        ("Ben and Nora, aged 19 and 12, open a stall.", 12),
        ("Ben and Nora are both twelve.", 12),
        ("Ben and Nora open a stall. They are ten.", 10),
        ("Nora is a ten-year-old who loves boats.", 10),
        ("NORA, AGED TEN, JOINS THE CHOIR.", 10),
        ("nora is 13 and likes her teacher", 13),
        ("Nora, a third-grader, joins the choir.", None),
        ("Nora is in Year 7.", None),
        ("Nora is in the 8th grade.", None),
        ("Nora is in high school.", None),
        ("Nora starts kindergarten.", None),
        ("Nora ran to school.", None),
        ("Nora forgot her homework.", None),
        ("High school student Nora joins a band.", None),
        ("Nora is a high-school senior.", None),
        ("Ben sends Nora to boarding school.", None),
        ("Nora and Kit, both 16, run away.", 16),
        ("Nora and Kit, aged 16, run away.", 16),
        ("Seventeen and broke, Nora leaves.", 17),
        ("Nora is going on fifteen.", 15),
        ("Nora hasn't turned 18 yet.", 17),
        ("Nora is almost eighteen.", 17),
        ("Nora was born nine years ago.", 9),
        ("Ten-year-old prodigy Nora wins.", 10),
        ("Nora attends Elm Primary School.", None),
        ("Nora is a girl.", None),
        ("Nora, a pupil and a thief, joins the choir.", None),
        ("Teenager Nora joins the choir.", None),
        ("Teenage witch Nora joins the choir.", None),
        ("Child prodigy Nora joins the choir.", None),
        ("Little Nora joins the choir.", None),
        ("Nora is underage.", None),
        ("Nora is six months old.", None),
        ("Ben scolds his little sister Nora.", None),
        ("Nora the cub climbs a tree.", None),
    ],
)
def test_a_minor(typed, text, age):
    (nora,) = (member for member in typed(text).cast if "Nora" in member.name)
    assert (nora.minor, nora.age) == (True, age)


@pytest.mark.parametrize(
    "text",
    [
        "I am fifteen.",
        "My name is Tom and I am nine.",
        "I'm 15 and I hate it.",
        "I am in Year 9.",
        "When I was ten, I ran away.",
        "Today is my tenth birthday.",
        "A six-year-old finds a key.",
        "A third-grader finds a key.",
        "The boy finds a key.",
        "Two teens find a key.",
    ],
)
def test_a_minor_without_a_name(typed, text):
    assert [member.minor for member in typed(text).cast] == [True]


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("Nora, 34, joins the choir.", 34),
        ("Nora turns eighteen.", 18),
        ("Twenty-one-year-old Nora joins the choir.", 21),
        ("Nora celebrates her twenty-first birthday.", 21),
        ("Nora, a girl of nineteen, joins the choir.", 19),
        ("Nora buys a ten-year-old car.", None),
        ("Nora is ten miles from home.", None),
        ("Nora is one of the singers.", None),
        ("Nora is two years older than Ben.", None),
        ("Nora leaves at 10.", None),
        ("Nora teaches third grade.", None),
        ("Nora, a high school teacher, joins the choir.", None),
        ("Nora works at a kindergarten.", None),
        ("Nora drops her son off at kindergarten.", None),
        ("Nora scolds her ten-year-old son.", None),
        ("Nora's daughter turns five.", None),
        ("Nora has a baby.", None),
        ("Nora is a freshman in college.", None),
    ],
)
def test_an_adult(typed, text, age):
    (nora,) = (member for member in typed(text).cast if "Nora" in member.name)
    assert (nora.minor, nora.age) == (False, age)


def test_a_later_step_tells_an_age(typed):
    cast = (Member(0, "Ben", gender="male", named=True), Member(1, "Nora", gender="female", named=True))
    step = typed("She turns twelve.", cast)
    assert (step.cast, step.changed) == ((), (cast[1].replace(age=12, minor=True),))
    assert typed("Nora leaves.", cast).changed == ()


def test_a_minor_stays_one(typed):
    cast = (Member(0, "Nora", named=True, age=10, minor=True),)
    assert typed("Nora is 30.", cast).changed[0].minor


def test_a_corpus_has_ages_too(read):
    assert [(member.age, member.minor) for member in read("Nora, 10, meets Ben, 40.").cast] == [(10, True), (40, False)]


@pytest.mark.parametrize(
    ("text", "minor"),
    [("turn(Nora, ten)", True), ("be(Nora, 12)", True), ("be(Nora, in kindergarten)", True), ("be(Nora, 30)", False)],
)
def test_an_age_in_the_notation(typed, text, minor):
    assert typed(text).cast[0].minor is minor
