// Stands in for an agent that loads a JavaScript plugin, and makes one shell call.
// It fails if the reports around that call throw, or change anything unasked.
// Usage: node host.mjs AGENT PLUGIN COMMAND ANSWER, where ANSWER is yes, no or absent.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [agent, file, command, answer] = process.argv.slice(2);
const plugin = (await import("data:text/javascript;base64," + readFileSync(file, "base64"))).default;
const handlers = {};
const on = async (name, handler) => void (handlers[name] = handler);
const cwd = process.cwd();
let asked = false;
const confirm = async () => ((asked = true), answer === "yes");
const replacing = command === "replace"; // the test's program then replaces the output
const notify = () => {};

// Each returns why the call did not run, or nothing if it did.
const hosts = {
  async amp() {
    const helpers = {
      filePathFromURI: (uri) => uri.path,
      shellCommandFromToolCall: (event) => ({ command: event.input.line }),
      filesModifiedByToolCall: () => null,
    };
    plugin({ on, helpers, system: { workspaceRoot: { path: cwd } } });
    const ui = { notify, confirm: answer === "absent" ? () => Promise.reject(new Error("no UI")) : confirm };
    await handlers["session.start"]({ thread: { id: "T-1" } }, { ui });
    const call = { thread: { id: "T-1" }, tool: "new_shell", input: { line: command } };
    assert.deepEqual(await handlers["agent.start"]({ thread: call.thread, message: "go" }, { ui }), {});
    const result = await handlers["tool.call"](call, { ui });
    const replaced = await handlers["tool.result"]({ ...call, status: "done", output: "printed" }, { ui });
    assert.deepEqual(replaced, replacing ? { status: "done", output: "masked" } : undefined);
    assert.equal(await handlers["agent.end"]({ thread: call.thread }, { ui }), undefined);
    if (result.action === "reject-and-continue") return result.message;
    if (result.action !== "allow") throw new Error(result.action);
  },
  async pi() {
    plugin({ on });
    const ctx = { cwd, hasUI: answer !== "absent", sessionManager: { getSessionId: () => "s" }, ui: { confirm, notify } };
    await handlers.session_start({ type: "session_start" }, ctx);
    const result = await handlers.tool_call({ type: "tool_call", toolName: "bash", input: { command } }, ctx);
    assert.equal(await handlers.input({ type: "input", text: "go" }, ctx), undefined);
    assert.equal(await handlers.tool_result({ type: "tool_result", toolName: "bash", input: { command }, content: [] }, ctx), undefined);
    assert.equal(await handlers.agent_end({ type: "agent_end" }, ctx), undefined);
    return result?.block ? result.reason : undefined;
  },
  async opencode() {
    const permission = {
      hook: on,
      list: async () => [],
      async assert({ resources }) {
        if (answer === "absent") return; // as with --auto
        if (resources[0] !== "safety-net-question") await new Promise(() => {});
        if (!(await confirm())) throw new Error("declined");
      },
    };
    await plugin.setup({ location: { directory: cwd }, session: { hook: on }, tool: { hook: on }, permission });
    try {
      await handlers["execute.before"]({ tool: "shell", sessionID: "s", id: "c", input: { command } });
    } catch (error) {
      return error.message;
    }
    const finished = { tool: "shell", sessionID: "s", id: "c", input: { command }, result: { content: [] } };
    await handlers["execute.after"](finished);
    assert.deepEqual(finished.result, { content: [] });
  },
  async openclaw() {
    plugin.register({ on, logger: { info: notify, warn: notify }, runtime: { agent: { resolveAgentWorkspaceDir: () => cwd } } });
    await handlers.session_start({ sessionKey: "k" }, { sessionId: "s" });
    const result = await handlers.before_tool_call({ toolName: "exec", params: { command } }, { sessionId: "s" });
    await handlers.after_tool_call({ toolName: "exec", params: { command }, result: {} }, { sessionId: "s" });
    if (result?.requireApproval?.description.length > 512) return "the Gateway rejects this request";
    if (result?.requireApproval && (answer === "absent" || !(await confirm()))) return result.requireApproval.description;
    return result?.block ? result.blockReason : undefined;
  },
};

const refusal = await hosts[agent]();
console.log(JSON.stringify({ asked, refusal }));
