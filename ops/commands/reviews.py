"""review and findings."""

import sys
import uuid
from argparse import Namespace

from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.message import text_or_stdin
from etabli.ops.client.turn_follower import TurnFollower
from etabli.ops.client.waiting import tell_if_waiting
from etabli.ops.output.alerts import tell_caveats
from etabli.ops.output.terminal import print_json, visible
from etabli.protocol import commands


async def review(options: Namespace) -> None:
    (agent, model), prompt = options.reviewer, uuid.uuid4()
    text = text_or_stdin(options.message) if options.message else commands.REVIEW_TEXT
    command = commands.StartReview(
        options.run, agent, model, options.effort, text, prompt=prompt, trust=options.trust
    )
    follower: TurnFollower | None = None

    async def deliver(client: Client) -> None:
        nonlocal follower
        if follower is None:
            run = await client.call(command)
            follower = TurnFollower(run.run, str(prompt))
            tell_caveats(run)
            await tell_if_waiting(client, run)
            print(run.run, file=sys.stderr if options.wait else sys.stdout)
        if options.wait:
            await follower.watch(client)
            await follower.follow(client)

    await rejoining(deliver, run=options.run)


async def findings(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        if options.send:
            sending = commands.SendFindings(options.run, options.message or commands.FINDINGS_TEXT)
            print((await client.call(sending)).run)
            return
        found = await client.call(commands.ReadFindings(options.run))
    print_json(found) if options.json else print(visible(found.text))
