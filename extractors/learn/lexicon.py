"""Derives the lexicon: nouns for people and animals from WordNet, and names from Faker."""

import importlib
import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import spacy
from sklearn.linear_model import LogisticRegression

from storyplanner.planner import locate_pipeline

_HEADER = """\
# Written by `python -m storyplanner.extractors.learn lexicon` from WordNet 3.0 and from Faker's given names, whose
# notices are in lexicon-notices.txt. nouns.toml and names.toml overrule it.
# `sometimes` are nouns that stand for a person less often than for a thing or a quality.
"""
_KINDS = {"18": "person", "05": "animals"}  # by lexicographer file
_ANIMAL, _FEMALE, _MALE = "00015388", "09619168", "09624168"  # the synsets above all of their kind
_ABUSE = {"06717170", "06718862", "07124340"}  # the usage domains disparagement, ethnic slur and obscenity
_FEMALE_GLOSS = re.compile(r"(?:an? |the )?(?:\w+ )?(?:woman|female|girl|wife)\b(?!')")
# How sure a word's vector must be of a character, where WordNet has other senses too.
_SURE_IF_FIRST, _SURE_IF_LATER, _SURE_IF_ADJECTIVE, _POSSIBLE = 0.3, 0.8, 0.6, 0.1
_LOCALES = """
en en_US en_GB en_IE en_IN en_NZ en_KE es_ES es_MX fr_FR de_DE it_IT pt_BR nl_NL sv_SE no_NO da_DK fi_FI pl_PL tr_TR
ja_JP yo_NG ig_NG sw
"""


class Synset(NamedTuple):
    file: str
    words: list[str]
    pointers: list[tuple[str, str]]
    gloss: str


def _rows(file: Path) -> Iterator[str]:
    return (line for line in file.read_text().splitlines() if not line.startswith(" "))


def _synsets(file: Path) -> dict[str, Synset]:
    synsets = {}
    for line in _rows(file):
        data, _, gloss = line.partition(" | ")
        offset, topic, _, count, *rest = data.split()
        words = rest[: 2 * int(count, 16) : 2]
        pointers = re.findall(r"(\S+) (\d{8}) [nvasr] ", data[len(offset) :])
        synsets[offset] = Synset(topic, words, pointers, gloss)
    return synsets


def _senses(index: Path, synsets: Mapping[str, Synset]) -> dict[str, list[str]]:
    """Return each plain lower-case word's synsets, commonest first."""
    rows = (line.split() for line in _rows(index))
    senses = {
        row[0]: [offset for offset in row[-int(row[2]) :] if row[0] in synsets[offset].words]
        for row in rows
        if re.fullmatch("[a-z]{3,}", row[0])
    }
    return {word: offsets for word, offsets in senses.items() if offsets}


def _nouns(wordnet: Path) -> Iterator[tuple[str, str]]:
    synsets = _synsets(wordnet / "data.noun")
    senses = _senses(wordnet / "index.noun", synsets)
    adjectives = {line.split()[0] for line in _rows(wordnet / "index.adj")}

    def is_a(offset: str, top: str) -> bool:
        return offset == top or any(is_a(above, top) for mark, above in synsets[offset].pointers if mark == "@")

    def kind(offset: str) -> str:
        found = _KINDS.get(synsets[offset].file, "")
        return "" if found == "animals" and not is_a(offset, _ANIMAL) else found

    vocab = spacy.load(locate_pipeline("en_core_web_lg")).vocab
    kinds = {word: list(map(kind, offsets)) for word, offsets in senses.items() if vocab.has_vector(word)}
    plain = [word for word, its in kinds.items() if len(set(its)) == 1]
    model = LogisticRegression(max_iter=500).fit([vocab[w].vector for w in plain], [kinds[w][0] for w in plain])
    mixed = [word for word, its in kinds.items() if any(its)]
    for word, row in zip(mixed, model.predict_proba([vocab[word].vector for word in mixed]), strict=True):
        chances, its = dict(zip(model.classes_, row, strict=True)), kinds[word]
        best = max(sorted(filter(None, its)), key=chances.__getitem__)
        sense = senses[word][its.index(best)]
        if any(mark == ";u" and domain in _ABUSE for mark, domain in synsets[sense].pointers):
            continue
        doubtful = set(its) != {best} and chances[best] < (_SURE_IF_FIRST if its[0] == best else _SURE_IF_LATER)
        if doubtful or (word in adjectives and chances[best] < _SURE_IF_ADJECTIVE):
            if best == "person" and (its[0] == best or chances[best] > _POSSIBLE):
                yield "sometimes", word
        elif best == "person" and (is_a(sense, _FEMALE) or _FEMALE_GLOSS.match(synsets[sense].gloss)):
            yield "female", word
        else:
            yield "male" if is_a(sense, _MALE) else best, word


def _names() -> Iterator[tuple[str, str]]:
    genders = defaultdict(set)
    for locale in _LOCALES.split():
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        for gender in ("female", "male"):
            names = getattr(provider, f"first_romanized_names_{gender}", getattr(provider, f"first_names_{gender}", ()))
            for name in filter(str.isalpha, names):
                genders[name.lower()].add(gender)
    for name, its in genders.items():
        yield f"{its.pop() if len(its) == 1 else 'person'}_names", name


def write_lists(header: str, lists: Mapping[str, Collection[str]], file: Path) -> None:
    filled = {key: textwrap.fill(" ".join(sorted(words)), 120) for key, words in lists.items()}
    file.write_text(header + "".join(f'\n{key} = """\n{words}\n"""\n' for key, words in filled.items()), "utf-8")


def learn_lexicon(wordnet: Path, file: Path) -> None:
    lists = defaultdict(list)
    for key, word in (*_nouns(wordnet), *_names()):
        lists[key].append(word)
    write_lists(_HEADER, dict(sorted(lists.items())), file)
