import { consult, greet, tell } from "../internal/shim/consult.js";

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{getSessionId(): string}} sessionManager
 * @property {{confirm(title: string, text?: string): Promise<boolean>, notify(text: string, level: string): void}} ui
 */

/** @param {Context} ctx */
const describe = (ctx) => ({ cwd: ctx.cwd, hasUI: ctx.hasUI, sessionId: ctx.sessionManager.getSessionId() });

/** @param {{on(name: string, handler: (event: object, ctx: Context) => Promise<unknown>): void}} pi */
export default function safetyNet(pi) {
  pi.on("session_start", async (event, ctx) => {
    if (ctx.hasUI) await greet("--pi", () => ({ event, ctx: describe(ctx) }), (text) => ctx.ui.notify(text, "info"));
  });
  pi.on("tool_call", async (event, ctx) => {
    const reply = await consult("--pi", () => ({ event, ctx: describe(ctx) }));
    await tell(reply, (text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text)));
    if (reply.verdict === "allow") return undefined;
    if (reply.verdict === "ask" && (await ctx.ui.confirm("safety-net", reply.message)) === true) return undefined;
    return { block: true, reason: reply.message };
  });
}
