"""doctor: each check on a line, and under each fault its remedy."""

from argparse import Namespace

from etabli.ops.doctor.all_checks import as_builtins, examine
from etabli.ops.errors import CommandError
from etabli.ops.printing import inert, print_json
from etabli.protocol.replies.diagnostics import Finding


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{'FAULT' if finding.remedy else 'ok':5}  {finding.subject:{width}}  {inert(finding.fact)}")
        if finding.remedy:
            print(f"{'':5}  {'':{width}}  Remedy: {inert(finding.remedy)}")


async def doctor(options: Namespace) -> None:
    findings = await examine({"cli_path": options.cli_path} if options.cli_path else {})
    if options.json:
        print_json(as_builtins(findings))
    else:
        _print(findings)
    if faults := [finding.subject for finding in findings if finding.remedy]:
        raise CommandError(f"These need mending: {', '.join(dict.fromkeys(faults))}.")
