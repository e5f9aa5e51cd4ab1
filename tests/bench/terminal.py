"""A flood of output, from the real CLI's terminal to a socket."""

import hashlib
import time
from statistics import median

from tests.bench.figures import Figure, median_time
from tests.support.terminal import FLOOD, Reader, flood_file, open_shell


def flood(rig):
    service = rig.service
    tab = service.tab()
    run = open_shell(service, tab)
    sent, reader, rates = flood_file(service.project, 21_500_000), Reader(tab, run), []
    for pause in rig.size((10, 0, 0, 0, 0, 0), (0, 0)):
        began = time.monotonic()
        tab.call("write_terminal", run=run, text=FLOOD)
        time.sleep(pause)
        output = reader.read_until(b":END")
        rates.append(len(sent) / 1e6 / (time.monotonic() - began))
        received = output.rpartition(b"BEGIN:")[2].partition(b":END")[0]
        assert hashlib.sha256(received).digest() == hashlib.sha256(sent).digest()
        if b"shell> " not in output[-100:]:
            reader.read_until(b"shell> ")
    yield Figure("A flood of 21.5 MB", median(rates[1:]), "MB/s", "checksums equal, also after a pause")
    echoes = []
    for _ in range(50):
        began = time.monotonic()
        tab.post("write_terminal", run=run, text="x")
        reader.read_until(b"x")
        echoes.append(1000 * (time.monotonic() - began))
    yield median_time("Echo of a key afterwards", echoes)
