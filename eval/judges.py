"""The two models that judge plots. The planner uses neither. They need the `judges` extra."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from storyplanner.planner import Scores, StoryplannerError, track

LANGUAGE_MODEL = "openai-community/gpt2"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

_BATCH = 16
_BFLOAT16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()  # several times as fast, where the CPU has it


def _load(kind: str, name: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise StoryplannerError(
            "`eval plots` needs its judges. Install storyplanner with its [judges] extra."
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return transformers.AutoTokenizer.from_pretrained(name), getattr(transformers, kind).from_pretrained(
            name
        ).eval()
    except OSError as error:
        raise StoryplannerError(f"The judge {name} can't be fetched from Hugging Face. Is there a network?") from error


class Judges:
    def __init__(self, language_model: str = LANGUAGE_MODEL, encoder: str = ENCODER) -> None:
        self.names = (language_model, encoder)

    @cached_property
    def language_model(self) -> tuple[Any, Any]:
        return _load("AutoModelForCausalLM", self.names[0])

    @cached_property
    def encoder(self) -> tuple[Any, Any]:
        return _load("AutoModel", self.names[1])

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Scores:
        """Return each text's mean token vector, at unit length."""
        tokenizer, model = self.encoder
        vectors = []
        for start in range(0, len(texts), _BATCH):
            batch = tokenizer(list(texts[start : start + _BATCH]), padding=True, truncation=True, return_tensors="pt")
            vectors.append((model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(vectors)).numpy()

    @torch.inference_mode()
    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> Scores:
        """Return the log probability of the second text of each pair after the first."""
        tokenizer, model = self.language_model
        encoded = [
            ([tokenizer.eos_token_id, *tokenizer.encode(a)[-300:]], tokenizer.encode(f" {b}")[:700]) for a, b in pairs
        ]
        order = sorted(range(len(pairs)), key=lambda index: sum(map(len, encoded[index])))
        totals = np.zeros(len(pairs))
        for start in track(range(0, len(order), _BATCH), "Judging", unit="batches"):
            part = order[start : start + _BATCH]
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(encoded[i][0] + encoded[i][1]) for i in part], True)
            with torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16):
                states = model.base_model(ids, use_cache=False).last_hidden_state.float()
            for row, index in zip(states, part, strict=True):
                before, after = encoded[index]
                logs = model.get_output_embeddings()(row[len(before) - 1 : len(before) + len(after) - 1]).log_softmax(
                    -1
                )
                totals[index] = float(logs[range(len(after)), after].sum())
        return totals
