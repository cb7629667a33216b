import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyplanner import State, Step, StoryplannerError
from storyplanner.extractors.typed.written import explicit_events
from storyplanner.planner.rules.book import RuleBook


@pytest.fixture(scope="module")
def rules(registry):
    return RuleBook(registry.rules.values())


def allowed(rules, text):
    """Whether the last event may follow the others."""
    story = explicit_events(text)
    state = rules.enter(State(()), Step(cast=story.cast))
    for event in story.events[:-1]:
        state = rules.after(state, event)
    return not list(rules.unmet(state, story.events[-1]))


@pytest.mark.parametrize(
    ("text", "possible"),
    [
        ("murder(Ada, Ben); kill(Ben, Ada)", False),
        ("murder(Ada, Ben); mourn(Cora, Ben)", True),
        ("try: murder(Ada, Ben); sing(Ben)", True),
        ("not: murder(Ada, Ben); sing(Ben)", True),
        ("sing(Ada); release(_, Ada)", False),
        ("kidnap(Ben, Ada); release(Ben, Ada)", True),
        ("try: kidnap(Ben, Ada); release(Ben, Ada)", False),
        ("kidnap(Ben, Ada); travel(Ada)", False),
        ("kidnap(Ben, Ada); escape(Ada); travel(Ada)", True),
        ("sing(Ada); marry(Ada, Ben)", False),
        ("fall in love(Ada, with Ben); marry(Ada, Ben)", True),
        ("marry(Ada, Tom); fall in love(Ada, with Ben); marry(Ada, Ben)", False),
        ("fall in love(Ada, with Ben); reject(Ben, Ada); marry(Ben, Ada)", False),
        ("meet(Ada, Ben); meet(Ben, Ada)", False),
        ("meet(Ada, boy); kiss(Ada, boy)", False),
        ("sell(Ada, car); drive(Ada, car)", False),
        ("rob(Ada, bank); arrest(police, Ada)", True),
        ("rob(Ada, bank); arrest(Ben, Ada)", False),
    ],
)
def test_rules(rules, text, possible):
    assert allowed(rules, text) is possible


VERBS = st.sampled_from(
    ["meet", "rescue", "kidnap", "release", "marry", "divorce", "forgive", "attack", "betray", "wake up"]
)
CALLS = st.lists(
    st.builds("{}({})".format, VERBS, st.sampled_from(["Ada, Ben", "Ben, Ada", "Cora, Ben", "Ada, Cora"])), max_size=6
)


@given(before=CALLS, after=CALLS, verb=VERBS)
def test_nothing_brings_the_dead_back(rules, before, after, verb):
    assert not allowed(rules, "; ".join([*before, "kill(Ada, Ben)", *after, f"{verb}(Ben, Cora)"]))


@given(calls=CALLS, mark=st.sampled_from(["try: ", "not: "]))
def test_attempts_and_denials_change_nothing(rules, calls, mark):
    story = explicit_events("; ".join(mark + call for call in ["kill(Ada, Ben)", *calls]))
    state = start = rules.enter(State(()), Step(cast=story.cast))
    for event in story.events:
        state = rules.after(state, event)
    assert state.facts == start.facts


def test_a_users_file_adds_and_replaces_rules(registry, tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[rules.the_dead_do_not_act]\n[rules.the_dead_take_no_part]\n[rules.no_songs]\nverbs = "sing"\nneeds = ["dead S"]\n'
    )
    ghosts = RuleBook([*registry.rules.values(), tmp_path / "mine.toml"])
    assert allowed(ghosts, "kill(Ada, Ben); sing(Ben)") and not allowed(ghosts, "kill(Ada, Ben); sing(Ada)")


@pytest.mark.parametrize("text", ["[rules.x\n", '[rules.x]\nverb = "sing"', '[rules.x]\nneeds = ["dead Q"]'])
def test_a_bad_rules_file(tmp_path, text):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(StoryplannerError, match=r"bad\.toml can't be read"):
        RuleBook([tmp_path / "bad.toml"])


@given(
    st.lists(
        st.sampled_from(["rob", "(", ")", "Ada", ", ", "_", "to ", "; ", "not", ": ", "be", '{"']), max_size=12
    ).map("".join)
)
def test_any_explicit_seed_is_read_or_refused(text):
    try:
        story = explicit_events(text)
    except StoryplannerError:
        return
    assert story is None or (
        story.events and all(i < len(story.cast) for event in story.events for i in event.entities())
    )
