import pytest

from storyplanner import Planner, StoryplannerError


@pytest.fixture(scope="module", params=["precedents", "frames"])
def planner(films, request):
    return Planner(films, proposers=request.param)


def plot(planner, seed, **options):
    graph = planner.generate(seed, plots=1, **options)
    return graph.steps(graph.plots[0])[1:]


@pytest.mark.parametrize(
    ("seed", "goal", "told"),
    [
        ("Ada met Ben.", "Ada forgives Ben for lying", "Ada forgave Ben for lying."),
        ("Ada met Ben.", "Ada bakes her mother a cake", "Ada baked her mother a cake."),
        ("Ada met Ben.", "Ada lay on the floor", "Ada lay on the floor."),
        ("Ada met Ben.", "Ada lies on the floor.", "Ada lay on the floor."),
        ("Ada meets Ben.", "Ada lay on the floor", "Ada lies on the floor."),
        ("Ada met Ben.", "Ada and Ben get married", "Ada and Ben got married."),
        ("Ada meets Ben.", "Ada and Ben opened a shop together", "Ada and Ben open a shop together."),
        ("Ada killed Tom. Ben saw it.", "Ben confesses to killing Tom", "Ben confessed to killing Tom."),
        ("I lost my job.", "I am free and don't look back", "I was free and didn't look back."),
        ("Ada robbed a bank.", "Ada solves the case", "Ada solved the case."),
        ("Ada robbed a bank.", "buy a farm", "Ada bought a farm."),
    ],
)
def test_a_goal_is_told_in_the_writers_words(planner, seed, goal, told):
    steps = plot(planner, seed, goal=goal, length=4)
    assert len(steps) == 4 and steps[-1].text == told


@pytest.mark.parametrize(
    ("goal", "verb"),
    [
        ("marry", "marry"),
        ("dies", "die"),
        ("death", "die"),
        ("retire", "retire"),
        ("gives up", "give up"),
        ("fall in love", "fall in love"),
        ("yodel", "yodel"),
    ],
)
def test_a_bare_verb_as_the_goal(planner, goal, verb):
    steps = plot(planner, "Tom lost his job.", goal=goal)
    assert len(steps) == 8 and steps[-1].events[0].verb == verb


def test_waypoints_keep_their_order_and_someone_new_enters_before_the_goal(planner):
    steps = plot(planner, "Ada robbed a bank.", goal="Ada marries Ben", via=["Ada is arrested", "escape"])
    assert [steps[place].events[0].verb for place in (2, 4, 7)] == ["arrest", "escape", "marry"]
    assert any("Ben" in step.text for step in steps[:-1])


def test_what_a_binding_rule_needs_comes_first(planner):
    steps = plot(planner, "Ada sings.", goal="Ada divorces Ben", length=3)
    assert steps[-1].text == "Ada divorces Ben." and any("marri" in step.text or "wed" in step.text for step in steps)


@pytest.mark.parametrize(
    ("seed", "options", "message"),
    [
        ("Ada killed Ben.", {"goal": "Ben marries Ada"}, "impossible in this story: .*the dead"),
        ("Ada sings.", {"goal": "Ada divorces Ben", "length": 1}, "impossible in 1 step"),
        ("Ada sings.", {"goal": "marry", "avoid": ["marry"]}, "you asked to avoid"),
        ("Ada sings.", {"goal": "rape"}, "block list"),
        ("Ada sings.", {"goal": "Ada robs a bank", "audience": "children"}, "'children' gets no crime"),
        ("Ada sings.", {"goal": "zeppelin"}, "no verb"),
        ("Ada sings.", {"goal": "win", "via": ["run", "hide"], "length": 2}, "need more than 2 steps"),
    ],
)
def test_a_goal_that_cannot_be_met_says_why(planner, seed, options, message):
    with pytest.raises(StoryplannerError, match=message):
        planner.generate(seed, **options)
