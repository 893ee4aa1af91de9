import { consult, greet, tell } from "../internal/shim/consult.js";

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
      if (reply.verdict === "ask") return { requireApproval: { title: "safety-net", description: reply.message, timeoutMs: 120_000 } };
      return { block: true, blockReason: reply.message };
    },
    { priority: 50 },
  );
}

export default { id: "safety-net", name: "safety-net", register };
