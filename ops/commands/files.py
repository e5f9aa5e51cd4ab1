"""files."""

import base64
import sys
from argparse import Namespace

from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import inert, one_line, print_json
from etabli.protocol.commands import ListDirectory, ReadFile
from etabli.protocol.limits import PAGE_ENTRIES
from etabli.protocol.replies.files import FileView


async def files(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        view = await client.call(ReadFile(options.run, options.path))
        assert view
        if view.kind == "folder":
            await _print_folder(client, options)
        elif options.json:
            print_json(view)
        elif view.page:
            await _print_text(client, options.run, view)
        elif view.image and not sys.stdout.isatty():
            sys.stdout.buffer.write(base64.b64decode(view.image.base64))
        else:
            raise CommandError(f"{options.path} is not text.")


async def _print_folder(client: Client, options: Namespace) -> None:
    directory = await client.call(ListDirectory(options.run, options.path, PAGE_ENTRIES))
    if options.json:
        print_json(directory)
        return
    for name in directory.names:
        print(one_line(name))
    if directory.more:
        print(f"Only the first {PAGE_ENTRIES:,} are listed.", file=sys.stderr)


async def _print_text(client: Client, run: str, first: FileView) -> None:
    """Stops at the size that the file had when it was first read, since a log can grow for ever."""
    page, printed = first.page, 0
    size = page.size if page else 0
    while page and page.start >= printed:
        print(inert(page.text) if sys.stdout.isatty() else page.text, end="")
        if (printed := page.end) >= size:
            return
        view = await client.call(ReadFile(run, first.path, offset=printed))
        page = view.page if view else None
    raise CommandError(f"{first.path} changed while it was being read.")
