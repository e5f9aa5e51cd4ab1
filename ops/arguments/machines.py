"""The actions of `etabli machine`."""

import argparse

from etabli.ops.arguments.declaring import Commands, add_json_flag


def add_commands(command: Commands) -> None:
    actions = Commands(command("machine", "", "use other machines, over ssh"), "ACTION")

    def action(name: str, handler: str, summary: str, *, of_one: bool = True) -> argparse.ArgumentParser:
        subparser = actions(name, f"machines:{handler}", summary)
        if of_one:
            subparser.add_argument("name", metavar="NAME")
        return subparser

    add = action("add", "add", "add one, and return once it is connected")
    add.add_argument("destination", metavar="DESTINATION", help="as `ssh` takes it, such as me@desk")
    add.add_argument("--ssh-config", metavar="FILE", help="in place of ~/.ssh/config")
    add.add_argument("--program", metavar="PATH", help="the `etabli` over there (default: look for it)")
    add.add_argument("--install", action="store_true", help="install this version there if it has none")
    listing = action("ls", "list_machines", "list them, and say what is wrong with any", of_one=False)
    action("rm", "remove", "forget it; its runs go on")
    action("reconnect", "reconnect", "try it again at once")
    action("upgrade", "upgrade", "install this version there, keeping its runs")
    held = action("held", "held", "list the messages and answers that were not delivered", of_one=False)
    held.add_argument("--dismiss", metavar="ID", help="forget this one")
    add_json_flag(listing, held)
