"""An n-gram model of event sequences, after Manshadi, Swanson and Gordon (2008), queried through KenLM.

The paper's model has order 5 and SRILM's default smoothing, Good-Turing with Katz backoff. This one has interpolated
modified Kneser-Ney. By default it is two models: one of predicate-GR chains, and one of main verbs with patients.
Where it prunes, it also keeps only the verb of a rare verb-and-patient token. `prune=0` does neither.
"""

import gzip
import math
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from storyplanner.planner import (
    SENTENCE_ENCODINGS,
    Candidates,
    Context,
    Encoding,
    Options,
    Register,
    Scorer,
    Scores,
    StoryplannerError,
    Training,
    by_chain,
    hookimpl,
    token,
)
from storyplanner.plugins.scorers.ngram.kneser_ney import arpa_lines, estimate, number_tokens
from storyplanner.plugins.scorers.tables import Array, Numbering

_CHAINS = "predicate-gr"
_LARGE = 100_000  # tokens
_RARE = 8  # times `prune`
_LN10 = math.log(10)


class KenlmOptions(Options, frozen=True):
    encoding: Literal["auto"] | Encoding = "auto"
    order: Annotated[int, Meta(ge=2, le=6)] = 5
    prune: Annotated[int, Meta(ge=-1)] = -1  # drop n-grams seen this often or less; -1 is 1 in a large corpus, else 0
    file: str = ""  # your own ARPA or binary model, over the tokens of `encoding`


def _open(file: Path) -> Any:
    import kenlm

    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    if not file.is_file():
        raise StoryplannerError(f"No n-gram model {file}. Name an ARPA or KenLM binary file.")
    try:
        if file.suffix != ".gz":
            return kenlm.Model(str(file), config)
        with tempfile.TemporaryDirectory() as folder:  # KenLM reads gzip only if zlib was there when it was built
            plain = Path(folder) / "model.arpa"
            with gzip.open(file) as source, plain.open("wb") as target:
                shutil.copyfileobj(source, target)
            return kenlm.Model(str(plain), config)
    except (OSError, UnicodeError, EOFError) as error:
        raise StoryplannerError(f"KenLM can't read {file}. Name a whole ARPA or KenLM binary model.") from error


def _verb_alone(word: str) -> str:
    verb, slash, _ = word.partition("/")
    return f"{verb}/<rare>" if slash else word


def _without_rare_patients(words: list[str], tokens: Array, threshold: int) -> tuple[list[str], Array]:
    counts, numbering = np.bincount(tokens, minlength=len(words)), Numbering()
    merged = [numbering[w if counts[n] > threshold or w == "</s>" else _verb_alone(w)] for n, w in enumerate(words)]
    return list(numbering), np.array(merged, dtype=tokens.dtype)[tokens]


def _known(model: Any, words: Sequence[str]) -> list[str]:
    return [word if word in model else _verb_alone(word) for word in words]


class Kenlm(Scorer):
    """A Kneser-Ney n-gram model over any encoding."""

    kind = "logprob"
    options = KenlmOptions()

    def __init__(self) -> None:
        self._files: dict[str, Path] | None = None
        self._models: dict[str, Any] = {}

    @property
    def trainable(self) -> bool:
        return not self.options.file

    @property
    def encodings(self) -> list[str]:
        if self.options.encoding != "auto":
            return [self.options.encoding]
        return [_CHAINS] if self.options.file else [_CHAINS, "verb-patient"]

    def for_task(self, task: str) -> Scorer:
        encoding = task.rpartition("/")[2]
        if self.options.encoding == "auto" and not self.options.file and encoding in SENTENCE_ENCODINGS:
            return (
                self
                if encoding in self.encodings
                else self.others[f"{self.spec}{':,'[':' in self.spec]}encoding={encoding}"]
            )
        return self

    def fit(self, training: Training) -> None:
        self._scratch = tempfile.TemporaryDirectory(dir=training.scratch)
        self._files, self._models = {}, {}
        for encoding in self.encodings:
            if self.options.file:
                self._files[encoding] = Path(self.options.file)
                self._model(encoding)
                continue
            words, tokens = number_tokens(training.sequences(encoding))
            prune = self.options.prune if self.options.prune >= 0 else int(len(tokens) > _LARGE)
            words, tokens = _without_rare_patients(words, tokens, _RARE * prune)
            levels = estimate(tokens, len(words), self.options.order, (prune,))
            if len(levels) > 1:  # KenLM needs bigrams; with none, every score is 0
                file = self._files[encoding] = Path(self._scratch.name) / f"{encoding}.arpa.gz"
                with gzip.GzipFile(file, "wb", compresslevel=6, mtime=0) as stream:
                    stream.writelines(piece.encode() for piece in arpa_lines(levels, words))

    def save(self, folder: Path) -> None:
        for encoding, file in (self._files or {}).items():
            shutil.copyfile(file, folder / f"{encoding}.{'arpa.gz' if file.suffix == '.gz' else 'lm'}")

    def load(self, folder: Path) -> None:
        self._files = {file.name.partition(".")[0]: file for file in folder.iterdir() if not file.is_symlink()}

    def _encoding(self, context: Context) -> str:
        return self.encodings[0 if context.encoding is None else -1]

    def _model(self, encoding: str) -> Any:
        if encoding not in self._models:
            files = {encoding: Path(self.options.file)} if self._files is None else self._files
            self._models[encoding] = _open(files[encoding]) if encoding in files else None
        return self._models[encoding]

    def _next(self, context: Context, words: Sequence[str], alone: bool = False) -> Scores:
        """Return the log probability of each word after the context, or with no context at all."""
        import kenlm

        encoding = self._encoding(context)
        if (model := self._model(encoding)) is None:
            return np.zeros(len(words))
        state, spare = kenlm.State(), kenlm.State()
        (model.NullContextWrite if alone else model.BeginSentenceWrite)(state)
        for word in () if alone else _known(model, context.tokens(encoding)[-model.order :]):
            model.BaseScore(state, word, spare)
            state, spare = spare, state
        return np.array([model.BaseScore(state, word, spare) * _LN10 for word in _known(model, words)])

    def _scores(self, contexts: Sequence[Context], candidates: Candidates, alone: bool) -> Sequence[Scores]:
        def score(contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
            return [
                self._next(context, [token(event, self._encoding(context), context.focus) for event in events], alone)
                for context, events in zip(contexts, candidates, strict=True)
            ]

        return [
            (by_chain(score, [c], [events]) if self._encoding(c) == _CHAINS else score([c], [events]))[0]
            for c, events in zip(contexts, candidates, strict=True)
        ]

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return self._scores(contexts, candidates, alone=False)

    def score_prior(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return self._scores(contexts, candidates, alone=True)

    def score_end(self, stories: Sequence[Context]) -> Scores:
        return self._whole(stories, lambda story, _: float(self._next(story, ["</s>"])[0]))

    def score_stories(self, stories: Sequence[Context]) -> Scores:
        return self._whole(
            stories,
            lambda story, model: model.score(" ".join(_known(model, story.tokens(self._encoding(story))))) * _LN10,
        )

    def _whole(self, stories: Sequence[Context], score: Callable[[Context, Any], float]) -> Scores:
        """Score each story. A model of chains has nothing to say of one that has no protagonist."""
        values = np.zeros(len(stories))
        for index, story in enumerate(stories):
            encoding = self._encoding(story)
            if (story.focus is not None or encoding != _CHAINS) and (model := self._model(encoding)) is not None:
                values[index] = score(story, model)
        return values


@hookimpl
def register_scorers(register: Register) -> None:
    register("kenlm", Kenlm)
