"""A Hugging Face causal language model as a scorer: log P(the candidate's sentence | the story's sentences)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from storyplanner import Context, Event, Options, Scorer, StoryplannerError, hookimpl, sentence

_BATCH = 16


class CausalLmOptions(Options, frozen=True):
    model: str = "openai-community/gpt2"  # a name on Hugging Face, or a folder
    events: int = 12  # of the context that the model reads


class CausalLm(Scorer):
    """A pretrained language model, reading the events as sentences."""

    kind = "logprob"
    options = CausalLmOptions()

    @cached_property
    def loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        try:
            tokenizer = AutoTokenizer.from_pretrained(self.options.model)
            return tokenizer, AutoModelForCausalLM.from_pretrained(self.options.model, use_safetensors=True).eval()
        except (OSError, ValueError) as error:
            raise StoryplannerError(f"Can't load the model {self.options.model!r}: {error}") from error

    def score(self, contexts: Sequence[Context], candidates: Sequence[Sequence[Event]]) -> list[np.ndarray]:
        return [self._after(context, events) for context, events in zip(contexts, candidates, strict=True)]

    def _after(self, context: Context, events: Sequence[Event]) -> np.ndarray:
        """The story is read once, and its keys and values are shared by all the candidates."""
        import copy

        import torch

        tokenizer, model = self.loaded
        cast = [member if member.name else member.replace(name="someone", named=True) for member in context.cast]
        story = "".join(f" {sentence(event, cast)}" for event in context.events[-self.options.events :])
        opening = [tokenizer.eos_token_id, *tokenizer.encode(story, add_special_tokens=False)]
        endings = [tokenizer.encode(f" {sentence(event, cast)}", add_special_tokens=False) for event in events]
        totals: list[float] = []
        with torch.inference_mode():
            read = model.base_model(torch.tensor([opening[:-1]]), use_cache=True).past_key_values if story else None
            for start in range(0, len(endings), _BATCH):
                rows = [torch.tensor([opening[-1], *ending]) for ending in endings[start : start + _BATCH]]
                ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
                if (cache := copy.deepcopy(read)) is not None:
                    cache.batch_repeat_interleave(len(rows))
                logs = model(ids[:, :-1].clamp(min=0), past_key_values=cache).logits.float().log_softmax(-1)
                totals += (logs.gather(2, ids[:, 1:, None].clamp(min=0))[..., 0] * (ids[:, 1:] >= 0)).sum(1).tolist()
        return np.array(totals)


@hookimpl
def register_scorers(register: Any) -> None:
    register("causal-lm", CausalLm)
