import { consult, greet, report, tell } from "../internal/shim/consult.js";

/**
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {{getSessionId(): string}} sessionManager
 * @property {{confirm(title: string, text?: string): Promise<boolean>, notify(text: string, level: string): void}} ui
 */

/** @param {Context} ctx */
const describe = (ctx) => ({ cwd: ctx.cwd, hasUI: ctx.hasUI, sessionId: ctx.sessionManager.getSessionId() });

/**
 * @param {Context} ctx
 * @returns {(text: string) => void}
 */
const warnIn = (ctx) => (text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text));

/** @typedef {{type: string, toolCallId?: string, content?: object[], structuredContent?: unknown, details?: unknown}} PiEvent */

/** @param {{on(name: string, handler: (event: PiEvent, ctx: Context) => Promise<unknown>): void}} pi */
export default function safetyNet(pi) {
  /** @type {Map<string | undefined, string>} by call; a note can reach the model only with the call's output */
  const notes = new Map();
  pi.on("session_start", async (event, ctx) => {
    if (ctx.hasUI) await greet("--pi", () => ({ event, ctx: describe(ctx) }), (text) => ctx.ui.notify(text, "info"));
  });
  pi.on("input", async (event, ctx) => {
    await report("prompt", "--pi", () => ({ event, ctx: describe(ctx) }), warnIn(ctx));
  });
  pi.on("tool_call", async (event, ctx) => {
    const reply = await consult("--pi", () => ({ event, ctx: describe(ctx) }));
    await tell(reply, warnIn(ctx));
    if (reply.context) notes.set(event.toolCallId, reply.context);
    if (reply.verdict === "allow") return undefined;
    if (reply.verdict === "ask" && (await ctx.ui.confirm("safety-net", reply.message)) === true) return undefined;
    return { block: true, reason: reply.message };
  });
  pi.on("tool_result", async ({ content, structuredContent, details, ...event }, ctx) => {
    const result = { content, structuredContent, details };
    const reply = await report("result", "--pi", () => ({ event, result, ctx: describe(ctx) }), warnIn(ctx));
    const added = [notes.get(event.toolCallId), reply.context].filter(Boolean).map((text) => ({ type: "text", text }));
    notes.delete(event.toolCallId);
    if (!reply.replacement && added.length === 0) return undefined;
    const changed = { ...result, ...reply.replacement };
    return { ...changed, content: [...(changed.content ?? []), ...added] };
  });
  pi.on("agent_end", async ({ type }, ctx) => {
    await report("turn-end", "--pi", () => ({ event: { type }, ctx: describe(ctx) }), warnIn(ctx));
  });
}
