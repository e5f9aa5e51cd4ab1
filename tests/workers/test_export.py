import base64
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from etabli.workers.helpers.history.export import export
from etabli.workers.text.markup import contained
from tests.support.scripts import agent, bash, script
from tests.support.transcripts import assistant, call, encode, result, user
from tests.support.waiting import until


def exported(rows):
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(encode(rows))
        file.flush()
        return "".join(export(Path(file.name)))


def test_an_export_holds_all_that_replay_shows(service, tab, run):
    tab.send(run, script(bash("seq 30000; touch made"), bash("rm made"), {"text": "Cut:\n```py\nx = ("}))
    tab.answer(run)
    tab.wait(run, lambda state: [each for each in state["requests"] if "rm made" in str(each)])
    tab.answer(run, "deny", message="Keep *it*")
    inner = agent({"text": "The deepest word"})
    session = tab.turn(run, script(agent(inner, {"text": "The middle word"})))["run"]["session"]
    tab.call("rename", session=session, title="The name")
    document = until(
        lambda: "> The middle word" in (text := tab.read_all("export", session=session)) and text
    )
    assert document.startswith("# The name\n")
    assert "\n".join(map(str, range(1, 30001))) in document
    assert (
        document.index("**Allowed** · Bash")
        < document.index("**Bash** (denied)")
        < document.index("**Denied**")
    )
    assert "> Keep \\*it\\*" in document
    assert "> > The deepest word" in document
    assert MarkdownIt().render(document).count("<h2>You</h2>") == 2
    assert "**Denied**" in service.run("replay", session, "--markdown")


def test_images_are_embedded_where_they_were_sent_or_read():
    def image(content, media_type="image/png"):
        source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(content).decode()}
        return {"type": "image", "source": source}

    rows = [
        user("u", None, [image(b"one"), image(b"odd", "text/html) <b>"), image(b"two")]),
        assistant("c", "u", call("t")),
        result("r", "c", "t", [image(b"read")]),
    ]
    tokens = [child for token in MarkdownIt().parse(exported(rows)) for child in token.children or ()]
    sources = [token.attrs["src"] for token in tokens if token.type == "image"]
    assert [base64.b64decode(source.partition(",")[2]) for source in sources] == [b"one", b"two", b"read"]


marks = ["```", "````py", "~~~", "\n", "\n\n", "\r", "- ", "1. ", "> ", "  ", "\t", "`", "\\", "a", "|"]
marks += ["<!--", "<pre>", "<script>", "<details>", "<?", "<![CDATA[", "![x](http://example.org/x)"]


@given(st.lists(st.sampled_from(marks)).map("".join))
@example("Here:\n\n```py\ncut(")
@example("1. Step\n\n   ````md\n   ```\n")
@example("<!-- never closed")
@example("`a\n<!-- in code`")
def test_no_answer_or_reasoning_swallows_what_follows_or_holds_live_html(text):
    thought = {"type": "thinking", "thinking": text}
    rows = [assistant("t", None, thought), assistant("a", "t", text), user("u", "a", "Next")]
    html = MarkdownIt().render(exported(rows))
    assert html.endswith("<h2>You</h2>\n<blockquote>\n<p>Next</p>\n</blockquote>\n")
    assert not any(tag in html for tag in ("<!", "<script", "<details", "<?", "<img"))


@pytest.mark.parametrize(
    "text", ["```html\n<b>\n```", "- a\n\n  ```\n  ![x](y)\n  ```", "`<b>`, 1 < 2 and <https://example.org>"]
)
def test_an_answer_that_is_whole_is_left_as_it_is(text):
    assert contained(text) == text


def test_a_written_file_is_exported_as_its_text():
    write = call("t", "Write", file_path="/shop/a.py", content='print("é")\nexit()\n')
    document = exported([user("u", None, "Go"), assistant("c", "u", write), result("r", "c", "t", "Done")])
    assert '```\n/shop/a.py\n```\n\n```\nprint("é")\nexit()\n```' in document
    assert "```json" not in document


def test_no_text_breaks_out_of_its_place_in_an_export():
    rows = [user("u", None, "<b>\n# not a title"), assistant("c", "u", call("t", "Bash", command="cat a"))]
    document = exported([*rows, result("r", "c", "t", "```\n\x1b[31mred")])
    assert "> \\<b\\>  \n> \\# not a title" in document
    assert "````\n```\nred\n````" in document
