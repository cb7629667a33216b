import pytest
import torch
from fastapi.testclient import TestClient

from storyplanner import Planner
from storyplanner.eval.judges import Judges
from storyplanner.explorer.actions import Actions
from storyplanner.explorer.server import create_app

SEED = "A sailor finds a map."


@pytest.fixture(scope="module")
def gpt2_writes():
    tokenizer, model = Judges().language_model

    @torch.inference_mode()
    def write(sentences=8):
        torch.manual_seed(0)
        ids, cache = tokenizer(SEED, return_tensors="pt").input_ids, None
        while sentences:
            out = model(ids, past_key_values=cache)
            best = out.logits[:, -1].topk(50)
            ids, cache = best.indices.gather(1, best.values.softmax(-1).multinomial(1)), out.past_key_values
            sentences -= any(mark in tokenizer.decode(ids[0]) for mark in ".!?")

    return write


@pytest.mark.parametrize("scorer", ["blend", "sequence", "event-comp", "word2vec", "kenlm", "bigram", "ppmi"])
def test_one_plot(beside, films, gpt2_writes, scorer):
    planner = Planner(films, scorer)
    planner.warm_up()
    beside(lambda: planner.generate(SEED, plots=1), gpt2_writes if scorer == "blend" else None, "GPT-2 small")


def test_a_hundred_steps(beside, planner):
    beside(
        lambda: planner.generate(SEED, plots=1, length=100),
        lambda: planner.generate(SEED, plots=1, length=25),
        "four of 25 steps",
        2,
        4,
    )


@pytest.mark.parametrize("length", [2, 8, 40])
@pytest.mark.parametrize("action", ["start", "open", "explain", "expand", "replace", "pin", "finish", "export"])
def test_explorer(beside, films, planner, action, length):
    client = TestClient(create_app(Actions({"films": films}, lambda *_: planner)), "http://127.0.0.1")
    start = {"seed": SEED, "pack": "films", "length": length}
    view = client.post("/api/start", json=start).json()
    edit = {"graph": view["graph"], "end": view["end"]}
    route, body = {"start": ("start", start), "export": ("export", {**edit, "format": "html"})}.get(
        action, ("edit", {**edit, "action": action, "node": length // 2, "text": "The sailor sells the map."})
    )
    beside(lambda: client.post(f"/api/{route}", json=body).raise_for_status(), rounds=2)
