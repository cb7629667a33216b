"""Brings a parse to one form where the parser has several, or where its labels hide what extraction needs."""

from storyplanner.extractors.lexicon import NOUNS, name_traits, noun_traits
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR, finite_tag, lemma, parts_of_speech


def _attach(token: Token, head: Token, dep: str) -> None:
    if token.head is not token:
        token.head.children.remove(token)
    token.head, token.dep = head, dep
    if head is not token:
        head.children.append(token)
        head.children.sort(key=lambda child: child.i)


def _promote(child: Token, dep: str) -> None:
    """Put a token in its head's place, with the head under it."""
    head = child.head
    _attach(child, child if head.head is head else head.head, head.dep)
    _attach(head, child, dep)


def _contraction(token: Token) -> None:
    """Read "He'd stolen it" and "She's sold it" as perfects."""
    verb = token.head
    active = token.lower == "'d" or (verb.child("dobj", "ccomp") is not None and not verb.child("agent"))
    if token.dep in ("aux", "auxpass") and verb.tag in ("VBN", "VBD") and active:
        token.lemma, token.dep, token.tag = "have", "aux", "VBD" if token.lower == "'d" else "VBZ"
        if subject := verb.child("nsubjpass"):
            subject.dep = "nsubj"


def _named_several(noun: Token) -> None:
    """Make the names the heads of "rival chefs Ana and Kit", since the noun stands for no one besides them."""
    name = noun.child("appos")
    if name is not None and name.tag == "NNP" and noun_traits(noun.lemma):
        if not name.child("conj") and (second := noun.child("conj")) and second.tag == "NNP":
            _attach(second, name, "conj")
        if name.child("conj"):
            _promote(name, "nmod")


def _epithet(name: Token, article: Token) -> None:
    """Make the name the head of "Bramble the badger"."""
    noun = article.head
    loose = (
        name.dep in ("npadvmod", "dep", "intj", "nsubj") and name.head is noun.head and not name.lower.endswith("day")
    )
    if loose and name.tag == "NNP" and noun.dep == "nsubj" and noun_traits(noun.lemma):
        _attach(name, noun, "nmod")
    if name.dep in ("compound", "nmod", "amod") and name.head is noun and noun.is_noun:
        name.tag, name.lemma = "NNP", name.lower
        _promote(name, "appos")


def _noun_before_name(noun: Token, name: Token) -> None:
    """Make one phrase of "prodigy Zara", where the two words are given the same part."""
    if name.head is noun.head and name.dep == noun.dep != "compound" and noun_traits(noun.lemma):
        _attach(name, noun, "appos")


def _opening_noun(token: Token, parse: Parse) -> None:
    """Take "Fire destroyed the barn" for no one's doing, unless the text uses the word as a name."""
    if token.tag not in ("NNP", "NNPS") or token.text in parse.names or token.dep == "compound":
        return
    plural = (
        lemma(token.lower, "NNS") != token.lower and bool(parts_of_speech(token.lower)) and not name_traits(token.lower)
    )
    if token.lower not in NOUNS["forces"] and not plural:
        return
    within = (other for sentence in parse.sentences for other in sentence[1:])
    if not token.child("appos", "conj") and all(other.text != token.text for other in within):
        token.tag = "NNS" if plural else "NN"
        token.lemma = lemma(token.lower, token.tag)


def _subject_of_auxiliary(subject: Token) -> None:
    if subject.head.dep in ("aux", "auxpass"):
        _attach(subject, subject.head.head, subject.dep)


def _missed_verb(root: Token) -> None:
    """Tag as a verb a root that has a subject, as the parser can give it one against the tagger."""
    if root.is_noun and root.text.islower() and root.child("nsubj") and (tag := finite_tag(root.lower)):
        root.tag, root.lemma = tag, lemma(root.lower, tag)


def _inverted_speaker(verb: Token) -> None:
    """Make a subject of the noun after the verb in '"Who took it?" asked Ada'."""
    if any(child.dep in ("nsubj", "nsubjpass") and child.quote is None for child in verb.children):
        return
    speaker = next((child for child in verb.children if child.i > verb.i and child.is_noun), None)
    if speaker is not None and speaker.quote is None:
        for child in verb.children:
            child.dep = "dep" if child.dep in ("nsubj", "nsubjpass") else child.dep
        speaker.dep, verb.tag = "nsubj", "VBZ" if verb.tag == "VBZ" else "VBD"


def repair(parse: Parse) -> None:
    tokens = parse.tokens
    for sentence in parse.sentences:
        _opening_noun(sentence[0], parse)
    for token in tokens:
        if token.head is token:
            _missed_verb(token)
        elif token.dep in ("nsubj", "nsubjpass"):
            _subject_of_auxiliary(token)
        if token.lower in ("'d", "'s"):
            _contraction(token)
        elif token.tag == "NNP" and token.i and tokens[token.i - 1].tag == "NN":
            _noun_before_name(tokens[token.i - 1], token)
        elif token.tag in ("NNS", "NNPS") or token.lemma in NOUNS["groups"]:
            _named_several(token)
        elif token.lower == "the" and token.i and tokens[token.i - 1].text.istitle():
            _epithet(tokens[token.i - 1], token)
    for quote in parse.quotes:
        for verb in tokens[quote.stop + 1 : quote.stop + 2]:
            if verb.is_verb and verb.text.islower() and verb.lemma in GRAMMAR["speech"]:
                _inverted_speaker(verb)
