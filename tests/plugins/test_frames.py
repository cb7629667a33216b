import pytest

import storyplanner
from storyplanner import Argument, Document, Event, Member, Planner, Training
from storyplanner.planner import show_event
from storyplanner.plugins.proposers.frames.casting import Caster
from storyplanner.plugins.proposers.frames.frames import Frame, Role, Slot
from storyplanner.plugins.proposers.frames.learning import learn_inventory
from storyplanner.stories import SEEDS

ADA = Member(0, "Ada", gender="female", named=True)
BEN = Member(1, "Ben", gender="male", named=True)
DOG = Member(2, "dog", "animal", noun="dog", owner=0)
ANYONE = Slot(named=0.6, plural=0.1, female=0.4)
FATHER = Role(Member(0, "father", gender="male", noun="father"), 0.02, owned=True)


def frame(verb, *slots):
    return Frame(Event(verb, *(Argument("", place) for place in range(len(slots)))), 10, slots)


def told(castings):
    return [show_event(casting.event) for casting in castings]


def test_what_is_learned_of_a_frame():
    texts = [f"{name} lost her job. A detective questioned {name}. She did not sing." for name in ("Ada", "Eve", "Sue")]
    inventory = learn_inventory(Training(list(storyplanner.events([Document("", text) for text in texts]))))
    frames = {frame.event.verb: frame for frame in inventory.frames}
    assert {verb: frame.count for verb, frame in frames.items()} == {"lose": 3, "question": 3}
    assert (frames["lose"].event.object.word, frames["lose"].event.object.possessor) == ("job", 0)
    assert frames["question"].slots[0].nouns == ("detective",) and list(inventory.roles) == ["detective"]


def test_a_part_goes_only_to_those_who_could_have_it():
    caster = Caster({}, ANYONE)
    assert told(caster.castings(frame("give birth", ANYONE.replace(female=0.98)), [BEN, ADA])) == ["give birth(Ada)"]
    assert told(caster.castings(frame("train", ANYONE, ANYONE), [ADA, DOG])) == []
    assert told(caster.castings(frame("part", ANYONE.replace(plural=0.9)), [ADA, BEN])) == []


def test_a_newcomer_belongs_to_their_partner_and_enters_once():
    caster, scold = Caster({"father": FATHER}, ANYONE), frame("scold", Slot(nouns=("father",), shares=(0.5,)), ANYONE)
    (casting,) = caster.entrances(scold, [ADA], [ADA])
    assert (show_event(casting.event), casting.newcomer.id, casting.newcomer.owner) == ("scold(father, Ada)", 1, 0)
    assert not list(caster.entrances(scold, [ADA], [ADA, casting.newcomer]))


@pytest.mark.parametrize("pack", ["films", "tales"])
def test_no_step_that_is_offered_breaks_a_rule(pack, registry):
    planner = Planner(pack, proposers="frames", plugins=registry)
    for graph in planner.generate_each(SEEDS.read_text().splitlines()[:5], plots=1, surprise=0.8):
        for parent, node in graph.edges:
            state = planner.rules.enter(planner.growth(graph).state(graph, parent), graph.step(node))
            assert not list(planner.rules.unmet(state, graph.step(node).events[0])), graph.sentences(node)


def test_more_surprise_gives_rarer_events(films):
    planner = Planner(films, proposers="frames")
    by_verb = planner.proposers[0].inventory.by_verb

    def commonness(surprise):
        graphs = planner.generate_each(SEEDS.read_text().splitlines()[:4], plots=1, surprise=surprise)
        verbs = [step.events[0].verb for graph in graphs for step in graph.steps(graph.plots[0])[1:]]
        return sorted(by_verb[verb][0].count for verb in verbs if verb in by_verb)[len(verbs) // 2]

    assert commonness(0) > commonness(1)
