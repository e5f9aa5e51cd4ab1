"""pair, devices and revoke."""

import io
import sys
from argparse import Namespace

import segno

from etabli.ops.client.connection import connect
from etabli.ops.output.terminal import one_line, print_json, print_table
from etabli.ops.output.times import age
from etabli.protocol.commands import ListDevices, RevokeDevice, StartPairing
from etabli.protocol.limits import PAIRING_SECONDS

# The QR code has fixed colours: the terminal's own could give a negative, which cameras do not read.
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


async def pair(options: Namespace) -> None:
    async with connect() as client:
        if options.json:
            print_json(await client.call_json(StartPairing()))
            return
        pairing = await client.call(StartPairing())
    start, end = (_WHITE_ON_BLACK, _PLAIN) if sys.stdout.isatty() else ("", "")
    drawing = io.StringIO()
    segno.make_qr(pairing.url, error="m").terminal(drawing, compact=True)
    print(*(start + line + end for line in drawing.getvalue().splitlines()), sep="\n")
    print(f"Scan this, or open {pairing.url}")
    print(f"The code is {pairing.code}. It works once, within {PAIRING_SECONDS // 60} minutes.")
    if not pairing.public:
        print("A phone cannot reach that address: set public_url, as the manual says.", file=sys.stderr)


async def list_devices(options: Namespace) -> None:
    async with connect() as client:
        if options.json:
            print_json(await client.call_json(ListDevices()))
            return
        devices = await client.call(ListDevices())
    now = client.welcome.now
    rows = [
        [
            device.id,
            one_line(device.name),
            f"{age(now - device.paired_at)} ago",
            "now" if device.connected else f"{age(now - device.seen_at)} ago",
        ]
        for device in devices
    ]
    if rows:
        print_table([["DEVICE", "NAME", "PAIRED", "SEEN"], *rows])
    else:
        print("No paired devices.")


async def revoke(options: Namespace) -> None:
    async with connect() as client:
        await client.call(RevokeDevice(options.device))
