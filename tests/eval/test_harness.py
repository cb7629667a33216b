import json

import numpy as np
import pytest

import storyplanner
from storyplanner import StoryplannerError
from storyplanner.eval.extraction import b_cubed_sums
from storyplanner.eval.statistics import bootstrap, by_document, paired_p


def test_an_interval_matches_the_normal_approximation():
    estimate = bootstrap(by_document(np.arange(1000) % 2, range(1000)), scale=100)
    assert tuple(estimate) == pytest.approx((50, 50 - 3.1, 50 + 3.1), abs=0.4)


def test_questions_of_one_document_count_as_one():
    values = np.arange(1000) // 100 % 2
    assert bootstrap(by_document(values, (np.arange(1000) // 100).tolist()), scale=100).high >= 70


def test_the_paired_test_matches_the_sign_test():
    assert paired_p(np.ones(5), np.zeros(5), range(5)) == pytest.approx(2 / 32, abs=0.015)
    assert paired_p(np.ones(5), np.ones(5), range(5)) == 1


def test_b_cubed_by_hand():
    # Two entities of two mentions each, all put in one cluster: precision is a half and recall is whole.
    assert b_cubed_sums("aabb", "xxxx") == (2, 4, 4)


@pytest.mark.parametrize(
    ("task", "controls", "chance"),
    [
        ("mcnc", {"chance", "frequency", "repeat", "overlap"}, 20),
        ("ordering", {"chance", "position"}, 50),
        ("prediction", {"chance", "frequency", "repeat", "ending"}, 50),
    ],
)
def test_the_shipped_blend_beats_chance_beside_its_controls(corpus, films, task, controls, chance):
    report = storyplanner.evaluate(storyplanner.questions(task, corpus, films, context=4), films, ["blend"])
    assert {result.scorer for result in report.results if result.control} == controls
    assert report["blend"].accuracy > report["chance"].accuracy == chance
    assert "| blend |" in report.render("markdown") and report.render("png")[:4] == b"\x89PNG"


def test_cloze(corpus, films):
    asked = storyplanner.questions("cloze", corpus, films, count=40)
    report = storyplanner.evaluate(asked, films, ["bigram"])
    known = (asked.answers < 2000).mean()
    assert report["chance"].accuracy == pytest.approx(100 * known * 50 / 2000, abs=0.01)
    assert report["bigram"].extra["mean_rank"] < report["chance"].extra["mean_rank"]


def test_story_cloze(tmp_path, films):
    header = "InputStoryid,InputSentence1,InputSentence2,InputSentence3,InputSentence4,"
    header += "RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2,AnswerRightEnding\n"
    row = "a,Tom stole a car.,He fled.,The police chased him.,They caught him.,He baked a cake.,A judge jailed him.,2\n"
    (tmp_path / "val.csv").write_text(header + row)
    asked = storyplanner.questions("story-cloze", tmp_path / "val.csv", films)
    assert [[event.verb for event in choice] for choice in asked.questions[0].choices] == [["bake"], ["jail"]]
    assert storyplanner.evaluate(asked, films, ["sequence"]).results[0].accuracy == 100


def test_training_stories_are_refused_unless_asked_for(corpus, tmp_path):
    pack = storyplanner.train(corpus, tmp_path, ["ppmi"])
    asked = storyplanner.questions("mcnc", corpus, pack, context=3)
    with pytest.raises(StoryplannerError, match="--allow-seen"):
        storyplanner.evaluate(asked, pack)
    assert storyplanner.evaluate(asked, pack, allow_seen=True)["ppmi"].accuracy > 60


def test_extraction_against_gold(tmp_path):
    mentions = [{"head": head, "entity": entity, "scored": True} for head, entity in ((0, "a"), (8, "b"), (13, "a"))]
    (tmp_path / "gold.jsonl").write_text(
        json.dumps({"id": "x", "text": "Ada met Ben. She left.", "mentions": mentions})
    )
    rows = [
        "1 Ada Ada PROPN NNP _ 2 nsubj _ _ _ ARG0",
        "2 ate eat VERB VBD _ 0 root _ _ eat.01 V",
        "3 fish fish NOUN NN _ 2 obj _ _ _ ARG1",
    ]
    (tmp_path / "gold.conllu").write_text("# text = Ada ate fish\n" + "\n".join(row.replace(" ", "\t") for row in rows))
    report = storyplanner.evaluate_extraction([tmp_path / "gold.jsonl", tmp_path / "gold.conllu"])
    assert {r.scorer: r.accuracy for r in report.results} == {"chain F1": 100, "main verb": 100, "patient": 100}


def test_plots_with_the_real_judges(corpus, films):
    report = storyplanner.evaluate_plots(corpus, films, count=4)
    assert report["repeated steps: planner"].accuracy < report["repeated steps: greedy ppmi"].accuracy
    assert report["goal reached: planner"].accuracy == report["steps that echo the seed: echo"].accuracy == 100
    assert {"real", "random", "echo", "greedy ppmi"} < {r.scorer.partition("order: ")[2] for r in report.results}
