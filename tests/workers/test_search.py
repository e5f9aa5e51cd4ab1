import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.commands import Search
from etabli.workers.helpers.index import words
from tests.support.scripts import agent, script
from tests.support.tab import tools
from tests.support.transcripts import SESSION, assistant, call, chat, encode, result, store, user
from tests.support.waiting import until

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
    sql.execute(f'CREATE VIRTUAL TABLE words USING fts5(body, tokenize="{words.TOKENIZER}")')
    sql.execute("INSERT INTO words VALUES (?)", (words.words_of("prompt", text, cwd),))
    narrowing = words.narrowing(words.terms_of(text), [cwd], lambda word: common)
    assert sql.execute("SELECT count(*) FROM words WHERE words MATCH ?", (narrowing,)).fetchone() == (1,)


def test_an_excerpt_is_the_original_text_around_the_match(instance, ask):
    store(instance, [user("u", None, "Œuvre é " * 100 + "un Café\nnoir " + "après " * 100)])
    (match,) = ask(Search("cafe")).matches
    assert (match.pieces[1], match.session, match.cwd, match.kind) == ("Café", SESSION, "/work", "prompt")
    assert "Œuvre é un Café noir après" in match.excerpt
    assert len(match.excerpt) < 230


def test_an_excerpt_is_taken_where_the_words_meet(instance, ask):
    store(instance, [user("u", None, "tests passed\n" * 100 + "FAILED 42 of the tests")])
    assert ask(Search("tests 42")).matches[0].pieces[1::2].count("42") == 1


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


MARKED = """## The rule
**Never** trust the `client_clock`, says [the guide](https://example.org/time) of un**sign**ed data.
Il dit «\u00a0bonjour\u00a0» au serveur\u00a0: c\u2019est tout \u2014 or pass `**kwargs`."""


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ('"never trust the client_clock"', "Never trust the client_clock"),
        ("«\u00a0trust the client_clock, says\u00a0»", "trust the client_clock, says"),
        ("“the guide of unsigned data”,", "the guide of unsigned data"),
        ("„rule never“", "rule Never"),
        ('"**Never** trust"', "**Never** trust"),
        ("example.org/time", "example.org/time"),
        ("**kwargs", "**kwargs"),
        (
            '“dit "bonjour" au serveur: c\'est tout - or”',
            "dit « bonjour » au serveur : c\u2019est tout \u2014 or",
        ),
        ('"dit « bonjour » au"', "dit « bonjour » au"),
        ("\u2018c\u2019est tout\u2019", "c\u2019est tout"),
        ("« trust never »", None),
        ("“data unsigned”", None),
    ],
)
def test_a_phrase_is_found_as_it_reads_whatever_the_quotes(instance, ask, query, marked):
    store(instance, [assistant("a", None, MARKED)])
    assert [match.pieces[1] for match in ask(Search(query)).matches] == ([marked] if marked else [])


def test_an_excerpt_of_prose_has_no_marks_and_one_of_a_tool_has_them_all(instance, ask):
    store(
        instance, [assistant("a", None, "# A **bold** `word`"), result("r", "a", "t", "# A **bold** `word`")]
    )
    for query in ("bold", '"bold word"'):
        assert ask(Search(query)).matches[1].excerpt == "A bold word"
    assert ask(Search("bold")).matches[0].excerpt == "# A **bold** `word`"


def test_a_session_is_found_by_its_present_name_alone(instance, ask):
    path = store(instance, chat(1))
    for key, name, gone in (("aiTitle", "Guessed", "chosen"), ("customTitle", "Chosen", "guessed")):
        with path.open("ab") as file:
            file.write(encode([{"type": "title", key: name}]))
        assert [(each.kind, each.item, each.excerpt) for each in ask(Search(name)).matches] == [
            ("title", "", name)
        ]
        assert ask(Search(gone)).matches == []


def test_both_ends_of_a_long_output_are_searched(instance, ask):
    store(instance, [result("r", None, "t", "collected\n" + "test passed\n" * 2000 + "1 failed in 3 s")])
    assert [len(ask(Search(text)).matches) for text in ("collected", '"1 failed"')] == [1, 1]


def test_more_of_the_end_is_searched_when_a_call_failed(instance, ask):
    log = "test passed\n" * 2000 + "AssertionError\n" + "  at frame\n" * 200
    failed = {"type": "tool_result", "tool_use_id": "failed", "content": log, "is_error": True}
    store(instance, [result("r", None, "fine", log), user("u", "r", [failed])])
    assert [match.item for match in ask(Search("AssertionError")).matches] == ["failed"]


def test_what_subagents_said_is_found_with_the_calls_that_lead_there(service, tab, run, ask):
    # A script spells an accent as an escape, so only the answers hold these words.
    inner = agent({"text": "Le **dernier** étage"})
    prompt = script(agent(inner, {"text": "Filler. " * 300 + "Un `résumé`"}))
    session = tab.turn(run, prompt)["run"]["session"]
    state = tab.wait(run, lambda state: any(item.get("code") == "task" for item in state["thread"]))
    outer = tools(state)[0]["id"]
    for phrase, depth in (("Filler. Un résumé", 1), ("Le dernier étage", 2)):
        query = Search(f'"{phrase}"')
        (match,) = until(
            lambda query=query: [each for each in ask(query).matches if each.kind == "text" and each.tracks]
        )
        assert (match.item, match.tracks[0], len(match.tracks), match.pieces[1]) == (
            outer,
            outer,
            depth,
            phrase,
        )
        thread = tab.call("replay", session=session, track=match.tracks[-1])["thread"]
        assert match.inner in [item["id"] for item in thread]


def test_a_report_is_found_whole_even_without_its_track(instance, ask):
    report = "Filler. " * 300 + "The **verdict**. " + "Filler. " * 300
    told = f"<tool-use-id>late</tool-use-id><summary>Done</summary><result>{report}</result>"
    rows = [
        result("r", None, "awaited", report, toolUseResult={"agentId": "a"}),
        user("n", "r", f"<task-notification>{told}</task-notification>"),
    ]
    store(instance, rows)
    found = [(match.item, match.kind) for match in ask(Search('"the verdict"')).matches]
    assert found == [("late", "report"), ("awaited", "report")]
