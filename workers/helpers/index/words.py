"""Text as the search sees it. The index narrows a search to whole words, and the text itself then decides."""

import functools
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection

from etabli.workers.text.markdown import without_marks

# Kinds of passage that are shown as they are. The others are prose, and can be Markdown.
VERBATIM_KINDS = ("tool", "result", "command", "title")
# The words that the index itself adds to a text begin with this character, so it is removed from the text.
# Being ASCII, it leaves an ASCII text ASCII, which Python encodes much faster.
_OURS = "\x7f"
TOKENIZER = f"ascii tokenchars '{_OURS}'"
# The word that each text with a character beyond ASCII is given.
BEYOND_ASCII = _OURS

# Markdown that splits a word or a phrase. A text that has some is also indexed without its marks.
_SPLITS_WORDS = re.compile(r"\]\(|[*`~](?<=\w.)[*~]*\w|```\w|\[[xX]\]")
# Each match of that pattern has one of these marks, and looking for them first is many times faster.
_SPLITTING_MARKS = "]*`~"
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_FORMS = {"œ": "oe", "æ": "ae"} | {
    special: plain
    for specials, plain in (("\u2018\u2019", "'"), ("“”„«»", '"'), ("\u2010\u2013\u2014", "-"))
    for special in specials
}
# In scripts that put no space between words, each character counts as one.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_FOREIGN_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"^[A-Z]|(?<=[a-z0-9])[A-Z]|[A-Z](?=[a-z])")
# A camelCase name from its first hump on.
_HAS_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)[a-z])[A-Za-z0-9]{0,60}")
_QUOTES = ('""', "“”", "«»", "„“", "””", "「」", "\u2018\u2019", "\u2039\u203a")
# A phrase ends at the first closing quote that ends a word, so it can hold an apostrophe.
_PHRASE = "|".join(
    f"{opening}[^{opening}{closing}](?s:.)*?{closing}" for opening, closing in map(tuple, _QUOTES)
)
_TERM = re.compile(rf"(?<!\S)({_PHRASE})[?!.,;:]*(?!\S)|(\S+)")
# French puts a space inside its quotes and before some marks, and other languages do not.
_LOOSELY_SPACED = re.compile(r' ?(["?!:;]) ?')
_SENTENCE_MARKS = "?!.,;:'\""
# A typed word of at least this length also finds the words that start with it. That much of it is its stem.
STEM_CHARS = 3


def folded(text: str) -> str:
    """Removes case and accents, and makes quotes and dashes plain."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    for special, plain in _PLAIN_FORMS.items():
        text = text.replace(special, plain)
    return text


def _spaced(text: str) -> str:
    """Puts spaces between non-ASCII words, since SQLite's tokenizer knows only ASCII's punctuation."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", _FOREIGN_PUNCTUATION.sub(" ", text))


@functools.lru_cache
def project_word(cwd: str) -> str:
    """The word that every text of a project is given."""
    return f"{_OURS}{zlib.crc32(cwd.encode()):x}"


def words_of(kind: str, text: str, cwd: str) -> str:
    """What FTS5 is given for a text. Its tokenizer itself removes the case and punctuation of ASCII."""
    if (
        kind not in VERBATIM_KINDS
        and any(map(text.__contains__, _SPLITTING_MARKS))
        and _SPLITS_WORDS.search(text)
    ):
        text = f"{text}\n{without_marks(text)}"
    names = dict.fromkeys(_HAS_HUMP.findall(text))
    humps = [rest if rest[1:].islower() else _from_each_hump(rest) for rest in names]
    plain = text if text.isascii() else _spaced(folded(text))
    added = project_word(cwd) if text.isascii() else f"{project_word(cwd)} {BEYOND_ASCII}"
    # SQLite's JSON ends a string at a NUL.
    return " ".join([plain.replace("\0", " ").replace(_OURS, " "), *humps, added])


@functools.lru_cache(50_000)
def _from_each_hump(rest: str) -> str:
    """Lists the ends of a camelCase name, so that `UserName` and `Name` both find `getUserName`."""
    return " ".join(rest[hump.start() :] for hump in _HUMP.finditer(rest))


def terms_of(query: str) -> list[str]:
    """Splits a query into the terms that a text must hold: words with their punctuation, and phrases."""
    terms = []
    for phrase, word in _TERM.findall(query):
        if phrase:
            terms.append(" ".join(folded(phrase[1:-1]).split()))
        for part in folded(word).split():
            bare = part.strip(_SENTENCE_MARKS)
            terms.append(bare if _WORD.search(bare) else part)
    return list(filter(None, terms))


def narrowing(terms: list[str], cwds: Collection[str], is_common: Callable[[str], bool]) -> str:
    """Builds the FTS5 query. It holds only quoted letters and digits, so nothing typed is ever syntax."""
    phrases = ["(" + " OR ".join(f'"{project_word(cwd)}"' for cwd in cwds) + ")"] if cwds else []
    for term in terms:
        if words := _WORD.findall(_spaced(term)):
            is_prefix = len(words[-1]) >= STEM_CHARS and term.endswith(words[-1])
            # A common word is looked up by its stem alone. So it is also found in the middle of a longer
            # word, provided that some word of the text starts with that stem.
            if is_prefix and len(words[-1]) > STEM_CHARS and is_common(words[-1]):
                words[-1] = words[-1][:STEM_CHARS]
            # In code, the first word can be the end of a camelCase name, which is indexed out of its place.
            if len(words) > 1 and " " not in term and words[0].isascii():
                phrases.append(f'"{words.pop(0)}"')
            phrases.append(f'"{" ".join(words)}"' + "*" * is_prefix)
    return " AND ".join(phrases)


def pattern_of(term: str) -> re.Pattern[str]:
    """The pattern that finds a term in folded text, however its words are spaced."""
    pieces = _LOOSELY_SPACED.split(term) if " " in term else [term]
    return re.compile(r"\s*".join(r"\s+".join(map(re.escape, piece.split())) for piece in pieces if piece))


_folded_character = functools.lru_cache(4096)(folded)


def unfolded_offset(text: str, offset: int) -> int:
    """Where an offset in the folded text lies in the text itself."""
    if text.isascii():
        return offset
    for index, character in enumerate(text):
        offset -= len(_folded_character(character))
        if offset < 0:
            return index
    return len(text)
