import { consult, greet, tell } from "../internal/shim/consult.js";

/**
 * @typedef {{ui: {confirm(question: {title: string, message?: string}): Promise<boolean>, notify(text: string): Promise<void>}}} Context
 * @typedef {object} Helpers
 * @property {(uri: unknown) => string} filePathFromURI
 * @property {(event: object) => {command: string, dir?: string} | null} shellCommandFromToolCall
 * @property {(event: object) => unknown[] | null} filesModifiedByToolCall
 * @typedef {object} Amp
 * @property {(name: string, handler: (event: object, ctx: Context) => Promise<unknown>) => unknown} on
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
  amp.on("tool.call", async (event, ctx) => {
    const reply = await consult("--amp", () => ({
      ...event,
      event: "tool.call",
      workspace: workspace(),
      shell: amp.helpers.shellCommandFromToolCall(event),
      files: amp.helpers.filesModifiedByToolCall(event)?.map((uri) => amp.helpers.filePathFromURI(uri)),
    }));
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
