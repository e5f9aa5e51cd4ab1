import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.commands import Search
from etabli.workers.index import words
from tests.support.transcripts import SESSION, assistant, call, chat, result, store, user

PASSAGES = {
    "french": "Le cœur du problème\u00a0: un café crème, déjà froid. L\u2019été",
    "decomposed": "Un re\u0301sume\u0301 STRASSE",
    "japanese": "明日は東京で会議があります。",
    "korean": "데이터베이스를 정리합니다",
    "russian": "Привет, Ёжик",
    "camel": "call getUserName() in parseHTTPResponse, on GitHub",
    "member": "lastName.length",
    "coloured": "\x1b[31mtimeout\x1b[0m",
    "snake": "def get_user_name(self): return a.b()",
    "plus": "Written in C++ with x => y",
    "plain": "Written in C with the port\nin use, AND more",
    "syntax": 'A "quoted" NEAR(thing) col:on --flag 100% ^start* 🎉',
}


@pytest.fixture
def find(instance, ask):
    store(instance, [user(name, None, text) for name, text in PASSAGES.items()])
    return lambda text: {match.item for match in ask(Search(text)).matches}


def test_what_is_typed_finds_what_was_meant(find):
    for query, expected in {
        "cafe CREME": "french",
        "coeur l'ete": "french",
        "probleme?": "french",
        "résumé straße": "decomposed",
        "東京": "japanese",
        "会": "japanese",
        "京東": "",
        "베이스": "korean",
        "ежик": "russian",
        "getusername": "camel",
        "UserName": "camel",
        "HTTPResponse github": "camel",
        "response": "camel",
        "UserName()": "camel",
        "name.length": "member",
        "timeout": "coloured",
        "user_name": "snake",
        "user": "camel snake",
        "a.b()": "snake",
        "C++": "plus",
        "=>": "plus",
        "writ": "plus plain",
        '"port in use"': "plain",
        '"use in port"': "",
        "use in port": "plain",
        "AND": "plain",
        'NEAR(thing) col:on --flag 100% ^start* "': "syntax",
        "🎉": "syntax",
        "café 東京": "",
    }.items():
        assert find(query) == set(expected.split()), query


@given(st.text(), st.text(max_size=5), st.booleans())
def test_any_text_is_found_by_itself_and_nothing_typed_is_syntax(text, cwd, common):
    sql = sqlite3.connect(":memory:")
    sql.execute("CREATE VIRTUAL TABLE words USING fts5(body, tokenize=ascii)")
    sql.execute("INSERT INTO words VALUES (?)", (words.indexed(text, cwd),))
    narrowing = words.narrowing(words.terms_of(text), cwd, lambda word: common)
    assert sql.execute("SELECT count(*) FROM words WHERE words MATCH ?", (narrowing,)).fetchone() == (1,)


def test_an_excerpt_is_the_original_text_around_the_match(instance, ask):
    store(instance, [user("u", None, "Œuvre é " * 100 + "un Café\nnoir " + "après " * 100)])
    (match,) = ask(Search("cafe")).matches
    assert (match.pieces[1], match.session, match.cwd, match.kind) == ("Café", SESSION, "/work", "prompt")
    assert "Œuvre é un Café noir après" in match.excerpt
    assert len(match.excerpt) < 230


def test_tools_are_searched_and_what_only_the_cli_wrote_is_not(instance, ask):
    rows = [
        user("meta", None, "needle", isMeta=True),
        assistant("c", "meta", call("t", "Bash", command="grep needle", more=[{"code": "a\nnested"}])),
        result("r", "c", "t", "a needle, in hay"),
        {"type": "api-request-blob", "content": "needle"},
    ]
    store(instance, rows)
    assert [match.item for match in ask(Search("needle")).matches] == ["t"]
    assert [match.kind for match in ask(Search("hay")).matches] == ["result"]
    assert [match.kind for match in ask(Search("nested")).matches] == ["tool"]


@pytest.mark.parametrize("text", ["Question", "?"])
def test_matches_come_latest_first_in_pages_and_by_project(instance, ask, text):
    store(instance, [user(f"u{n}", None, f"Question? {n}") for n in range(7)])
    store(instance, [*chat(1, cwd="/other"), user("x", None, "?")], session="other")
    pages = [ask(Search(text, cwd="/work", limit=3))]
    while pages[-1].next is not None:
        pages.append(ask(Search(text, cwd="/work", limit=3, before=pages[-1].next)))
    assert [[match.item for match in page.matches] for page in pages] == [
        ["u6", "u5", "u4"],
        ["u3", "u2", "u1"],
        ["u0"],
    ]


def test_a_common_word_is_not_confused_with_others_of_its_stem(instance, ask):
    store(instance, [user(f"u{n}", None, "fungus" if n % 2 else "functions") for n in range(120)])
    assert [match.excerpt for match in ask(Search("function", limit=200)).matches] == ["functions"] * 60
