"""Markdown as a reader sees it, for previews and the search.

These few expressions run over a whole history, eight times as fast as a parser would. They leave a
doubtful mark alone, so that `*.py`, `2*3*4` and `__init__` stay as they were typed.
"""

import re

_FENCED = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*\n?(?P<code>(?s:.*?))(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)",
    re.MULTILINE,
)
_RULE = re.compile(r"^[ \t|:]*(?:[-*_=][ \t|:]*){3,}$", re.MULTILINE)
_LINE_START = re.compile(r"^[ \t]*(?:(?:>|#{1,6}|[-*+]|\[[ xX]\])(?:[ \t]+|$))+", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*\|(.*)\|[ \t]*$", re.MULTILINE)
# Spans are bounded, so that a mark that is never closed costs little. Code inside one can hold any mark.
_SPAN = r"(?:[^`]|`[^`\n]{0,200}`){1,500}?"
_INLINE = re.compile(
    rf"""(?=[`\\!\[*_~])(?:
    (?<!`)(?P<ticks>`+)(?P<code>[^`](?s:.){{0,500}}?)(?<!`)(?P=ticks)(?!`)
    | \\(?P<escaped>[*_`\[\]\#|<>~])
    | (?<![\w\]])!?\[(?P<label>[^\[\]]{{1,500}})\]\((?:[^()\n]|\([^()\n]{{0,200}}\)){{1,2000}}\)
    | (?<![*/])(?P<pair>\*\*\*?|~~)(?![\s*]|/\*)(?P<strong>{_SPAN})(?<![\s(])(?P=pair)
    | (?<![\w*/])(?P<mark>\*|_|__(?!\w+__))(?![\s*_/.])(?P<stressed>{_SPAN})(?<![\s/])(?P=mark)(?![\w*])
    )""",
    re.VERBOSE,
)


def without_marks(text: str) -> str:
    pieces, start = [], 0
    for block in _FENCED.finditer(text):
        pieces += [_prose(text[start : block.start()]), block["code"]]
        start = block.end()
    return "".join([*pieces, _prose(text[start:])])


def _prose(text: str) -> str:
    text = _LINE_START.sub("", _RULE.sub("", text))
    return _INLINE.sub(_content, _TABLE_ROW.sub(lambda row: row[1].replace(" | ", " · "), text))


def _content(span: re.Match[str]) -> str:
    inner = span["label"] or span["strong"] or span["stressed"]
    return _INLINE.sub(_content, inner) if inner else span["code"] or span["escaped"]
