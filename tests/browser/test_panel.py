import json
import re
import signal
import sys
import time

from playwright.sync_api import expect

from tests.support.page import button, panel_tab, saved, say, thread
from tests.support.scripts import ALLOW_BASH, bash, gate, hook, script, tool
from tests.support.tab import texts

SERVER = f"{sys.executable} -u -m http.server 0 --bind 127.0.0.1"


def create(subject):
    return tool("TaskCreate", subject=subject, description=subject, activeForm=f"Busy: {subject}")


def test_tasks_follow_the_stream_and_the_card_folds_to_its_figures(service, page):
    service.settings(ALLOW_BASH)
    expect(page.get_by_role("tab")).to_have_text(["Context", "Resources", "Rules"])
    begin, finish = (tool("TaskUpdate", taskId="1", status=status) for status in ("in_progress", "completed"))
    say(
        page,
        script(
            create("Saw"),
            create("Glue"),
            begin,
            bash(gate("one")),
            finish,
            bash("sleep 600", run_in_background=True),
        ),
    )
    tasks = page.get_by_role("tabpanel", name="Tasks").get_by_role("listitem")
    expect(tasks).to_contain_text(["Busy: Saw", "Glue"])
    expect(panel_tab(page, "Background")).to_have_count(0)
    button(page, "Fold").first.click()
    expect(tasks).to_have_count(0)
    (service.project / "one").touch()
    expect(page.get_by_role("tab")).to_contain_text(["Tasks 1/2", "Background 1"])
    panel_tab(page, "Tasks").press("ArrowRight")
    expect(page.get_by_role("tabpanel", name="Background")).to_contain_text("sleep 600")


def test_below_1280_pixels_the_column_is_a_drawer(service, page):
    say(page, script(create("Saw")))
    expect(page.get_by_role("region", name="Details")).to_contain_text("Saw")
    page.set_viewport_size({"width": 1279, "height": 800})
    expect(page.get_by_role("tab")).to_have_count(0)
    button(page, "Details").click()
    expect(page.get_by_role("dialog", name="Details")).to_contain_text("Saw")
    page.keyboard.press("Escape")
    expect(button(page, "Details")).to_be_focused()


def test_background_commands_show_their_ports_silence_deadline_and_how_they_ended(service, page, run):
    service.settings(ALLOW_BASH)
    commands = (f"{gate('one')}; exit 3", SERVER, "sleep 777")
    say(page, script(*(bash(command, run_in_background=True) for command in commands)))
    running, finished = page.locator("[role=tabpanel] > .commands li"), page.locator(".fold .commands li")
    expect(running).to_contain_text(["exit 3", re.compile(r"23\sh left"), "sleep 777"])
    port = running.nth(1).get_by_role("link", name="Preview port").inner_text().strip()
    running.nth(1).get_by_role("button").first.click()
    expect(page.get_by_role("dialog").locator(".output")).to_contain_text(f"127.0.0.1:{port}")
    page.keyboard.press("Escape")
    page.clock.set_fixed_time(time.time() + 20)
    expect(running.last).to_contain_text("silent for 0:")
    (service.project / "one").touch()
    expect(running).to_have_count(2)
    button(running.first, "End this command").click()
    expect(running).to_have_count(1)
    next(each for each in service.processes(run) if each.command == ["sleep", "777"]).terminate()
    page.get_by_text("2 finished, 1 stopped").click()
    expect(finished.locator(".status")).to_have_text(["exit 143", "stopped", "exit 3"])


def test_output_is_followed_in_colour_and_opens_again_where_the_reader_was(service, page):
    service.settings(ALLOW_BASH)
    command = (
        rf"printf '\033[32mgreen\033[0m\n'; {gate('one')}; seq 200000; {gate('two')}; echo last; sleep 600"
    )
    say(page, script(bash(command, run_in_background=True)))
    row, output = page.locator(".commands button").first, page.get_by_role("dialog").locator(".output")
    row.click()
    expect(output.locator(".ansi-green")).to_have_text("green")
    (service.project / "one").touch()
    expect(output).to_contain_text(re.compile(r"\n200000\n$"))
    page.get_by_role("slider").fill("50")
    expect(output).to_contain_text(re.compile(r"\n110000\n"))
    page.keyboard.press("Escape")
    (service.project / "two").touch()
    row.click()
    expect(output).to_contain_text(re.compile(r"\n110000\n"))
    button(page, "End").click()
    expect(output).to_contain_text(re.compile(r"\nlast\n$"))
    assert saved(page, button(page, "Save as a file")).split()[1:] == [*map(str, range(1, 200_001)), "last"]


def test_the_context_follows_a_turn_as_it_runs_and_the_cost_comes_at_its_end(service, page, tab, run):
    service.settings(ALLOW_BASH)
    context = page.get_by_role("tabpanel", name="Context")
    say(page, script(bash(gate("one")), bash("seq 5000"), bash(gate("two"))))
    expect(context).to_contain_text(re.compile("of 400K tokens.*System prompt"))
    figure = context.locator("p").inner_text()
    (service.project / "one").touch()
    expect(context.locator("p")).not_to_have_text(figure)
    assert texts(tab.state(run)) == []
    (service.project / "two").touch()
    expect(thread(page)).to_contain_text("RESULT")
    expect(context).to_contain_text(re.compile(r"Cost so far\$\d"))


def test_resources_are_fetched_only_when_their_tab_opens(service, visit, run):
    service.settings({"hooks": hook("Stop", "true")})
    servers = {"mcpServers": {"db": {"command": "false", "env": {"KEY": "hush"}}}}
    (service.claude / ".claude.json").write_text(json.dumps(servers))
    for name in (
        "CLAUDE.md",
        ".claude/skills/hone/SKILL.md",
        ".claude/commands/git/ship.md",
        ".claude/agents/critic.md",
    ):
        (service.project / name).parent.mkdir(parents=True, exist_ok=True)
        (service.project / name).write_bytes("\ufeff---\r\ndescription: Décrit\r\n---\r\nText".encode())
    page, sent = visit(f"/?run={run}"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    say(page, "hello")
    expect(thread(page)).to_contain_text("echo: hello")
    assert '"send"' in str(sent)
    assert "list_resources" not in str(sent)
    panel_tab(page, "Resources").click()
    folds = page.get_by_role("tabpanel").locator("summary")
    expect(folds).to_have_text(
        [f"{kind} 1" for kind in ("Memory files", "Skills", "Commands", "Agents", "Hooks", "MCP servers")]
    )
    for fold in folds.all():
        fold.click()
    expect(page.locator(".resources li")).to_have_text(
        [
            "CLAUDE.mdprojectDécrit",
            "honeprojectDécrit",
            "/git:shipprojectDécrit",
            "criticprojectDécrit",
            "Stopusertrue",
            "dbfaileduserfalse Reconnect Switch off",
        ]
    )


def test_three_tabs_stay_inside_their_card_and_open_while_the_service_is_away(service, tab, visit):
    service.settings(ALLOW_BASH)
    run = tab.open(service.project)
    timer = tool("CronCreate", cron="0 9 1 6 *", prompt="Wake")
    tab.turn(run, script(create("Saw"), timer, bash("sleep 600", run_in_background=True)))
    page = visit(f"/?run={run}")
    expect(panel_tab(page, "Timers")).to_be_visible()
    header = page.locator(".tab-card > header").first
    assert header.evaluate("header => header.scrollWidth - header.clientWidth") == 0
    service.signal(signal.SIGKILL)
    panel_tab(page, "Resources").click()
    expect(page.get_by_role("tabpanel").last).to_contain_text("while the service is away")
    panel_tab(page, "Background").click()
    page.locator(".commands button").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
