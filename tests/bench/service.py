"""Starting, resting and coming back."""

import contextlib
import http.client
import signal
import subprocess
import time

from tests.bench.figures import Figure, median_time
from tests.bench.rig import shown_at
from tests.support.page import button
from tests.support.scripts import script, write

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
    trials = range(rig.size(7, 2))
    for _ in trials:
        with rig.page(None) as page:
            began = _restart(service)
            served.append(_first_answer(service) - began)
            rig.visit(page, "/")
            drawn.append(
                shown_at(page, "[aria-label=Folder], form label", "")
                + page.evaluate("performance.timeOrigin")
                - began
            )
    yield median_time("Start to the first page served", served)
    yield median_time("Start to that page drawn, with the service's data", drawn)
    run = service.tab().open(service.project)
    with rig.page(f"/?run={run}") as page:
        for n in trials:
            tab, file = service.tab(), service.project / str(n)
            prompt = tab.send(tab.watch(run), script(write(file)))
            button(page, "Allow").click(trial=True)
            page.evaluate(f"() => void (window.answered = ({_ANSWER_ONCE_BACK})())")
            began = _restart(service)
            back.append(page.evaluate("answered") - began)
            tab = service.tab()
            tab.finish(tab.watch(run), prompt)
            assert file.exists()
    yield median_time("Supervisor killed and started, to a card answered in an open tab", back)


def at_rest(rig):
    service = rig.service
    yield Figure("PSS of our processes, idle with no tab", rig.memory(), "MiB")
    tab = service.tab()
    for _ in range(6):
        run = tab.open(service.project)
        tab.turn(run, "hello")
    with rig.page(f"/?run={run}") as page:
        shown_at(page, ".answer", "hello")
        time.sleep(rig.size(5, 2))
        yield Figure("PSS of our processes, with six runs", rig.memory(), "MiB")
        before, seconds = rig.processor_time(), rig.size(40, 6)
        time.sleep(seconds)
        share = (rig.processor_time() - before) / seconds
    yield Figure("Processor time with six idle runs", 100 * share, "% of a core")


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
        yield Figure(f"Bytes transferred for {name}", sum(sizes) / 1000, "kB")
