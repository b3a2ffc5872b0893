"""German declension and conjugation. Words keep their capitals here, since those mark nouns."""

import re
from collections.abc import Iterator

from marianwrap.text.dictionary import table
from marianwrap.text.inflection.forms import Form, Kind, attested

PARTICLES = (
    *("zusammen", "zurück", "herunter", "hinzu", "wieder", "durch", "nach", "fest", "fort"),
    *("hoch", "frei", "dar", "her", "hin", "auf", "aus", "ein", "vor", "mit", "weg", "bei"),
    *("ab", "an", "um", "zu"),
)
_LINKS = frozenset(
    {"der", "des", "die", "das", "von", "vom", "für", "mit", "zu", "zur", "zum", "im", "in"}
    | {"auf", "an", "am", "aus", "bei", "nach", "ohne", "über"}
)
_ADJECTIVE = re.compile("(.{2,}?)(e[mnrs]?)")
_LAST_VOWEL = re.compile("(au|a|o|u)(?=[^aeiouäöü]*(?:e[lnr])?$)", re.IGNORECASE)
_NEEDS_VOWEL = re.compile("(?:[dt]|(?:[bdfgkpt]|ch)[mn])$")
_UMLAUTS = str.maketrans("aouAOU", "äöüÄÖÜ")
_FEMININE = ("ung", "heit", "keit", "ion", "schaft", "tät", "ei", "ik", "ur", "enz")


def _declined(noun: str) -> list[tuple[str, Kind]]:
    """The other forms of a noun that the dictionary has."""
    mutated = _LAST_VOWEL.sub(lambda v: v[0][0].translate(_UMLAUTS) + v[0][1:], noun, count=1)
    spellings = [stem + end for stem in (mutated, noun) for end in ("er", "e", "")]
    spellings += [noun + end for end in ("en", "n", "nen", "se", "ien")]
    spellings += [noun[:-cut] + end for cut in (1, 2) for end in ("en", "i", "a", "izes")]
    many = attested((form for form in spellings if form != noun), noun, "de")
    genitives = [form for end in ("s", "es", "ses") if (form := attested([noun + end], noun, "de"))]
    forms: list[tuple[str, Kind]] = []
    if noun.endswith(("er", "el", "en")) and genitives and many in (None, noun + "n"):
        many = noun  # das Fenster, die Fenster
    if many:
        forms.append((many, "plural"))
        if dative := attested([many + "n"], noun, "de"):
            forms.append((dative, "plural"))
    return forms + [(form, "singular" if many else "plural") for form in genitives]


def _noun(noun: str) -> list[tuple[str, Kind]]:
    lemmas = table("de")
    if noun in lemmas:
        lemma = lemmas[noun]
        forms = _declined(lemma)
        if lemma == noun or noun in dict(forms):
            return [(lemma, "singular"), *forms]
        return []
    for cut in range(3, len(noun) - 3):  # a compound declines as its last part does
        if (last := noun[cut:].capitalize()) in lemmas and lemmas[last][0].isupper():
            return [(noun[:cut] + form.lower(), kind) for form, kind in _noun(last)]
    if noun.endswith("e"):
        return [(noun + "n", "plural")]
    if noun.endswith(_FEMININE):
        return [(noun + "en", "plural")]
    if noun.endswith(("er", "el")):
        return [(noun, "plural"), (noun + "n", "plural"), (noun + "s", "singular")]
    return [] if noun.endswith("s") else [(noun + "s", "plural")]


def split_particle(verb: str) -> tuple[str, str]:
    """`ein` and `fügen` for `einfügen`. The particle is empty if the verb has none."""
    lemmas = table("de")
    for particle in PARTICLES:
        rest = verb.removeprefix(particle)
        if rest != verb and lemmas.get(rest) == rest and particle + "zu" + rest in lemmas:
            return particle, rest
    return "", verb


def _verb(verb: str) -> Iterator[Form]:
    lemmas = table("de")
    stem = verb[:-2] if verb.endswith("en") else verb[:-1]
    if not verb.endswith(("en", "ern", "eln")) or lemmas.get(verb, verb) != verb:
        return
    if verb not in lemmas:
        if verb.endswith("ieren"):
            yield from (Form({0: stem + end}, "verb") for end in ("en", "t", "e", "te", "ten"))
        return
    particle, rest = split_particle(verb)
    marked = particle + "ge" + stem.removeprefix(particle)
    third = stem + ("et" if _NEEDS_VOWEL.search(stem) else "t")
    finite = [third, stem + "e", third + "e", third + "en"]
    if not attested([verb + "d", third], verb, "de"):
        return
    yield Form({}, "verb")
    spellings = [front + end for front in (marked, stem) for end in ("t", "et", "en")]
    participle = next((form for form in spellings if form in lemmas and form != verb), None)
    if participle:
        yield Form({0: participle}, "participle")
    for form in (particle + "zu" + rest, *finite):
        if attested([form], verb, "de"):
            yield Form({0: form}, "verb")
    if participle:
        yield from (Form({0: participle + e}, "participle") for e in ("e", "en", "er", "es", "em"))


def _adjective_stem(word: str) -> str | None:
    """What the endings go on: `neu` for `neue`, `dunkl` for `dunkel`."""
    lemmas = table("de")
    ended = _ADJECTIVE.fullmatch(word)
    stems = [word, word[:-2] + word[-1], *([ended[1]] if ended else [])]
    known = next((stem for stem in stems if stem + "em" in lemmas and stem + "e" in lemmas), None)
    if known or word in lemmas:
        return known
    return ended[1] if ended else word if word.endswith(("ig", "isch", "lich", "bar")) else None


def inflect(words: list[str], joints: list[str]) -> Iterator[Form]:
    last = len(words) - 1
    end = next((at for at in range(1, last + 1) if words[at] in _LINKS), last + 1)
    head = end - 1
    if words[last].islower() and (verbs := list(_verb(words[last]))):
        for form in verbs:
            yield Form({last: form.changes.get(0, words[last])}, form.kind)
        return
    if words[head].islower():
        if stem := _adjective_stem(words[head]):
            yield Form({}, "singular")
            for ending in ("e", "en", "er", "es", "em"):
                yield Form({head: stem + ending}, "singular")
        return
    stems = {
        at: stem
        for at in range(head)
        if joints[at] == " " and words[at] and _ADJECTIVE.fullmatch(words[at])
        if (stem := _adjective_stem(words[at].lower()))
    }
    nouns = (_noun(words[head]) if words[head] else []) or [(words[head], "singular")]
    if words[head] not in dict(nouns):
        nouns.insert(0, (words[head], "singular"))
    for noun, kind in nouns:
        if kind == "plural":
            endings = ["e", "en", "er"]
        elif noun != nouns[0][0]:
            endings = ["en"]  # the genitive
        else:  # -es shows a neuter, and a feminine has no -em
            given = {words[at].lower().removeprefix(stem) for at, stem in stems.items()}
            endings = [*given, "e", "en", "er" if given == {"e"} else "em"]
        for ending in endings if stems else [""]:
            yield Form({head: noun} | {at: stem + ending for at, stem in stems.items()}, kind)
