"""Stands in for Hermes, and makes one terminal call. The arguments are those of host.mjs."""

import importlib.util
import json
import sys
import types

_, _, file, command, answer = sys.argv
spec = importlib.util.spec_from_file_location("plugin", file)
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)

hooks = {}
plugin.register(types.SimpleNamespace(register_hook=hooks.__setitem__))
hooks["on_session_start"](session_id="s", model="m")
result = hooks["pre_tool_call"](tool_name="terminal", args={"command": command}, task_id="t", session_id="s", turn_id="1")
asks = result is not None and result["action"] == "approve"
refused = result is not None and not (asks and answer == "yes")
print(json.dumps({"asked": asks and answer != "absent", "refusal": result["message"] if refused else None}))
