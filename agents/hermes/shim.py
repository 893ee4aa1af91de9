"""Passes every Hermes tool call, its result and each prompt to safety-net."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import json
import logging
import os
import subprocess
from collections.abc import Callable
from typing import Protocol

HOOK = "HOOK_PROGRAM"
FULL = "FULL_PROGRAM"
TIMEOUT_SECONDS = 20  # Hermes gives up at 30


class Context(Protocol):
    def register_hook(self, name: str, callback: Callable[..., object]) -> None: ...


def register(ctx: Context) -> None:
    ctx.register_hook("pre_tool_call", check)
    ctx.register_hook("on_session_start", greet)
    ctx.register_hook("pre_llm_call", report_prompt)
    ctx.register_hook("transform_tool_result", report_result)
    ctx.register_hook("post_llm_call", report_turn_end)


def check(
    tool_name: str = "",
    args: object = None,
    task_id: str = "",
    session_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> dict[str, str] | None:
    # Older versions run the call if this raises.
    try:
        call = describe_call(tool_name, args, task_id, session_id, tool_call_id)
        output = exchange([HOOK, "--hermes-agent"], {**call, "hook_event_name": "pre_tool_call"})
        if not output:
            return None
        reply = json.loads(output)
        message: str = reply["message"]
        if reply["action"] != "approve":
            return {"action": "block", "message": message}
        # Without a key of its own, one "always" would approve every later question about the tool.
        return {"action": "approve", "message": message, "rule_key": "safety-net:" + hashlib.sha256(message.encode()).hexdigest()}
    except Exception as error:  # noqa: BLE001
        return {
            "action": "block",
            "message": f"BLOCKED: safety-net could not check this call ({error}). "
            "Ask the user to run: safety-net install --hermes-agent",
        }


def greet(session_id: str = "", **_: object) -> None:
    # The first tool call reports what is wrong.
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        exchange([FULL, "hook", "--hermes-agent"], {"hook_event_name": "on_session_start", "session_id": session_id})


def report_prompt(session_id: str = "", user_message: object = "", **_: object) -> dict[str, object] | None:
    extra = {"user_message": user_message}
    reply = report("prompt", {"hook_event_name": "pre_llm_call", "session_id": session_id, "extra": extra})
    return {"context": reply["context"]} if "context" in reply else None


def report_result(
    tool_name: str = "",
    args: object = None,
    result: object = None,
    task_id: str = "",
    session_id: str = "",
    tool_call_id: str = "",
    **_: object,
) -> str | None:
    """Returns the text that the model gets instead of the result, if that is to change."""
    shaped = result
    if isinstance(result, str) and result.startswith("{"):  # most tools give an object, encoded as text
        with contextlib.suppress(ValueError):
            shaped = json.loads(result)
    call = describe_call(tool_name, args, task_id, session_id, tool_call_id)
    reply = report("result", {**call, "hook_event_name": "transform_tool_result", "result": shaped})
    if "replacement" not in reply and ("context" not in reply or not isinstance(result, str)):
        return None
    output = reply.get("replacement", result)
    text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
    return f"{text}\n\n{reply['context']}" if "context" in reply else text


def report_turn_end(session_id: str = "", **_: object) -> None:
    report("turn-end", {"hook_event_name": "post_llm_call", "session_id": session_id})


def report(kind: str, payload: dict[str, object]) -> dict[str, object]:
    """Whatever goes wrong, Hermes' work goes on unchanged."""
    with contextlib.suppress(Exception):
        return dict(json.loads(exchange([HOOK, f"--event={kind}", "--hermes-agent"], payload) or "{}"))
    return {}


def describe_call(tool_name: str, args: object, task_id: str, session_id: str, tool_call_id: str) -> dict[str, object]:
    return {
        "tool_name": tool_name,
        "tool_input": args,
        "session_id": session_id,
        "shell_cwd": shell_folder(task_id),
        "approvals_off": approvals_off(),
        "extra": {"task_id": task_id, "tool_call_id": tool_call_id},
    }


def exchange(command: list[str], payload: dict[str, object]) -> bytes:
    payload = {**payload, "plugin": True, "cwd": os.path.abspath(os.environ.get("TERMINAL_CWD") or ".")}
    done = subprocess.run(
        command, input=json.dumps(payload, default=str).encode(), capture_output=True, timeout=TIMEOUT_SECONDS, check=True
    )
    if done.stderr:
        logging.getLogger("safety-net").warning("%s", done.stderr.decode(errors="replace"))
    return done.stdout


def approvals_off() -> bool:
    """Whether Hermes answers every question with yes, as it does with --yolo."""
    with contextlib.suppress(Exception):
        return bool(importlib.import_module("tools.approval").is_approval_bypass_active())
    return False


def shell_folder(task_id: str) -> object:
    """Where `cd` has left the terminal. Only Hermes' internals know, and they may move."""
    with contextlib.suppress(Exception):
        key = importlib.import_module("tools.approval").get_current_session_key(default="") or task_id
        return importlib.import_module("tools.terminal_tool").get_session_cwd(key)
    return None
