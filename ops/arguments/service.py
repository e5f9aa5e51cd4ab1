"""The commands that run the service, check it, and sign devices in."""

import argparse
import functools

from etabli.ops.arguments.declaring import Commands, add_json_flag, add_machine_flag


def _add_service_flags(parser: argparse.ArgumentParser) -> None:
    # A flag that is not given stays out of the options, so that config.toml can set it.
    flag = functools.partial(parser.add_argument, default=argparse.SUPPRESS)
    flag("--host", help="the address to listen on (default: 127.0.0.1)")
    flag("--port", type=int, help="0 picks a free one (default: 7411, and 7412 for the demo)")
    flag("--no-browser", action="store_true", help="do not open the page")
    flag("--max-sessions", type=int, metavar="N", help="awake runs at once (default: 6)")
    flag(
        "--idle-timeout",
        type=float,
        metavar="SECONDS",
        help="before an unused run falls asleep (default: 1800)",
    )
    flag("--request-timeout", type=float, metavar="SECONDS", help="before a request is denied (default: 900)")
    flag("--continue-after-limit", action="store_true", help="let runs go on once a usage limit has reset")
    flag("--cli-path", metavar="FILE", help="a Claude Code to run in place of the one that the SDK ships")
    flag("--public-url", metavar="URL", help="the address that other devices use, sub-path included")
    flag("--preview-port", type=int, metavar="PORT", help="the first of ten for previews (default: 7421)")
    flag("--preview-url", metavar="URL", help="where other devices reach previews, with {port} in it")
    flag("--tls-cert", metavar="FILE", help="a PEM certificate, to serve https")
    flag("--tls-key", metavar="FILE", help="its key, unless the same file holds it")
    flag("--notify-command", metavar="COMMAND", help="run with each notification as JSON on its stdin")
    flag("--notify-details", action="store_true", help="give it the folder and the request too")


def add_commands(command: Commands) -> None:
    _add_service_flags(command("serve", "serve:serve", "run the service (the default command)"))
    _add_service_flags(command("demo", "demo:demo", "run it on a scripted model, with no account"))
    connect = command("connect", "connect:connect", "serve a hub, which runs this through ssh")
    connect.add_argument("--stdio", action="store_true", required=True, help="on standard input and output")
    connect.add_argument("--start", action="store_true", help="start the service even if it was stopped")
    command("reload", "control:reload", "restart the service on the installed code, keeping its runs")
    doctor = command("doctor", "doctor:doctor", "check the set-up, and say how to mend each fault")
    doctor.add_argument("--cli-path", metavar="FILE", help="the Claude Code to check, as given to serve")
    service = command("service", "service:service", "run Établi under systemd or launchd")
    service.add_argument("action", choices=("install", "uninstall", "status"))
    add_machine_flag(doctor)

    command("url", "control:url", "print the sign-in address")
    pair = command("pair", "devices:pair", "show a QR code that signs one device in")
    devices = command("devices", "devices:list_devices", "list the paired devices")
    revoke = command("revoke", "devices:revoke", "sign a paired device out, at once")
    revoke.add_argument("device", metavar="DEVICE")
    add_json_flag(doctor, pair, devices)
