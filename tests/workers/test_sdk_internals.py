import inspect
import os
import subprocess
import sys

import anyio
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient
from claude_agent_sdk._internal.query import Query
from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport


def test_the_private_parts_of_the_sdk_that_we_use_are_where_they_were():
    assert vars(SubprocessCLITransport("", ClaudeAgentOptions()))["_process"] is None
    assert vars(SubprocessCLITransport("", ClaudeAgentOptions()))["_stdout_stream"] is None
    assert vars(ClaudeSDKClient())["_query"] is None
    assert inspect.isasyncgenfunction(Query.receive_messages)
    assert list(inspect.signature(Query._send_control_request).parameters)[:2] == ["self", "request"]


async def test_the_output_of_a_process_has_its_descriptor_where_we_take_it():
    async with await anyio.open_process(["true"]) as process:
        assert not os.get_blocking(process.stdout._stream.fileno())


def test_the_sdk_loads_without_its_mcp_packages_and_leaves_them_importable():
    probe = (
        "import sys; from etabli.workers.drivers.claude.light_import import import_sdk; import_sdk();"
        "print('claude_agent_sdk' in sys.modules, 'pydantic' in sys.modules);"
        "import jsonschema; print(jsonschema.Draft7Validator({'type': 'null'}).is_valid(1))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).split() == [
        "True",
        "False",
        "False",
    ]
