"""Where tokens and sentences end in raw text.

The token pattern is run by DuckDB, whose regular expressions cannot look ahead or behind, on distinct
chunks. The sentence pattern needs context, and is run here.
"""

import functools
import re

import regex

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.document import Syntax

# Ends a sentence that no space follows.
GLUE = "\x1f"

# Control characters and the zero-width space separate tokens too.
SPACES = "".join(
    map(chr, [*range(1, 0x1F), 0x20, *range(0x7F, 0xA1), 0x1680, *range(0x2000, 0x200C), 0x2028, 0x2029])
) + "\u202f\u205f\u3000"

# Abbreviations that keep their stop. None is also a common word of its language.
EVERYWHERE = "mr mrs messrs dr prof st vs viz cf etc"
ABBREVIATIONS = {
    "en": "ms mme mlle jr sr esq capt lt lieut sgt gen col gov rev hon sen rep mt inc ltd co corp bros dept approx"
    " jan feb apr aug sept oct nov dec p pp v vol vols ch chap ibid &c",
    "de": "bzw usw ca nr vgl ggf evtl sog hr fr mio mrd abs bd jh str inkl bspw",
    "fr": "mm mme mlle ste av apr env p pp vol chap",
    "es": "sr sra srta dra ud uds pág núm ej",
    "it": "sig dott ing avv ecc pag",
    "nl": "dhr mevr bijv blz enz nr",
    "pt": "sr sra dra pág exmo",
    "ru": "г гг ул др пр стр см тыс руб",
    "tr": "doç vb bkz",
}

LETTER = r"[^\PL\p{Han}\p{Hiragana}\p{Katakana}ー]"
# A number may have . and , inside; a word may have invisible joiners, but not begin with one.
PART = rf"(?:\p{{Nd}}+(?:[.,]\p{{Nd}}+)+|{LETTER}|\pN)[\pM\x{{AD}}\x{{200C}}-\x{{200F}}\x{{2060}}]*"
WORD = rf"(?:{PART})+(?:['’‘\-‐‑](?:{PART})+)*"
# A lone I or Я before a stop is the pronoun.
INITIAL = r"[^\P{Lu}IЯ]"


def language_code(language: str) -> str:
    """The two- or three-letter code in en, EN, en-GB or en_US."""
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", language.lower())
    if not code:
        raise PhrasebaseError(f'Give the language as a code, such as en, de or tr, not "{language}".')
    return {"eng": "en", "deu": "de", "ger": "de", "fra": "fr", "tur": "tr", "aze": "az"}.get(code[1], code[1])


def _abbreviations(language: str) -> str:
    return "(?i:" + "|".join(f"{EVERYWHERE} {ABBREVIATIONS.get(language, '')}".split()) + ")"


def token_pattern(syntax: Syntax, language: str) -> str:
    """Matches one token of a chunk, and the space after it if there is one."""
    spaces = "".join(rf"\x{{{ord(space):X}}}" for space in SPACES)
    if syntax is Syntax.COLUMNS:
        return "[^ ]+"
    if syntax is not Syntax.RAW:
        token = rf"[^{spaces}\x1F]+"
    else:
        token = "|".join(
            [
                r"(?:[\p{Lu}\p{Ll}]\pM*\.){2,}|(?i:ph\.d\.)",
                rf"(?:{_abbreviations(language)}|{INITIAL}\pM*)\.",
                WORD,
                # With no dictionary, each Han or hiragana character is a word, and so is a run of katakana.
                r"(?:[\p{Katakana}ー]\pM*){1,24}",
                r"-{2,}|\.{2,}",
                rf"[^{spaces}\x1F\p{{Cf}}][\pM\x{{1F3FB}}-\x{{1F3FF}}]*",
            ]
        )
    return f"(?:{token})[{spaces}]?"


@functools.cache
def _sentence_end(language: str) -> regex.Pattern[str]:
    start = r"(?<![\p{L}\p{M}\p{N}]['’\-]?)"
    abbreviation = rf"{start}(?:{_abbreviations(language)}|{INITIAL}\p{{M}}*|(?:[\p{{Lu}}\p{{Ll}}]\p{{M}}*\.)+\p{{L}}|(?i:ph\.d))\."
    closer = r"""(?:["'”’“‘»«›‹)\]」』）_*]|[^\S\n][»›”)\]](?=\s))"""
    gap = r"[^\S\n]+"
    return regex.compile(
        # Starting with one plain class of characters lets the engine skim the text between them.
        r"[.!?…।॥؟۔։።。！？](?:"
        r"(?<=[。！？])[。！？]*+[」』）”’]*+(?![とっ])[^\S\n]*+"
        rf"|(?<!{abbreviation}|[.!?…]{{2}})(?:"
        # A lone stop ends a sentence even in text without capitals, but not in "No. 5" or ". . ."
        rf"(?<=\.)(?<!\.\s\.)(?!(?<={start}(?i:nos?|art|fig|sec)\.){gap}\d){gap}(?=[\p{{L}}\p{{N}}])"
        # Anything else ends one unless the sentence plainly runs on: "Stop!" she cried.
        rf"|(?!(?<={start}(?i:nos?|art|fig|sec)\.){gap}\d)[.!?…]*+{closer}*+(?>{gap})(?![\p{{Ll}},;:.!?…]))"
        rf"|(?<={start}(?:etc|&c|usw)\.){gap}(?=\p{{Lu}})"
        r")(?=\S)"
    )


def split_sentences(text: str, language: str) -> str:
    """Raw text with one sentence a line and a blank line between paragraphs."""
    paragraphs = re.split(r"\n(?:[^\S\n]*\n)+", text.replace(GLUE, " ").replace("\u2029", "\n\n"))
    unwrapped = "\n\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)
    return _sentence_end(language).sub(
        lambda end: end[0] + ("\n" if end[0][-1].isspace() else GLUE + "\n"), unwrapped
    )
