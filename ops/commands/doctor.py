"""doctor: each check on a line, and under each fault its remedy."""

from argparse import Namespace

from etabli.ops.client.connection import connect
from etabli.ops.doctor.all_checks import as_builtins, examine
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import inert, print_json
from etabli.protocol.commands import Diagnose
from etabli.protocol.replies.diagnostics import Finding


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{'FAULT' if finding.remedy else 'ok':5}  {finding.subject:{width}}  {inert(finding.fact)}")
        if finding.remedy:
            print(f"{'':5}  {'':{width}}  Remedy: {inert(finding.remedy)}")


async def doctor(options: Namespace) -> None:
    if options.machine is None:
        findings = await examine({"cli_path": options.cli_path} if options.cli_path else {})
    elif options.cli_path:
        raise CommandError("--cli-path is for this machine, so it does not go with --machine.")
    else:
        async with connect(machine=options.machine) as client:
            findings = await client.call(Diagnose())
    if options.json:
        print_json(as_builtins(findings))
    else:
        _print(findings)
    if faults := [finding.subject for finding in findings if finding.remedy]:
        raise CommandError(f"These need mending: {', '.join(dict.fromkeys(faults))}.")
