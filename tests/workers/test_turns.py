import re

from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, ENDLESS, agent, bash, gate, hook, script, tool
from tests.support.tab import comparable, texts, tools
from tests.support.waiting import until


def test_a_late_tab_gets_the_half_written_answer_and_misses_no_token(service, tab, run):
    prompt = tab.send(run, script(ENDLESS))
    tab.wait(run, lambda state: "<20:" in "".join(texts(state)))
    late = service.tab()
    answer = late.state(late.watch(run))["thread"][-1]
    assert answer["streaming"]
    assert answer["text"].startswith("<0:")
    late.wait(run, lambda state: "<60:" in texts(state)[0])
    tab.call("interrupt", run=run)
    final = late.finish(run, prompt)
    numbers = [int(number) for number in re.findall(r"<(\d+):", texts(final)[0])]
    assert numbers == list(range(len(numbers)))
    assert (final["last_turn"]["result"], final["thread"][-1]["code"]) == ("interrupted", "interrupted")
    tab.wait(run, lambda state: state["thread"] == late.state(run)["thread"])


def test_an_interrupt_sent_while_the_cli_starts_is_not_lost(tab, run):
    prompt = tab.send(run, script(ENDLESS))
    tab.call("interrupt", run=run)
    assert tab.finish(run, prompt)["last_turn"]["result"] == "interrupted"


def test_a_prompt_that_the_cli_ignores_as_a_repeat_does_not_block_the_queue(service, tab, run):
    prompt = tab.send(run, "once")
    tab.finish(run, prompt)
    session = tab.turn(run, script({"text": "x" * 600_000}))["run"]["session"]
    tab.call("stop", run=run)
    resumed = tab.open(service.project, resume=session)
    assert prompt not in [item["id"] for item in tab.state(resumed)["thread"]]
    tab.send(resumed, "once", prompt=prompt)
    assert texts(tab.turn(resumed, "next"), "prompt")[1:] == ["next"]


def test_the_thread_is_the_same_live_in_a_new_tab_and_from_the_transcript(service, tab, run):
    (service.project / "a").write_text("é\n")
    reads = {"tools": [tool("Read", file_path=str(service.project / name)) for name in ("a", "missing")]}
    tab.turn(run, script({"think": "Hm", "text": "Reading", **reads}))
    tab.turn(run, "/model sonnet")
    prompt = tab.send(run, script(ENDLESS))
    tab.wait(run, lambda state: state["thread"][-1].get("streaming"))
    tab.call("interrupt", run=run)
    live = tab.finish(run, prompt)
    assert [call["failed"] for call in tools(live)] == [False, True]
    late = service.tab()
    until(lambda: tab.state(run) == late.call("show", run=run))
    tab.call("stop", run=run)
    assert tab.call("replay", session=live["run"]["session"])["thread"] == live["thread"]


def test_clear_moves_the_run_to_a_new_session(tab, run):
    before = tab.turn(run, "hello")
    after = tab.turn(run, "/clear")
    assert after["run"]["session"] != before["run"]["session"]
    assert texts(after, "prompt", "text", "command") == ["/clear"]


def test_a_result_of_megabytes_does_not_kill_the_run_and_can_be_read_whole(service, tab):
    big = service.project / "big.txt"
    big.write_text("needle\n" + "a line of filler text\n" * 80_000)
    run = tab.open(service.project, mode="acceptEdits")
    edit = tool("Edit", file_path=str(big), old_string="needle", new_string="x" * 300_000)
    state = tab.turn(run, script(tool("Read", file_path=str(big), limit=1), edit))
    call = tools(state)[-1]
    assert (call["failed"], call["input_clipped"]) == (False, True)
    tab.call("stop", run=run)
    read = {"session": state["run"]["session"], "item": call["id"], "part": "input"}
    assert "x" * 300_000 in tab.read_all("read_tool", **read)


def test_images_reach_the_model_before_the_text(service, tab, run):
    images = [tab.upload(png(8, 8)), tab.upload(png(600, 400, noise=True))]
    state = tab.turn(run, "look", images=images)
    assert texts(state) == ["echo: look [2 images]"]
    # The CLI encodes a heavy image anew, and the thread comes to show what it stored.
    stored = tab.wait(run, lambda state: state["thread"][0]["images"][1]["media_type"] != "image/png")
    assert [image["media_type"] for image in stored["thread"][0]["images"]] == ["image/png", "image/jpeg"]
    blocks = service.last_asked()["messages"][0]["content"]
    sent = [block.get("text", "image").strip() for block in blocks]
    assert [each for each in sent if each in ("image", "look")] == ["image", "image", "look"]


def test_half_an_emoji_from_the_model_is_replaced(tab, run):
    assert texts(tab.turn(run, script({"text": "cut \ud83c"}))) == ["cut \ufffd"]


def test_an_api_error_is_told_and_the_run_goes_on(instance):
    instance.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    tab = instance.start().tab()
    run = tab.open(instance.project)
    state = tab.turn(run, script({"status": 400}))
    assert (state["thread"][-1]["code"], state["last_turn"]["result"]) == ("api_error", "error")
    assert "400" in state["thread"][-1]["text"]
    assert texts(tab.turn(run, "again"))[-1].endswith("again")


def test_a_retry_after_an_api_error_shows_as_the_turns_phase(tab, run):
    tab.send(run, script({"status": 529}))
    assert (
        "529"
        in tab.wait(run, lambda state: (state["turn"] or {}).get("phase") == "retrying")["turn"]["detail"]
    )


def test_a_run_works_for_as_long_as_its_subagent_does(service, tab, run):
    service.settings(ALLOW_BASH)
    state = tab.turn(run, script(agent(bash(gate("go")))))
    assert (state["turn"], state["run"]["state"]) == (None, "working")
    (service.project / "go").touch()
    tab.wait(run, lambda state: state["last_turn"]["prompt"] is None and state["run"]["state"] == "ready")


def test_background_commands_are_tracked_to_their_end(service, tab, run):
    service.settings(ALLOW_BASH)
    chatty = "until [ -e gate ]; do echo tick; sleep 0.1; done; exit 3"
    tab.turn(
        run,
        script(bash(chatty, run_in_background=True), bash("sleep 600", run_in_background=True, timeout=9e6)),
    )
    until(lambda: tab.call("show", run=run)["background"][1]["silent_for"] > 2.5)
    state = tab.wait(
        run, lambda state: state["background"][0]["wrote_at"] > state["background"][0]["started_at"]
    )
    assert [round(each["deadline"] - each["started_at"]) for each in state["background"]] == [24 * 3600, 9000]
    (service.project / "gate").touch()
    state = tab.wait(run, lambda state: state["background"][0]["status"] == "exited")
    assert [(each["command"], each["exit_code"]) for each in state["background"]] == [
        (chatty, 3),
        ("sleep 600", None),
    ]
    tab.call("stop", run=run)
    assert [each["status"] for each in tab.state(run)["background"]] == ["exited", "stopped"]
    assert comparable(tab.state(run)) == tab.call("show", run=run)


def test_the_cli_gives_a_background_command_a_day(service, tab, run):
    tab.turn(run, "hello")
    (schema,) = (each["input_schema"] for each in service.requests[-1]["tools"] if each["name"] == "Bash")
    assert "default 86400000 ms" in schema["properties"]["run_in_background"]["description"]


def test_a_subagents_background_command_is_heard_and_read(service, tab, run):
    service.settings(ALLOW_BASH)
    tab.send(run, script(agent(bash("echo theirs; sleep 600", run_in_background=True))))
    (command,) = tab.wait(run, lambda state: any(each["output_bytes"] for each in state["background"]))[
        "background"
    ]
    assert tab.read_all("read_output", run=run, command=command["id"]) == "theirs\n"


def test_a_prompt_that_a_hook_blocks_fails_and_says_why(service, tab, run):
    service.settings({"hooks": hook("UserPromptSubmit", "echo Not today >&2; exit 2")})
    assert "Not today" in service.refused("send", run, "hello", "--wait")
    live = tab.wait(run, lambda state: state["last_turn"])
    assert [item["code"] for item in live["thread"]] == ["blocked"]
    tab.call("stop", run=run)
    assert tab.call("replay", session=live["run"]["session"])["thread"] == live["thread"]


def test_a_call_that_the_settings_deny_raises_no_alert(service, tab, run):
    service.settings({"permissions": {"deny": ["Bash(touch *)"]}})
    state = tab.turn(run, script(bash("touch a")))
    assert (tools(state)[0]["failed"], state["alert"]) == (True, None)


def test_commands_that_the_cli_stores_in_other_forms_show_once_with_all_that_they_carried(service, tab, run):
    (service.folder("project/.claude/commands") / "zeal.md").write_text("Be zealous")
    tab.turn(run, "/zeal", images=[tab.upload(png(9, 9))])
    for text in ("/help", "/rename Bench", "<task-notification>What is this tag?</task-notification>"):
        session = tab.turn(run, text)["run"]["session"]
    state = tab.wait(run, lambda state: state["thread"] == tab.call("replay", session=session)["thread"])
    assert texts(state, "command") == ["/zeal", "/help", "/rename Bench"]
    assert "What is this tag?" in texts(state, "prompt")[0]
    assert len(state["thread"][1]["images"]) == 1
    tab.wait(run, lambda state: state["run"]["title"] == "Bench")
