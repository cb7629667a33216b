from hypothesis import given
from hypothesis import strategies as st

from storyplanner.extractors.cleaning import CleanText
from storyplanner.extractors.typed.summary import summary
from storyplanner.planner.story.records import Member, names_only

PIECES = [
    "Ada",
    "Ben",
    "(Tom)",
    "[1]",
    "**",
    "_",
    "#",
    ">",
    '"',
    "'",
    "“",
    "”",
    ",",
    ".",
    "!",
    "and",
    "who",
    "that",
    "was",
    "not",
    "to",
    "kills",
    "gave",
    "he",
    "her",
    "they",
    "it",
    "I",
    "you",
    "said",
    "Mr.",
    "é",
    "é",
    "-",
    "1.",
    "ten",
    "aged 9",
    "is",
    "sisters",
    "the",
    "ex-wife",
    "de",
    "their",
    "late",
    "?",
]
texts = st.lists(st.sampled_from([*PIECES, "\n", "\n\n", "\r\n", "\t"]), max_size=30).map(" ".join) | st.text(
    max_size=40
)


@given(texts)
def test_each_clean_letter_maps_back_to_itself(text):
    clean = CleanText(text)
    for offset, character in enumerate(clean.text):
        if character.isascii() and character.isalnum():
            assert text[clean.source(offset)].lower() == character.lower() or not text[clean.source(offset)].isascii()


@given(text=texts)
def test_any_text_gives_a_whole_story(read, text):
    story = read(text)
    assert names_only(len(story.cast), story.events, story.cast)
    assert all(0 <= m.start < m.end <= len(text) for member in story.cast for m in member.mentions)
    assert all(event.sentence < len(story.sentences) for event in story.events)


CAST = (Member(0, "Ada", gender="female", named=True), Member(1, "sister", noun="sister", owner=0))


@given(text=texts, cast=st.sampled_from([(), CAST]))
def test_any_typed_text_gives_a_whole_passage(typed, text, cast):
    passage = typed(text, cast)
    whole = (*cast, *passage.cast)
    assert [member.id for member in whole] == list(range(len(whole)))
    assert names_only(len(whole), passage.events, whole)
    assert all(tie.other < len(whole) for member in (*whole, *passage.changed) for tie in member.ties)
    assert all(passage.text.startswith(token.text, token.start) for token in passage.tokens)
    assert summary(whole, passage.events).startswith("Cast: ")
