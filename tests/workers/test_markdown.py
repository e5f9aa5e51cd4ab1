import pytest

from etabli.protocol.thread import Prompt
from etabli.workers.text.markdown import without_marks
from etabli.workers.text.titles import first_words


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("**Never** trust the `client_clock`", "Never trust the client_clock"),
        ("***all*** of *it*, _this_, __that one__ and ~~not~~", "all of it, this, that one and not"),
        ("**see `a*b` and [the *guide*](https://example.org/a_(b))**", "see a*b and the guide"),
        ("## Title\n> - [x] done\n\n---\n1. first", "Title done 1. first"),
        ("| a | b |\n|---|:-:|\n| 1 | 2 |", "a · b 1 · 2"),
        ("Run:\n```sh\n# all\nrm **x**\n```\n**Done**", "Run: # all rm **x** Done"),
        ("``a ` b`` and \\*not\\* un**believ**able", "a ` b and *not* unbelievable"),
        ("```py\ncut = `short`", "cut = `short`"),
    ],
)
def test_marks_go_and_their_content_stays(markdown, plain):
    assert first_words([Prompt("p", markdown)]) == plain


@pytest.mark.parametrize(
    "text",
    [
        "*.py and *.js, **/*.ts and src/**/*.css, a/*/b/*/c",
        "2*3*4 and 2 * 3 * 4, f(*args, **kwargs) and g(**more)",
        "__init__.py, snake_case_name and _private",
        "#12, C# and a - b, rows[0](x), -v",
    ],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert without_marks(text) == text
