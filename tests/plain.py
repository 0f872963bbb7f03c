"""Plain counting, straight from the definitions, as the standard that the SQL is held to.

A corpus here is a list of documents, a document a list of sentences, a sentence a list of (form, tag).
"""

import math
import random
from collections import Counter, defaultdict

WORDS = ["the", "The", "of", "a", "red", "fox", "Fox", "owl", "ran", "très", "7"]
MARKS = [",", ".", "*"]


def random_corpus(seed, documents=6):
    """Few words, skewed, with some stock phrases so that long n-grams recur."""
    draw = random.Random(seed)

    def tokens(most):
        chosen = draw.choices(WORDS + MARKS, [9, 3, 7, 5, 3, 3, 1, 2, 1, 1, 1, 2, 1, 1], k=draw.randint(1, most))
        return [(form, "M" if form in MARKS else draw.choice("NNNV" if len(form) == 3 else "DDDP")) for form in chosen]

    phrases = [tokens(10) for _ in range(3)]
    return [
        [tokens(5) + draw.choice([[], *phrases]) + tokens(3) for _ in range(draw.randint(1, 120 // documents))]
        for _ in range(documents)
    ]


def as_tagged(corpus):
    return ["\n".join(" ".join(f"{form}/{tag}" for form, tag in sentence) for sentence in text) for text in corpus]


def is_word(form):
    return any(character.isalnum() for character in form)


def occurrences(corpus, n, punctuation="break", fold=str.lower):
    """Each n-gram token as (document number, words, tags)."""
    for number, document in enumerate(corpus):
        for sentence in document:
            kept = [token for token in sentence if punctuation != "skip" or is_word(token[0])]
            for start in range(len(kept) - n + 1):
                words, tags = zip(*kept[start : start + n], strict=True)
                if punctuation == "keep" or all(map(is_word, words)):
                    yield number, tuple(map(fold, words)), tags


def tally(rows, floor):
    """From (item, variant, document) to item: (frequency, documents, Counter of variants)."""
    variants, documents = defaultdict(Counter), defaultdict(set)
    for item, variant, document in rows:
        variants[item][variant] += 1
        documents[item].add(document)
    return {
        item: (seen.total(), len(documents[item]), seen) for item, seen in variants.items() if seen.total() >= floor
    }


def frame_of(words, slot):
    return " ".join("*" if place == slot else "\\*" if word == "*" else word for place, word in enumerate(words))


def ngrams(found, floor):
    return tally(((" ".join(words), None, document) for document, words, _ in found), floor)


def frames(found, floor):
    return tally(
        ((frame_of(words, slot), words[slot], document) for document, words, _ in found for slot in range(len(words))),
        floor,
    )


def posgrams(found, floor):
    return tally(((" ".join(tags), words, document) for document, words, tags in found), floor)


def chargrams(single_words, n, floor):
    return tally(
        ((word[i : i + n], None, document) for document, (word,), _ in single_words for i in range(len(word) - n + 1)),
        floor,
    )


def entropy(variants):
    return -sum(count / variants.total() * math.log2(count / variants.total()) for count in variants.values())


def shared_ranks(tallied):
    places = defaultdict(list)
    for place, frequency in enumerate(sorted((row[0] for row in tallied.values()), reverse=True), start=1):
        places[frequency].append(place)
    return {item: (places[row[0]][0] + places[row[0]][-1]) / 2 for item, row in tallied.items()}


def rank_ratios(found, floor):
    """N-gram: (MRR, is a singleton), with ranks taken over the complete lists."""
    all_ngrams, all_frames = ngrams(found, 1), frames(found, 1)
    local, overall = shared_ranks(all_ngrams), shared_ranks(all_frames)
    scored = {}
    for ngram, (frequency, _, _) in all_ngrams.items():
        words = ngram.split(" ")
        own = [frame_of(words, slot) for slot in range(len(words))]
        if frequency >= floor:
            mean = math.prod(overall[frame] for frame in own) ** (1 / len(words))
            scored[ngram] = (mean / local[ngram], any(len(all_frames[frame][2]) == 1 for frame in own))
    return scored
