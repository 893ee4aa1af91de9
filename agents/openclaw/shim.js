import { consult, greet, report, tell } from "../internal/shim/consult.js";

/**
 * @typedef {{agentId?: string, sessionId?: string, sessionKey?: string}} Context
 * @typedef {object} Api
 * @property {(name: string, handler: (event: object, ctx: Context) => Promise<unknown>, options?: object) => void} on
 * @property {unknown} config
 * @property {{info(text: string): void, warn(text: string): void}} logger
 * @property {{agent: {resolveAgentWorkspaceDir(config: unknown, agentId?: string): string}}} runtime
 */

/** @param {Api} api */
function register(api) {
  /**
   * @param {object} event
   * @param {Context} ctx
   */
  const describe = (event, { agentId, sessionId, sessionKey }) => ({
    event,
    ctx: { sessionId, sessionKey },
    workspace: api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId),
  });
  api.on("session_start", (event, ctx) => greet("--openclaw", () => describe(event, ctx), (text) => api.logger.info(text)));
  api.on(
    "before_tool_call",
    async (event, ctx) => {
      const reply = await consult("--openclaw", () => describe(event, ctx));
      await tell(reply, (text) => api.logger.warn(text));
      if (reply.verdict === "allow") return undefined;
      if (reply.verdict === "ask") return { requireApproval: question(reply.message) };
      return { block: true, blockReason: reply.message };
    },
    { priority: 50, timeoutMs: 30_000 }, // the default is shorter than the program may take
  );
  api.on("after_tool_call", async (event, ctx) => {
    const describeResult = () => ({ ...describe(event, ctx), hook: "after_tool_call" });
    await report("result", "--openclaw", describeResult, (text) => api.logger.warn(text));
  });
}

/** @param {string} [message] */
function question(message = "") {
  const longest = 512; // the Gateway rejects a longer description, and with it the call
  const description = message.length > longest ? `${message.slice(0, longest - 1)}…` : message;
  // OpenClaw leaves it to a plugin to remember "allow-always".
  return { title: "safety-net", description, allowedDecisions: ["allow-once", "deny"], timeoutMs: 120_000 };
}

export default { id: "safety-net", name: "safety-net", register };
