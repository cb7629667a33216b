"""The built-in resolver: rules for names, noun phrases and speakers, and a small learned model for pronouns."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, permutations

from storyplanner.extractors import pronouns
from storyplanner.extractors.entities import Entity, Resolution
from storyplanner.extractors.lexicon import NOUNS, Traits, may_be_person, name_traits, noun_traits
from storyplanner.extractors.mentions import Name, find_names, modifiers, name_use
from storyplanner.extractors.speakers import is_vocative, turns
from storyplanner.extractors.syntax import antecedent
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR, lemma, parts_of_speech
from storyplanner.planner import Kind, Member, Mention, Tie

Choose = Callable[[Token, Sequence[Entity], Sequence[pronouns.Features]], int]

_SPEECH_ROLES = {
    **dict.fromkeys(("i", "me", "my", "mine", "myself"), "I"),
    **dict.fromkeys(("we", "us", "our", "ours", "ourselves"), "we"),
    **dict.fromkeys(("you", "your", "yours", "yourself", "yourselves", "thou", "thee", "thy", "ye"), "you"),
}
_WEIGHTS = {"subj": 1.0, "obj": 0.6, "poss": 0.5, "obl": 0.35, "other": 0.3}
_DISTINGUISHING = frozenset(("other", "another", "second", "third", "next", "new"))
_VAGUE_REACH = 25  # sentences over which "the man" can mean the same man
_WITH_PEOPLE = ("with", "by", "for", "against", "about")
_RIVAL_TITLES = frozenset(("mr", "mrs", "miss"))


def _by_model(head: Token, options: Sequence[Entity], rows: Sequence[pronouns.Features]) -> int:
    return pronouns.best(rows)


def _acts_as_character(noun: Token) -> bool:
    """Whether a noun that isn't listed as a character's is the subject of a verb that makes it one."""
    verb = noun.head
    if noun.dep != "nsubj" or noun.quote is not None or noun.lemma in NOUNS["things"]:
        return False
    if verb.lemma in GRAMMAR["minded"]:
        return noun.tag == "NN" and noun.child("det") is not None
    unlisted = noun.text.islower() and not parts_of_speech(noun.lemma)
    unlisted = unlisted and any(
        child.lower in ("a", "an") for child in noun.children
    )  # as a logline brings its hero in
    return (unlisted or may_be_person(noun.lemma)) and verb.lemma not in ("be", *GRAMMAR["unaccusative"])


def _is_role(noun: Token) -> bool:
    """Whether a noun says what someone is or seems to be, and so brings no one in."""
    noun = noun.first_conjunct()
    if noun.dep in ("attr", "oprd"):
        return not noun.head.child("expl")
    verb, preposition = noun.head.head, noun.head.lower
    return (
        noun.dep == "pobj"
        and verb.is_verb
        and (preposition == "as" or f"{verb.lemma} {preposition}" in GRAMMAR["roles"])
    )


class Reading:
    """One pass through one text. `choose` picks a pronoun's antecedent, or the last row for someone new."""

    def __init__(self, parse: Parse, choose: Choose = _by_model) -> None:
        self.parse, self.choose = parse, choose
        self.names = find_names(parse)
        self.by_text: dict[str, list[Name]] = {}
        for name in self.names.values():
            self.by_text.setdefault(name.text, []).append(name)
        self.known: dict[int, Entity] = {}
        self.antecedents: dict[int, Token] = {}
        self.recent: dict[Entity, None] = {}  # latest last
        self.by_word: dict[str, list[Entity]] = {}
        self.by_noun: dict[str, list[Entity]] = {}
        self.fixed: dict[object, Entity] = {}  # the narrator, and groups by their members
        self.things: list[Token] = []
        self.uses = Counter((name.words[-1], name_use(name.head)) for name in self.names.values())
        self.talkers = {
            subject.lemma
            for verb in (parse.tokens if parse.quotes else ())
            if verb.lower in ("said", "asked", "replied", "answered", "cried") and verb.quote is None
            for subject in verb.children
            if subject.dep == "nsubj" and subject.tag in ("NN", "NNP") and subject.lemma != "voice"
        }
        self.talkers |= {
            token.lemma for token in parse.tokens if token.tag in ("NN", "NNS") and _acts_as_character(token)
        }

    def resolution(self) -> Resolution:
        spoken = []
        for token in self.parse.tokens:
            if token.i in self.known:
                continue
            if token.i in self.names and (speaker := self._introduced(token)) is not None:
                self._attach(token, speaker)
            elif token.i in self.names:
                self._mention(token, self._named(self.names[token.i]))
            elif token.lower in pronouns.THIRD_PERSON:
                self._pronoun(token)
            elif token.lower in _SPEECH_ROLES and token.tag[:3] == "PRP":
                if token.quote is None:
                    self._attach(token, self._outside(_SPEECH_ROLES[token.lower]))
                else:
                    spoken.append(token)
            elif token.lower in ("it", "its", "itself"):
                self._it(token)
            elif is_vocative(self.parse, token) and noun_traits(token.lemma):
                spoken.append(token)
            elif token.is_noun and token.dep not in ("compound", "nmod", "amod"):
                self._noun(token)
        if spoken:
            self._spoken(spoken)
        return self._finish()

    # Names

    def _kind(self, name: Name) -> Kind:
        last = name.words[-1]
        if last in NOUNS["places"] and len(name.text.split()) > 1 and not name_traits(name.words[0]):
            return "place"
        person, place, thing = (self.uses[last, use] for use in ("person", "place", "thing"))
        usual = name_traits(" ".join(name.words)) or name_traits(name.words[0])
        if name.titles or last in self.talkers or (name.head.tag == "NNPS" and not place):
            return "person"
        if usual is not None and usual.kind != "person" and usual is name_traits(" ".join(name.words)) and person < 3:
            acts = name.head.dep == "nsubj" and name.head.head.lemma != "be" and not name.head.child("det")
            return "person" if acts else usual.kind
        if usual is not None and usual.kind == "person" and not thing and person >= place:
            return "person"
        if person > max(place, thing) and not (usual and usual.kind != "person" and person < 2):
            return "person"
        if thing or place:
            return "thing" if thing > place else "place"
        return usual.kind if usual else "person" if person or name.head.head.lower in _WITH_PEOPLE else "place"

    def _named(self, name: Name) -> Entity:
        entity = self._namesake(name)
        if entity is None:
            kind = self._kind(name)
            if kind == "person" and name.head.tag != "NNPS":
                entity = self._foretold(name) or self._redescribed(name.head, "", Traits(kind, name.gender), None)
            entity = entity or Entity(kind, "unknown" if kind == "person" else "neuter", name.head.tag == "NNPS")
        if entity.animate:
            entity.learn(name.gender)
        self._add_name(entity, name)
        return entity

    def _introduced(self, name: Token) -> Entity | None:
        """Return the narrator, for the "Tom" of "My name is Tom" or "I am Tom"."""
        subject = name.head.child("nsubj") if name.dep == "attr" and name.head.lemma == "be" else None
        if subject is not None and subject.lower == "name":
            subject = subject.child("poss")
        entity = None if subject is None else self.known.get(subject.i)
        return entity if entity is not None and entity.person == 1 else None

    def _foretold(self, name: Name) -> Entity | None:
        """Return the "her" of "After her twin dies, Calla ...", if no one came before whom it could mean."""
        subject = name.head
        for entity in self._latest(5) if subject.dep in ("nsubj", "nsubjpass") and subject.head.dep == "ROOT" else ():
            pronoun_only = entity.label in ("he", "she") and not entity.names
            if pronoun_only and entity.heads[0].sentence == subject.sentence and entity.allows(name.gender):
                return entity
        return None

    def _add_name(self, entity: Entity, name: Name) -> None:
        if all(name.text != earlier.text for earlier in entity.names):
            entity.names.append(name)
            for other in self.by_text[name.text][:20]:
                entity.lean(pronouns.gender_hint(self.parse, other, self.names))
            for word in name.words:
                if entity not in self.by_word.setdefault(word, []):
                    self.by_word[word].append(entity)
        if traits := noun_traits(name.noun):
            self._describe(entity, name.noun, traits)
        first = name.head.first_conjunct()
        for job in (c for c in first.children if c.dep in ("compound", "nmod") and c.i < name.first.i):
            noun = lemma(job.lower, "NNS")
            in_name = first.i in self.names and job.i >= self.names[first.i].first.i
            if (
                (traits := noun_traits(noun))
                and not (in_name or traits.collective)
                and (first is name.head or noun != job.lower)
            ):
                self._describe(entity, noun, traits, job if job.child("poss") or not first.child("poss") else first)
                if first is not name.head:
                    self._relate([*(self.known.get(c.i) for c in first.conjuncts()), entity], job)

    def _relate(self, entities: Sequence[Entity | None], plural: Token) -> None:
        """Tie each to the others, if they are "sisters" or "rival chefs"."""
        beside = (token.lower for token in self.parse.tokens[max(plural.i - 1, 0) : plural.i])
        for noun in NOUNS["mutual"].intersection((lemma(plural.lower, "NNS"), *beside)):
            if not plural.child("poss") and not plural.head.child("poss"):
                for one, other in permutations(dict.fromkeys(filter(None, entities)), 2):
                    one.ties.append((noun, other))

    def _namesake(self, name: Name) -> Entity | None:
        """Return who already goes by this name, or by a longer or shorter form of it."""
        near = [entity for word in dict.fromkeys(name.words) for entity in self.by_word.get(word, ())[-20:]]
        same = [entity for entity in near if any(name.text == other.text for other in entity.names)]
        same = same or [entity for entity in near if _same_person(name, entity)]
        if not same and len(name.words) == 1 and not name.titles and len(name.text) > 2:
            same = [
                entity
                for entity in reversed(self._latest(60))
                if entity.kind == "person" and entity.allows(name.gender) and len(entity.names) == 1
                if len(full := entity.names[0].words) > 1 and full[0].startswith(name.words[0])
            ]
        return max(same, key=lambda entity: len(entity.heads), default=None)

    # Common nouns

    def _noun(self, token: Token) -> None:
        noun = token.lemma.removesuffix("s") if token.tag == "NNPS" else token.lemma
        traits = noun_traits(noun) or (Traits("person") if noun in self.talkers else None)
        plural = token.tag in ("NNS", "NNPS") or noun in ("people", "police")
        if traits is None or (noun in GRAMMAR["partitives"] and any(child.lower == "of" for child in token.children)):
            self._thing(token, plural)
            return
        described = self._described(token)
        if described is not None or _is_role(token):
            subject = token.head.child("nsubj") if token.dep == "attr" else token.head.first_conjunct()
            if described is not None and plural and not described.plural and subject is not None:
                several = [self.known.get(conjunct.i) for conjunct in subject.conjuncts()]
                for one in filter(None, several if len(several) > 1 else ()):
                    self._describe(one, noun, traits, token)
                self._relate(several, token)
            if described is not None and described.plural == plural and not traits.collective:
                self._describe(described, noun, traits, token)
                if token.dep == "appos":
                    self._attach(token, described)
                    if not described.names and (name := self._given_name(token)) is not None:
                        self._add_name(described, name)
                        self._attach(name.head, described)
                else:  # so that "who" in "Ada is a thief who ..." is Ada
                    self.antecedents[token.i] = described.heads[-1] if described.heads else token
            return
        name = self._given_name(token)
        entity = self._named(name) if name is not None and not plural else self._earlier(token, noun, plural)
        if entity is None:
            label = token.lower if plural else noun
            entity = Entity(traits.kind, plural=plural, collective=traits.collective, label=label)
        self._describe(entity, noun, traits, token)
        self._mention(token, entity)
        if name is not None and not plural:
            self._attach(name.head, entity)

    def _described(self, token: Token) -> Entity | None:
        """Return whom a noun describes: Ada, in "Ada, a thief" and in "Ada is a thief"."""
        if token.dep == "appos":
            return self.known.get(token.head.i)
        token = token.first_conjunct()
        verb = token.head.head if token.head.lower == "as" else token.head
        is_so = verb.lemma == "be" if token.dep == "attr" else token.head.lower == "as" and verb.lemma == "work"
        subject = verb.child("nsubj") if is_so and not verb.child("neg") else None
        return None if subject is None else self.known.get(antecedent(subject, verb).i)

    def _given_name(self, token: Token) -> Name | None:
        """Return the name in "her brother Ben" and in "a man named Ben"."""
        for child in token.children:
            inner = child.child("oprd") if child.lemma in ("name", "call") else child if child.dep == "appos" else None
            if inner is not None and inner.i in self.names and inner.i not in self.known:
                return self.names[inner.i]
        return None

    def _owner(self, token: Token) -> Entity | None:
        owner = token.child("poss")
        if owner is not None and owner.quote is not None and owner.lower in _SPEECH_ROLES:
            return self.fixed.setdefault((_SPEECH_ROLES[owner.lower], "quoted"), Entity("thing"))
        return None if owner is None else self.known.get(owner.i)

    def _earlier(self, token: Token, noun: str, plural: bool) -> Entity | None:
        """Return whom "the doctor" or "her father" refers back to."""
        determiner, owner, words = token.child("det"), self._owner(token), modifiers(token)
        if determiner is not None:
            if determiner.lower not in ("the", "this", "that", "these", "those", "both"):
                return None
        elif not token.child("poss") and (plural and noun != "police"):
            return None
        for entity in sorted(self.by_noun.get(noun, ())[-20:], key=lambda entity: -entity.last.i):
            if entity.plural != plural or (owner is not None and entity.owner not in (owner, None)):
                continue
            if (words ^ entity.modifiers) & _DISTINGUISHING & words or (
                words and entity.modifiers and words.isdisjoint(entity.modifiers)
            ):
                continue
            if owner is not None and entity.owner is None and entity.last.sentence < token.sentence - 3:
                continue
            if noun not in NOUNS["vague"] or token.sentence - entity.last.sentence <= _VAGUE_REACH:
                return entity if entity is not owner else None
        traits = noun_traits(noun)
        if plural or traits is None or traits.collective or words & _DISTINGUISHING:
            return None
        return self._redescribed(token, noun, traits, owner)

    def _redescribed(self, head: Token, noun: str, traits: Traits, owner: Entity | None) -> Entity | None:
        """Return who is meant, if anyone is, by a noun or a name that hasn't been used for them before."""
        options = [
            entity
            for entity in self._latest(20)
            if entity.kind == traits.kind and entity.allows(traits.gender) and entity is not owner
            if not (entity.plural or entity.collective) and (noun or not entity.names)
            if entity.heads and entity.heads[0].sentence < head.sentence  # one sentence doesn't bring anyone in twice
        ][:5]
        if not options:
            return None
        choice = self.choose(head, options, pronouns.noun_features(head, noun, traits.gender, options, owner))
        return options[choice] if choice < len(options) else None

    def _describe(self, entity: Entity, noun: str, traits: Traits, token: Token | None = None) -> None:
        if entity.person != 3 and token is not None and token.dep == "appos":
            return
        if not entity.animate or traits.kind == "animal":
            entity.kind, entity.stated = traits.kind, "unknown" if entity.stated == "neuter" else entity.stated
        entity.learn(traits.gender)
        if noun not in entity.nouns:
            entity.nouns.append(noun)
            self.by_noun.setdefault(noun, []).append(entity)
        if token is not None:
            entity.modifiers |= modifiers(token)
            if (owner := self._owner(token)) is not None and owner is not entity:
                entity.ties.append((noun, owner))
                if entity.owner is None and entity.noun == noun:
                    entity.owner = owner

    def _thing(self, token: Token, plural: bool) -> None:
        if plural:
            self._mention(token, Entity("thing", "neuter", plural=True))
        elif token.dep != "npadvmod":
            self.things.append(token)

    # Pronouns

    def _pronoun(self, token: Token) -> None:
        gender = pronouns.THIRD_PERSON[token.lower]
        excluded = [self.known.get(other.i) for other in pronouns.coarguments(token)]
        options = pronouns.candidates(token, (entity for entity in reversed(self.recent) if entity not in excluded))
        choice = self.choose(token, options, pronouns.features(token, options, self.known)) if options else 0
        if choice < len(options):
            entity = options[choice]
        else:
            entity = Entity("person", plural=gender is None, label={None: "they", "male": "he"}.get(gender, "she"))
            entity.learn(gender or "unknown")
        if not entity.animate and not entity.names:
            self.antecedents[token.i] = entity.heads[0]
        entity.lean(gender)
        self._mention(token, entity)

    def _it(self, token: Token) -> None:
        verb = token.head
        if token.dep in ("nsubj", "nsubjpass") and (
            verb.lemma in GRAMMAR["impersonal"]
            or verb.child("ccomp", "attr")
            or (verb.lemma == "be" and verb.child("xcomp"))
        ):
            return
        rival = verb.child("nsubj") if token.dep == "dobj" and token.lower == "it" else None

        def weight(head: Token) -> float:
            return _WEIGHTS[pronouns.part(head)] + 0.4 * (head.dep == "dobj") - (token.i - head.i) / 40

        near = [head for head in self.things[-6:] if token.sentence - head.sentence < 2 and head is not rival]
        near += [
            entity.last
            for entity in reversed(self._latest(4))
            if entity.kind == "animal" and not entity.plural and entity.gender == "unknown"
            if token.sentence - entity.last.sentence < 2 and entity.last is not rival
        ]
        if (head := max(near, key=weight, default=None)) is None:
            return
        if head.i in self.known:
            self._mention(token, self.known[head.i])
        else:
            self.antecedents[token.i] = self.antecedents.get(head.i, head)
            self.things.append(token)

    def _outside(self, role: str, key: object = None) -> Entity:
        """Return the narrator, the reader, or the "we" that goes with a speaker."""
        entity = Entity("person", plural=role == "we", person=2 if role == "you" else 1, label=role)
        return self.fixed.setdefault((role, key), entity)

    def _spoken(self, tokens: list[Token]) -> None:
        said = turns(self.parse, self.known)
        for token in tokens:
            assert token.quote is not None
            turn, role = said[token.quote], _SPEECH_ROLES.get(token.lower, "you")
            entity = {"I": turn.speaker, "you": turn.listener}.get(role)
            if role == "we" and turn.speaker is not None and turn.speaker.plural:
                entity = turn.speaker
            self._attach(token, entity or self._outside(role, turn.speaker if role == "we" else token.quote))

    # Bookkeeping

    def _latest(self, count: int) -> list[Entity]:
        return list(islice(reversed(self.recent), count))

    def _attach(self, token: Token, entity: Entity) -> None:
        self.known[token.i] = entity
        entity.heads.append(token)
        entity.last = entity.last or token

    def _mention(self, token: Token, entity: Entity) -> None:
        self._attach(token, entity)
        if entity.person == 3:
            self._notice(token, entity)
        if token.dep == "conj" and entity.animate and not token.child("conj"):
            members = [self.known.get(conjunct.i) for conjunct in token.first_conjunct().conjuncts()]
            if all(member is not None and member.animate and member.person == 3 for member in members):
                group = Entity("person", plural=True, label="they", members=tuple(filter(None, members)))
                self._notice(token.first_conjunct(), self.fixed.setdefault(frozenset(members), group))

    def _notice(self, token: Token, entity: Entity) -> None:
        part = pronouns.part(token.first_conjunct())
        age = max(token.sentence - entity.last.sentence, 0) if entity.last else 0
        entity.salience = entity.salience * pronouns.DECAY**age + _WEIGHTS[part]
        entity.last = token
        if part == "subj":
            entity.last_subject = token
        self.recent.pop(entity, None)
        self.recent[entity] = None

    def _finish(self) -> Resolution:
        entities = [self.known[index] for index in sorted(self.known)]
        ids = {entity: id for id, entity in enumerate(dict.fromkeys(e for e in entities if e.animate or e.names))}
        cast = tuple(
            Member(
                id,
                _name(entity),
                entity.kind,
                entity.gender,
                entity.person,
                entity.plural,
                bool(entity.names),
                entity.noun,
                None if entity.owner in (None, entity) else ids.get(entity.owner),
                tuple(self._span(head) for head in sorted(entity.heads, key=lambda head: head.i)),
                ties=tuple(
                    Tie(noun, ids[other])
                    for noun, other in dict.fromkeys(entity.ties)
                    if other in ids and (noun, other) != (entity.noun, entity.owner)
                ),
            )
            for entity, id in ids.items()
        )
        groups = {id: tuple(ids[one] for one in entity.members) for entity, id in ids.items() if entity.members}
        mentions = {index: ids[entity] for index, entity in self.known.items() if entity in ids}
        return Resolution(cast, mentions, self.antecedents, groups)

    def _span(self, head: Token) -> Mention:
        return Mention(*self.parse.span(self.names[head.i].first if head.i in self.names else head, head))


def _name(entity: Entity) -> str:
    if entity.members:
        return " and ".join(map(_name, entity.members))
    return max(entity.names, key=lambda name: len(name.words)).text if entity.names else entity.label


def _same_person(name: Name, entity: Entity) -> bool:
    """Whether "Reed", "Mr. Reed" or "Sam" is another form of an entity's name, such as "Sam Reed"."""
    if entity.kind not in ("person", "animal") or entity.plural != (name.head.tag == "NNPS"):
        return False
    if (name.titles or len(name.words) > 1) and not entity.allows(name.gender):
        return False
    titles = {title.rstrip(".") for other in (name, *entity.names) for title in other.titles}
    if len(titles & _RIVAL_TITLES) > 1:
        return False
    fullest = max((other.words for other in entity.names), key=len)
    if len(name.words) == 1 and not name.titles and name.words[0] == fullest[-1] and titles & {"mrs", "miss"}:
        return len(fullest) > 1 and name.gender == "female"
    return set(name.words) <= set(fullest) or set(fullest) <= set(name.words)
