import pytest

from storyplanner.planner import token_sequences
from storyplanner.planner.story.notation import show_event


def shown(story):
    return [show_event(event) for event in story.events]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        (
            "Mia was arrested by the police and charged with fraud.",
            ["arrest(police, Mia)", "charge(_, Mia, with fraud)"],
        ),
        ("Ada tries to kill Ben.", ["try: kill(Ada, Ben)"]),
        ("Ada does not kill Ben.", ["not: kill(Ada, Ben)"]),
        ("Ada manages to escape.", ["escape(Ada)"]),
        ("Ada asks Ben to leave.", ["ask(Ada, Ben, ...)", "ask: leave(Ben)"]),
        ("Ada and Ben buy a house.", ["buy(Ada, house)", "buy(Ben, house)"]),
        ("Ada opens the door and leaves.", ["open(Ada, door)", "leave(Ada)"]),
        ("Ada meets a man who sells maps.", ["meet(Ada, man)", "sell(man, map)"]),
        ("Ada sells the ring that she stole.", ["sell(Ada, ring)", "steal(Ada, ring)"]),
        ("After finding the key, Ada escapes.", ["find(Ada, key)", "escape(Ada)"]),
        ("Ada becomes angry.", ["become(Ada, angry)"]),
        ("Ada falls in love with Ben.", ["fall in love(Ada, with Ben)"]),
        ("Ada takes revenge on Ben.", ["take revenge(Ada, on Ben)"]),
        ("Ada gives Ben a ring.", ["give(Ada, ring, to Ben)"]),
        ("Ada buys a car. She crashes it.", ["buy(Ada, car)", "crash(Ada, car)"]),
        ("The wolf hunts.", ["hunt(wolf)"]),
        ("Rose marries Will.", ["marry(Rose, Will)"]),
        ("Will marries Rose.", ["marry(Will, Rose)"]),
        ('"I will eat you," said the fox to the hen.', ["quoted will: eat(fox, hen)", "say(fox, to hen, ...)"]),
    ],
)
def test_events(read, text, events):
    assert shown(read(text)) == events


def test_first_person_chain(read):
    assert token_sequences(read("I tripped. Bo helped me. I left."), "predicate-gr")[0] == [
        "trip:subj",
        "help:obj",
        "leave:subj",
    ]


def test_actors_and_citations_are_not_story(read):
    text = "Sam Reed (Tom Hanks) meets Kay.[1] Reed gives up."
    story = read(text)
    assert [member.name for member in story.cast] == ["Sam Reed", "Kay"]
    assert shown(story) == ["meet(Sam Reed, Kay)", "give up(Sam Reed)"]
    assert [text[m.start : m.end] for m in story.cast[0].mentions] == ["Sam Reed", "Reed"]


@pytest.mark.parametrize(
    "text",
    [
        "Ada fell and she’s angry. “I hate Ben,” she says.",
        "Ada&nbsp;fell and she&#8217;s angry. &quot;I hate Ben,&quot; she says.",
        '# Notes\n\n**Ada** fell and _she\'s_ angry. "I hate [Ben](ben.md)," she says.',
        '\ufeffAda fell and\r\nshe\'s angry.[citation needed]  "I hate\r\nBen," she\u00a0says.\r\n',
    ],
)
def test_how_a_text_is_saved_changes_no_event(read, text):
    assert read(text).events == read('Ada fell and she\'s angry. "I hate Ben," she says.').events


def test_cast_traits(read):
    story = read("Mrs. Grey, a teacher, lives in Paris with Mr. Grey. Her dog bites a thief. The thief flees.")
    cast = {member.name: member for member in story.cast}
    assert (cast["Mrs. Grey"].gender, cast["Mrs. Grey"].noun, cast["Mr. Grey"].gender) == ("female", "teacher", "male")
    assert (cast["Paris"].kind, cast["dog"].kind, cast["dog"].owner) == ("place", "animal", cast["Mrs. Grey"].id)
    assert len(cast["thief"].mentions) == 2


def test_the_guards_chain_of_granroth_wilding_and_clark(read):
    story = read(
        "Two guards were servicing the machines. They reported the theft. They put the money in the clubhouse. "
        "A man approached and ordered them to lie down."
    )
    assert token_sequences(story, "predicate-gr")[0] == [
        "service:subj",
        "report:subj",
        "put:subj",
        "order:obj",
        "lie+down:subj",
    ]


def test_the_six_encodings_of_the_flat_tyre(read):
    story = read(
        "I got a puncture on the motorway. I thought it was only the gravel. A driver pointed to my wheel, so I stopped. "
        "I wish I had a spare. I blew fifty pounds to get the car home."
    )
    tokens = {
        name: token_sequences(story, name)[0] for name in ("verb-patient", "lemma", "verb", "all-verbs", "random-verb")
    }
    assert tokens["verb-patient"] == ["got/puncture", "thought/was", "pointed/wheel", "wish/had", "blew/pounds"]
    assert tokens["lemma"] == ["get/puncture", "think/be", "point/wheel", "wish/have", "blow/pound"]
    assert tokens["verb"] == ["got", "thought", "pointed", "wish", "blew"]
    assert tokens["all-verbs"] == ["got", "thought", "was", "pointed", "stopped", "wish", "had", "blew", "get"]
    assert len(tokens["random-verb"]) == 5 and set(tokens["random-verb"]) <= set(tokens["all-verbs"])
    assert all("/" in token for token in token_sequences(story, "random-verb-patient")[0])


def test_the_lemma_encoding_drops_words_outside_the_dictionary(read):
    assert token_sequences(read("Ada met Zorblax."), "lemma") == [["meet"]]


def test_the_parser_free_extractor(registry):
    import storyplanner

    document = storyplanner.Document("x", "I got a puncture on the motorway. I thought it was the gravel.")
    (story,) = storyplanner.events(document, storyplanner.Reading(extractor="svm"), plugins=registry)
    assert token_sequences(story, "verb-patient") == [["got/puncture", "thought/was"]]


def test_a_text_longer_than_a_chunk_keeps_its_offsets(read):
    text = "Ada opened the door. She saw Ben. " * 1500
    story = read(text)
    assert len(story.events) == 3000
    assert {text[m.start : m.end] for m in story.cast[0].mentions} == {"Ada", "She"}


LIST = ["rob(Ada, bank)", "call(Tom, police)"]
BOOK = """The Project Gutenberg eBook of Ada\n\nYou may copy it or give it away.\n
*** START OF THE PROJECT GUTENBERG EBOOK ADA ***\n\nProduced by Ann Lee\n\nAda robbed a bank.\n
*** END OF THE PROJECT GUTENBERG EBOOK ADA ***\n\nThe Foundation owns the trademark."""


@pytest.mark.parametrize(
    ("text", "events"),
    [
        *[
            (f'"Who took the ring?" {verb} Ada.', ["quoted: take(who, ring)", f"{lemma}(Ada, ...)"])
            for verb, lemma in [("asked", "ask"), ("sighed", "sigh"), ("begged", "beg"), ("shouted", "shout")]
        ],
        (
            'Ben waited. Ada said, "I robbed the bank.\n\n"I burned the car."',
            ["wait(Ben)", "say(Ada, ...)", "quoted: rob(Ada, bank)", "quoted: burn(Ada, car)"],
        ),
        ("Ben left. He'd stolen the ring.", ["leave(Ben)", "steal(Ben, ring)"]),
        ("Ada had a ring. She's sold it.", ["have(Ada, ring)", "sell(Ada, ring)"]),
        ("- Ada robs a bank\n- Tom calls the police", LIST),
        ("1. Ada robs a bank\r\n2) Tom calls the police\r\n", LIST),
        ("* Ada robs\n  a bank\n* Tom calls the police.", LIST),
        ("Ada robs a bank\nTom calls the police\n", LIST),
        ("Ada meets\nTom in the park.", ["meet(Ada, Tom, in park)"]),
        ("Tom mur-\ndered the duke.", ["murder(Tom, duke)"]),
        ("THE KING BANISHED HIS SON.", ["banish(king, son)"]),
        ("Ada left. TOM CALLED THE POLICE!", ["leave(Ada)", "call(Tom, police)"]),
        (BOOK, ["rob(Ada, bank)"]),
    ],
)
def test_manuscripts(read, text, events):
    assert shown(read(text)) == events


def test_a_books_licence_has_no_cast(read):
    story = read(BOOK)
    assert [BOOK[m.start : m.end] for member in story.cast for m in member.mentions] == ["Ada"]
