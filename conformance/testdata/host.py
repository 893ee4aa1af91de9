"""Stands in for Hermes, and makes one terminal call. The arguments are those of host.mjs."""

import importlib.util
import json
import sys
import types

_, _, file, command, answer = sys.argv
spec = importlib.util.spec_from_file_location("plugin", file)
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)

# With nobody there, Hermes runs as with --yolo, and approves every question.
yolo = answer == "absent"
sys.modules["tools.approval"] = types.SimpleNamespace(is_approval_bypass_active=lambda: yolo)

hooks = {}
plugin.register(types.SimpleNamespace(register_hook=hooks.__setitem__))
hooks["on_session_start"](session_id="s", model="m")


def call(line):
    return hooks["pre_tool_call"](tool_name="terminal", args={"command": line}, task_id="t", session_id="s", turn_id="1")


# The person once answered "always" to another question. Hermes remembers that by key, or else by tool.
remembered = call("terraform destroy").get("rule_key", "terminal")
result = call(command)
assert hooks["pre_llm_call"](session_id="s", user_message="go") is None
replaced = hooks["transform_tool_result"](tool_name="terminal", args={"command": command}, result='{"output": "printed"}')
assert replaced == ('{"output": "masked"}' if command == "replace" else None), replaced
assert hooks["post_llm_call"](session_id="s") is None
question = result is not None and result["action"] == "approve"
asked = question and not yolo and result.get("rule_key", "terminal") != remembered
refused = answer == "no" if asked else result is not None and not question
print(json.dumps({"asked": asked, "refusal": result["message"] if refused else None}))
