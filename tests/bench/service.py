"""Starting, resting and coming back."""

import contextlib
import http.client
import signal
import subprocess
import time

from tests.bench.rig import shown_at, spread
from tests.support.page import button
from tests.support.scripts import script, write

_REPEATS = 7
_RESTING_SECONDS = 40

_ANSWER_ONCE_BACK = """async () => {
    await whenShown(".strip", "Offline");
    while (document.querySelector(".strip")) await new Promise(resolve => setTimeout(resolve, 5));
    document.querySelector(".request .primary").click();
    while (document.querySelector(".request")) await new Promise(resolve => setTimeout(resolve, 5));
    return Date.now();
}"""


def _restart(service):
    """On the same port, without waiting for it. Gives the time in milliseconds."""
    began = 1000 * time.time()
    service.signal(signal.SIGKILL)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    service.process = service.spawn("serve", "--no-browser", "--port", service.port, **quiet)
    return began


def _first_answer(service):
    while True:
        with (
            contextlib.suppress(ConnectionError),
            contextlib.closing(http.client.HTTPConnection("127.0.0.1", service.port)) as connection,
        ):
            connection.request("GET", "/")
            assert connection.getresponse().read()
            return 1000 * time.time()
        time.sleep(0.005)


def start(rig):
    service, served, drawn, back = rig.service, [], [], []
    for _ in range(_REPEATS):
        with rig.page(None) as page:
            began = _restart(service)
            served.append(_first_answer(service) - began)
            rig.visit(page, "/")
            drawn.append(shown_at(page, "label", "Folder") + page.evaluate("performance.timeOrigin") - began)
    yield "Start to the first page served", spread(served)
    yield "Start to that page drawn, with the service's data", spread(drawn)
    run = service.tab().open(service.project)
    with rig.page(f"/?run={run}") as page:
        for n in range(_REPEATS):
            tab, file = service.tab(), service.project / str(n)
            prompt = tab.send(tab.watch(run), script(write(file)))
            button(page, "Allow").click(trial=True)
            page.evaluate(f"() => void (window.answered = ({_ANSWER_ONCE_BACK})())")
            began = _restart(service)
            back.append(page.evaluate("answered") - began)
            tab = service.tab()
            tab.finish(tab.watch(run), prompt)
            assert file.exists()
    yield "Supervisor killed and started, to a card answered in an open tab", spread(back)


def at_rest(rig):
    service = rig.service
    yield "PSS of our processes, idle with no tab", f"{rig.memory():.0f} MiB"
    tab = service.tab()
    for _ in range(6):
        run = tab.open(service.project)
        tab.turn(run, "hello")
    with rig.page(f"/?run={run}") as page:
        shown_at(page, ".answer", "hello")
        time.sleep(5)
        yield "PSS of our processes, with six runs", f"{rig.memory():.0f} MiB"
        before = rig.processor_time()
        time.sleep(_RESTING_SECONDS)
        share = (rig.processor_time() - before) / _RESTING_SECONDS
    yield "Processor time with six idle runs", f"{share:.2%} of a core"


def page_weight(rig):
    tab = rig.service.tab()
    run = tab.open(rig.service.project)
    for name, text, last in (
        ("a session page", "The total is the **sum** of its lines:\n\n- one\n- `two`", ".answer li"),
        ("one that also highlights code", "```python\nreturn total\n```", ".hljs-keyword"),
    ):
        tab.turn(run, script({"text": text}))
        with rig.page(None) as page:
            sizes, devtools = [], page.context.new_cdp_session(page)
            devtools.on(
                "Network.loadingFinished", lambda event, sizes=sizes: sizes.append(event["encodedDataLength"])
            )
            devtools.on(
                "Network.webSocketFrameReceived",
                lambda event, sizes=sizes: sizes.append(len(event["response"]["payloadData"])),
            )
            devtools.send("Network.enable")
            rig.visit(page, f"/?run={run}")
            shown_at(page, last, "")
            page.wait_for_timeout(500)
        yield f"Bytes transferred for {name}", f"{sum(sizes) / 1000:.0f} kB"
