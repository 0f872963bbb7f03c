"""Where tokens and sentences end in raw text.

The token pattern is run by DuckDB, whose regular expressions cannot look ahead or behind, on distinct
chunks. The sentence pattern needs context, and is run here.
"""

import functools
import re

import regex

from phrasebase.errors import PhrasebaseError
from phrasebase.loaders.document import GLUE, Syntax

# Read as plain spaces: all other white space, control characters and the zero-width space.
OTHER_SPACES = r"[\x01-\x1E\x7F-\x9F\pZ\x{200B}]"

# Abbreviations that keep their stop. None is also a common word of its language.
EVERYWHERE = "mr mrs messrs dr prof st vs viz cf etc"
ABBREVIATIONS = {
    "en": "ms mme mlle jr sr esq capt lt lieut sgt gen col gov rev hon sen rep mt inc ltd co corp bros dept approx"
    " jan feb apr aug sept oct nov dec p pp v vol vols ch chap ibid &c",
    "de": "bzw usw ca nr vgl ggf evtl sog hr fr mio mrd abs bd jh str inkl bspw z d u s",
    "fr": "mm mme mlle ste av apr env p pp vol chap",
    "es": "sr sra srta dra ud uds pág núm ej",
    "it": "sig dott ing avv ecc pag",
    "nl": "dhr mevr bijv blz enz nr",
    "pt": "sr sra dra pág exmo",
    "ru": "г гг ул др пр стр см тыс руб",
    "tr": "doç vb bkz",
}

# Languages that write "3. Oktober". The stop is a mark there, but ends no sentence.
DOTTED_ORDINALS = {"cs", "da", "de", "et", "fi", "hr", "hu", "nb", "no", "pl", "sk", "sl", "sr", "tr"}

# Words that lose their vowel before the next, and are tokens of their own: l'homme is l' and homme.
ELIDED = {
    "fr": "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu",
    "it": "[cdlmnstv]|un|(?:a|da|de|ne|su|co|que|be)ll|quest|tutt|senz|anch|dov|com|cos|nessun",
    "ca": "[dlmnst]",
}

LETTER = r"[^\PL\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ]"
# A number may have . and , inside; a word may have invisible joiners, but not begin with one.
PART = rf"(?:\p{{Nd}}+(?:[.,]\p{{Nd}}+)+|{LETTER}|\pN)[\pM\x{{AD}}\x{{200C}}-\x{{200F}}\x{{2060}}]*"
WORD = rf"(?:{PART})+(?:['’‘´\-‐‑](?:{PART})+)*"
# Letters of the scripts that write initials with stops. A lone I or Я before a stop is the pronoun.
CASED = "[A-Za-zÀ-ÖØ-öø-žΑ-ωЀ-џ]"
INITIAL = "[A-HJ-ZÀ-ÖØ-ÞČĐİŁŚŠŞŻŽΑ-ΩЀ-Ю]"


def language_code(language: str) -> str:
    """The two- or three-letter code in en, EN, en-GB or en_US."""
    code = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", language.lower())
    if not code:
        raise PhrasebaseError(f'Give the language as a code, such as en, de or tr, not "{language}".')
    return {"eng": "en", "deu": "de", "ger": "de", "fra": "fr", "tur": "tr", "aze": "az"}.get(code[1], code[1])


def _abbreviations(language: str) -> str:
    return "(?i:" + "|".join(f"{EVERYWHERE} {ABBREVIATIONS.get(language, '')}".split()) + ")"


def token_pattern(syntax: Syntax, language: str) -> str:
    """Matches one token of a chunk, and the space after it if there is one.

    Every use of a Unicode class enlarges the automaton, and past a certain size it runs twenty times slower.
    """
    if syntax is not Syntax.RAW:
        return r"[^ \x1F]+ ?"
    kinds = [
        rf"(?:{CASED}\.){{2,}}|(?i:ph\.d\.)",
        rf"(?:{_abbreviations(language)}|{INITIAL})\.",
        *([f"(?i:{ELIDED[language]})['’]"] if language in ELIDED else []),
        WORD,
        # With no dictionary, each Han or hiragana character is a word, and so is a run of katakana.
        r"[ァ-ヺーｦ-ﾟ\x{3099}\x{309A}]{1,24}",
        r"-{2,}|\.{2,}",
        r"(?:[^ \x1F\p{Cf}]|\xAD)[\pM\x{200D}\x{1F3FB}-\x{1F3FF}]*",
    ]
    return f"(?:{'|'.join(kinds)}) ?"


@functools.cache
def _sentence_end(language: str) -> regex.Pattern[str]:
    start = r"(?<![\p{L}\p{M}\p{N}]['’\-]?)"
    abbreviation = rf"{start}(?:{_abbreviations(language)}|{INITIAL}|(?:{CASED}\.){{1,9}}{CASED}|(?i:ph\.d))\."
    closer = r"""(?:["'”’“‘»«›‹)\]」』）_*]|[^\S\n][»›”)\]](?=\s))"""
    gap = r"[^\S\n]+"
    if language in DOTTED_ORDINALS:
        abbreviation += rf"|{start}(?<![.,])\d{{1,2}}\."
    question = ";;" if language == "el" else ""
    return regex.compile(
        # Starting with one plain class of characters lets the engine skim the text between them.
        rf"[.!?…।॥؟۔։።。！？{question}](?:"
        r"(?<=[。！？])[。！？]*+[」』）”’]*+(?![とっ])[^\S\n]*+"
        rf"|(?<!{abbreviation}|[.!?…]{{2}})(?:"
        # A lone stop ends a sentence even in text without capitals, but not in "No. 5" or ". . ."
        rf"(?<=\.)(?<!\.\s\.)(?!(?<={start}(?i:nos?|art|fig|sec)\.){gap}\d){gap}(?=[\p{{L}}\p{{N}}])"
        # Anything else ends one unless the sentence plainly runs on: "Stop!" she cried.
        rf"|(?!(?<={start}(?i:nos?|art|fig|sec)\.){gap}\d)[.!?…]*+{closer}*+(?>{gap})(?![\p{{Ll}},;:.!?…]))"
        rf"|(?<={start}(?:etc|&c|usw)\.){gap}(?=\p{{Lu}})"
        # The space was forgotten, as in "owner.Moreover"; but not in an address, or a name such as "Ph.D".
        rf"|(?=\p{{Lu}}\p{{Ll}}*+['’]?\p{{Ll}}*+,?\s)(?<=\s\p{{Ll}}{{1,40}}['’]?\p{{Ll}}[.!?])(?<!{abbreviation})"
        r")(?=\S)"
    )


def split_sentences(text: str, language: str) -> str:
    """Raw text with one sentence a line and a blank line between paragraphs."""
    paragraphs = re.split(r"\n(?:[^\S\n]*\n)+", text.replace(GLUE, " ").replace("\u2029", "\n\n"))
    unwrapped = "\n\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)
    # The glue keeps the end of a line from counting as a space, since Chinese has none between sentences.
    return _sentence_end(language).sub(rf"\g<0>{GLUE}\n", unwrapped)
