import random
from collections import Counter

import numpy as np
import pytest

import storyplanner
from storyplanner import (
    Argument,
    Event,
    Member,
    Mention,
    Oblique,
    QuestionSet,
    Sentence,
    Story,
    StoryplannerError,
    Word,
)
from storyplanner.eval.harness import outcomes
from storyplanner.eval.mcnc import mcnc_questions
from storyplanner.eval.ordering import ordering_questions
from storyplanner.eval.prediction import prediction_questions
from storyplanner.planner import token
from storyplanner.planner.contracts.scorer import FunctionScorer, Scorer


def noise_story(number, rng):
    """Its content is random, so nothing can beat chance on it but the tell-tale marks that a real story also has."""
    size, tense = rng.randint(3, 9), rng.choice(["past", "present"])
    cast = tuple(
        Member(
            n,
            f"N{number}x{n}",
            gender=rng.choice(["male", "female"]),
            noun=f"r{number}",
            mentions=(Mention(n, n + 1),) * (9 - n),
        )
        for n in range(size)
    )
    events, sentences = [], []
    for place in range(14):
        verb, other = f"v{rng.randrange(200)}", min(place // 3 + 1, size - 1)
        hero = Argument(cast[0].name, 0, determiner=f"d{number}", surface=f"s{number}")
        thing = Argument(f"t{rng.randrange(50)}", possessor=other, surface=f"s{number}")
        obliques = (Oblique("to", Argument(cast[other].name, other)),)
        events.append(
            Event(
                verb, hero, thing, obliques, quoted=number % 2 == 0, surface=f"s{number}", tense=tense, sentence=place
            )
        )
        sentences.append(Sentence(Word(verb, verb, start=place), Word(thing.word, thing.word, start=place)))
    return Story(str(number), number, cast, tuple(events), tuple(sentences))


@pytest.fixture(scope="module")
def noise():
    rng = random.Random(0)
    return [noise_story(number, rng) for number in range(500)]


def fields(context, event):
    """Every value that a scorer can reach from an event, by its path."""
    found = {name: getattr(event, name) for name in ("tense", "sentence", "quoted", "surface")}
    for slot, argument in enumerate(event.arguments()):
        found |= {(slot, name): getattr(argument, name) for name in argument.__struct_fields__}
        for link in ("entity", "possessor"):
            if (entity := getattr(argument, link)) is not None:
                found |= {(slot, link, name): getattr(context.cast[entity], name) for name in Member.__struct_fields__}
    return found


def cheats(question):
    for path in fields(question.context, question.choices[0][0]):
        yield path, lambda c, e, path=path: sum(fields(c, x)[path] == fields(c, e)[path] for x in c.events[-2:])
        yield (
            path,
            lambda c, e, path=path: float(len(v) if isinstance(v := fields(c, e)[path], str | tuple) else v or 0),
        )


def test_no_field_gives_strict_mcnc_away(noise):
    asked = mcnc_questions(noise, (), "strict", 8, 500, 0)
    for path, cheat in cheats(asked.questions[0]):
        assert outcomes(asked, FunctionScorer(cheat))[0].mean() == pytest.approx(0.2, abs=0.05), path


def test_the_papers_protocol_leaks_entities_and_nothing_else(noise, registry):
    asked = mcnc_questions(noise, (), "paper", 8, 500, 0)
    assert outcomes(asked, registry.scorer("overlap"))[0].mean() > 0.25
    for question in asked.questions:
        events = (*question.context.events, *sum(question.choices, ()))
        assert {(e.tense, e.sentence, e.quoted, e.surface) for e in events} == {("", 0, False, "")}
        assert len({a for e in events for a in e.arguments() if a.entity == 0}) == 1
        assert not any(member.mentions for member in question.context.cast)


@pytest.mark.parametrize(
    "build",
    [
        lambda s: ordering_questions(s, "verb-patient", 999, 0),
        lambda s: prediction_questions(s, "strict", "verb-patient", 999, 0),
    ],
)
def test_sentence_questions_hold_only_their_encoding(noise, build):
    for question in build(noise).questions:
        assert question.context.cast == (Member(0, ""),)
        for event in (*question.context.events, *question.choices[0], *question.choices[1]):
            assert event == Event(
                event.verb, Argument("", 0), Argument(event.object.word, surface=event.object.word), surface=event.verb
            )


def test_mcnc_questions_follow_the_rules(noise):
    stop = [f"v{n}:subj" for n in range(10)]
    asked = mcnc_questions(noise, stop, "strict", 5, 1000, 0)
    assert len(asked.questions) == 1000 and min(Counter(asked.answers.tolist()).values()) > 150
    for question in asked.questions:
        verbs = [event.verb for (event,) in question.choices]
        assert len(question.context.events) == 5 and len(set(verbs)) == 5
        assert set(stop).isdisjoint(
            [*question.context.tokens(), *(event.predicate_gr(0) for (event,) in question.choices)]
        )


def test_a_shuffle_always_differs_and_a_uniform_story_is_no_question():
    def story(verbs):
        return Story("", sentences=tuple(Sentence(Word(verb, verb)) for verb in verbs))

    asked = ordering_questions([story("ab")] * 30 + [story("aa"), story("a")], "verb", 99, 0)
    assert len(asked.questions) == 30
    assert all([token(e, "verb") for e in q.choices[1 - q.answer]] == ["b", "a"] for q in asked.questions)


def test_strict_prediction_draws_other_stories_endings(noise):
    asked = prediction_questions(noise, "strict", "verb-patient", 999, 0)
    endings = {question.choices[question.answer] for question in asked.questions}
    assert all(question.choices[1 - question.answer] in endings for question in asked.questions)


def test_a_constant_scorer_gets_exactly_chance(noise):
    class Constant(Scorer):
        def score(self, contexts, candidates):
            return [np.full(len(events), 0.1) for events in candidates]

    assert set(outcomes(mcnc_questions(noise, (), "strict", 8, 50, 0), Constant())[0]) == {0.2}
    assert set(outcomes(ordering_questions(noise[:50], "verb", 50, 0), Constant())[0]) == {0.5}


def test_a_saved_set_keeps_its_signature(noise, tmp_path):
    asked = mcnc_questions(noise, (), "paper", 8, 20, 0)
    asked.save(tmp_path / "q.json")
    assert storyplanner.questions("mcnc", tmp_path / "q.json").signature == asked.signature
    assert mcnc_questions(noise, (), "paper", 8, 20, 1).signature != asked.signature
    with pytest.raises(StoryplannerError, match="made for the protocol 'paper'"):
        storyplanner.questions("mcnc", tmp_path / "q.json", protocol="strict")
    (tmp_path / "q.json").write_text((tmp_path / "q.json").read_text().replace('"focus":0', '"focus":99'))
    with pytest.raises(StoryplannerError, match="damaged at question 1"):
        QuestionSet.load(tmp_path / "q.json")


AUTHORS = """Entity:
7
E<she>

Context:
robbed / rob / verb_pos=(1,1) / type=normal / subj=entity-7 / obj=bank / iobj=in,a@comma@b
was / be / verb_pos=(2,1) / type=predicative / subj=entity-7 / obj=afraid / iobj=None

Choices:
baked / bake / verb_pos=(9,1) / type=normal / subj=entity-7 / obj=cake / iobj=None
locked / lock+up / verb_pos=(3,1) / type=normal / subj=entity-2 / obj=entity-7 / iobj=None

Target:
1

Document:
d1

Entities:
2: category=None // gender=MALE // genderProb=0.9 // number=SINGULAR // numberProb=1.0 // mentions=(10,23);the old guard;0;0;2;0;(18,23) / (30,32);he;0;0;2;0;(30,32)
7: category=None // gender=FEMALE // genderProb=0.9 // number=SINGULAR // numberProb=1.0 // mentions=(0,3);she;0;0;2;0;(0,3)
"""


def test_the_authors_files(tmp_path):
    (tmp_path / "question0.txt").write_text(AUTHORS)
    (question,) = storyplanner.questions("mcnc", tmp_path).questions
    (answer,) = question.choices[question.answer]
    assert question.context.tokens() == ["rob:subj", "be+afraid:subj"]
    assert question.context.events[0].obliques[0].argument.word == "a,b"
    assert (answer.predicate_gr(0), question.context.head(answer.subject)) == ("lock+up:obj", "guard")


@pytest.mark.parametrize("cut", range(20, len(AUTHORS) - 300, 60))
def test_a_cut_authors_file_is_refused(tmp_path, cut):
    (tmp_path / "question0.txt").write_text(AUTHORS[: min(cut, AUTHORS.index("Target"))])
    with pytest.raises(StoryplannerError, match="not a whole MCNC question"):
        storyplanner.questions("mcnc", tmp_path)
