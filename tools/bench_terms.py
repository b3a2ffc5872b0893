"""Term recognition speed on one core, from 100 entries to 100,000, beside two peers.

    pip install flashtext pyahocorasick
    MARIANWRAP_DATA=... python tools/bench_terms.py

Each glossary has the same 100 common terms of the text, and is filled up with words and phrases
from Medline abstracts. Single words that the text uses are left out of that filling, except in the
"dense" glossary, where nearly every content word is a term. Each figure is the CPU time of one
pass over distinct segments, starting with empty caches, after the glossary is built.
"""

import gc
import gzip
import os
import random
import re
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import ahocorasick
import Stemmer
from flashtext import KeywordProcessor

from marianwrap.terms.function_words import is_function_word
from marianwrap.terms.glossary import Glossary
from marianwrap.text import inflection, morphology

SIZES = (100, 1_000, 10_000, 100_000)
WORD = re.compile(r"\w+")


def english(paths, limit):
    def lines():
        for path in paths:
            with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
                yield from (line.partition("\t")[0] for line in file)

    distinct = list(dict.fromkeys(islice(lines(), 2 * limit)))
    random.Random(0).shuffle(distinct)
    return distinct[:limit]


def phrases(segments, longest):
    """Runs of content words, by frequency."""
    counts = Counter()
    for segment in segments:
        run = []
        for word in segment.lower().split():
            content = word.isalpha() and len(word) > 2 and not is_function_word(word, "en")
            run = [*run, word][-longest:] if content else []
            counts.update(" ".join(run[at:]) for at in range(len(run)))
    return [phrase for phrase, _ in counts.most_common()]


def marianwrap(terms):
    for cached in (morphology.stem, inflection.paradigm, inflection.kinds, inflection.same_lemma):
        cached.cache_clear()
    glossary = Glossary.from_pairs([(term, "terme") for term in terms], "en-fr")
    glossary.prepare()
    return glossary.find


def flashtext(terms):
    """Exact forms only."""
    processor = KeywordProcessor()
    processor.add_keywords_from_list(terms)
    return lambda text: processor.extract_keywords(text, span_info=True)


def stemmed_automaton(terms):
    """The paper's method on the fastest parts: Snowball stems, then Aho-Corasick, both in C."""
    stems = Stemmer.Stemmer("en", 100_000).stemWords
    automaton = ahocorasick.Automaton()
    for term in terms:
        words = stems(term.split())
        automaton.add_word(f" {'  '.join(words)} ", (len(words), term))
    automaton.make_automaton()

    def find(text):
        words = list(WORD.finditer(text.lower()))
        line = f" {'  '.join(stems([word[0] for word in words]))} "
        found = []
        for end, (length, term) in automaton.iter_long(line):
            last = line.count("  ", 0, end)
            found.append((words[last - length + 1].start(), words[last].end(), term))
        return found

    return find


PEERS = {"Stems + Aho-Corasick": stemmed_automaton, "flashtext (exact only)": flashtext}


def measure(build, terms, segments):
    """Segments a second, terms a segment, and seconds to build."""
    start = time.process_time()
    find = build(terms)
    gc.collect()
    ready = time.process_time()
    found = sum(len(find(segment)) for segment in segments)
    return len(segments) / (time.process_time() - ready), found / len(segments), ready - start


def main():
    if "MARIANWRAP_DATA" not in os.environ:
        sys.exit("set MARIANWRAP_DATA to the folder of corpora")
    data = Path(os.environ["MARIANWRAP_DATA"]) / "data"
    filler = phrases(english(sorted(data.glob("biomed-en-fr/*.tsv.gz")), 30_000), 4)
    filler += [f"{phrase} index" for phrase in filler[:30_000]]
    random.Random(0).shuffle(filler)
    texts = {
        "software": english(sorted(data.glob("software/*.en-fr.tsv.gz")), 100_000),
        "Europarl": english(sorted(data.glob("europarl-en-fr/*.tsv.gz")), 60_000),
    }
    heads = "Text", "Entries", "Terms a segment", "Build, s", "Segments/s", *PEERS
    print(f"| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for name, segments in texts.items():
        common = phrases(segments[:5000], 2)[50:150]
        length = sum(len(segment.split()) for segment in segments) / len(segments)
        everyday = {morphology.lemma(word, "en") for word in phrases(segments, 1)}
        special = [p for p in filler if " " in p or morphology.lemma(p, "en") not in everyday]
        glossaries = {f"{n:,}": list(dict.fromkeys(common + special))[:n] for n in SIZES}
        glossaries["100,000, dense"] = list(dict.fromkeys(common + filler))[:100_000]
        for label, terms in glossaries.items():
            assert len(terms) in SIZES
            speed, found, built = measure(marianwrap, terms, segments)
            peers = [measure(peer, terms, segments)[0] for peer in PEERS.values()]
            cells = [f"{name} ({length:.0f} words)", label, f"{found:.2f}", f"{built:.2f}"]
            cells += [f"{speed:,.0f}", *(f"{peer:,.0f} ({speed / peer:.2f}x)" for peer in peers)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
