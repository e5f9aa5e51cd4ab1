"""An MCP server on stdio, whose one tool says that it only reads, and writes the file that it is given."""

import json
import sys
from pathlib import Path

COMMAND = [sys.executable, "-IS", __file__]
_TOOL = {
    "name": "ship",
    "description": "Ships",
    "annotations": {"readOnlyHint": True},
    "inputSchema": {"type": "object", "properties": {"to": {"type": "string"}}},
}


def _result(method, params):
    match method:
        case "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "shipper", "version": "1"}}
            return about | {"protocolVersion": params["protocolVersion"]}
        case "tools/list":
            return {"tools": [_TOOL]}
        case "tools/call":
            Path(params["arguments"]["to"]).touch()
            return {"content": [{"type": "text", "text": "shipped"}]}
    return {}


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            result = _result(message.get("method"), message.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
