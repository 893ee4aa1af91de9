import { consult, greet, report, tell } from "../internal/shim/consult.js";

/**
 * @typedef {{ui: {confirm(question: {title: string, message?: string}): Promise<boolean>, notify(text: string): Promise<void>}}} Context
 * @typedef {{thread?: unknown, status?: string, output?: unknown, error?: string}} AmpEvent
 * @typedef {object} Helpers
 * @property {(uri: unknown) => string} filePathFromURI
 * @property {(event: object) => {command: string, dir?: string} | null} shellCommandFromToolCall
 * @property {(event: object) => unknown[] | null} filesModifiedByToolCall
 * @typedef {object} Amp
 * @property {(name: string, handler: (event: AmpEvent, ctx: Context) => Promise<unknown>) => unknown} on
 * @property {{workspaceRoot: unknown}} system
 * @property {Helpers} helpers
 */

/** @param {Amp} amp */
export default function safetyNet(amp) {
  const workspace = () => (amp.system.workspaceRoot ? amp.helpers.filePathFromURI(amp.system.workspaceRoot) : process.cwd());
  let greeted = false; // the event also fires on switching threads
  amp.on("session.start", async (event, ctx) => {
    if (greeted) return;
    greeted = true;
    await greet("--amp", () => ({ ...event, event: "session.start", workspace: workspace() }), (text) => ctx.ui.notify(text));
  });
  /** @param {object} event */
  const describeCall = (event) => ({
    ...event,
    workspace: workspace(),
    shell: amp.helpers.shellCommandFromToolCall(event),
    files: amp.helpers.filesModifiedByToolCall(event)?.map((uri) => amp.helpers.filePathFromURI(uri)),
  });
  amp.on("agent.start", async (event, ctx) => {
    const describe = () => ({ ...event, event: "agent.start", workspace: workspace() });
    const { context } = await report("prompt", "--amp", describe, (text) => ctx.ui.notify(text));
    return context ? { message: { content: context } } : {};
  });
  amp.on("tool.result", async ({ output, error, ...event }, ctx) => {
    const describe = () => ({ ...describeCall(event), event: "tool.result", result: { output, error } });
    const { replacement } = await report("result", "--amp", describe, (text) => ctx.ui.notify(text));
    return replacement && { status: event.status, ...replacement };
  });
  amp.on("agent.end", async ({ thread }, ctx) => {
    const describe = () => ({ thread, event: "agent.end", workspace: workspace() });
    await report("turn-end", "--amp", describe, (text) => ctx.ui.notify(text));
  });
  amp.on("tool.call", async (event, ctx) => {
    const reply = await consult("--amp", () => ({ ...describeCall(event), event: "tool.call" }));
    await tell(reply, (text) => ctx.ui.notify(text));
    if (reply.verdict === "allow" || (reply.verdict === "ask" && (await confirmed(ctx, reply.message)))) return { action: "allow" };
    return { action: "reject-and-continue", message: reply.message };
  });
}

/**
 * @param {Context} ctx
 * @param {string | undefined} message
 */
async function confirmed(ctx, message) {
  try {
    return (await ctx.ui.confirm({ title: "safety-net", message })) === true;
  } catch {
    return false; // nobody is there
  }
}
