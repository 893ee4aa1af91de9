import { consult, greet, report, tell } from "../internal/shim/consult.js";

/**
 * @typedef {object} VersionOne
 * @property {string} directory
 * @property {{tui: {showToast(request: {body: {message: string, variant: string}}): Promise<unknown>}}} client
 * @typedef {{callID?: string}} Input
 * @typedef {{tool?: string, callID?: string, sessionID?: string, state?: {status: string, input?: unknown, error?: string}}} Part
 * @typedef {{type: string, properties?: {sessionID?: string, part?: Part}}} BusEvent
 */

/**
 * @typedef {{output?: unknown, content?: unknown}} Result
 * @typedef {{id: string, result?: Result, error?: {message?: string}}} ToolEvent
 * @typedef {{sessionID: string, system: object[], prompt?: {text?: string}}} SessionEvent
 * @typedef {{source?: {id?: string}, effect: string, message?: string}} Permission
 * @typedef {object} VersionTwo
 * @property {{directory: string}} location
 * @property {{hook(name: string, handler: (event: ToolEvent) => Promise<void>): Promise<unknown>}} tool
 * @property {{hook(name: string, handler: (event: SessionEvent) => Promise<void>): Promise<unknown>}} session
 * @property {{hook(name: string, handler: (permission: Permission) => void): Promise<unknown>}} permission
 * @property {{subscribe(): AsyncIterable<{type: string, data?: {sessionID?: string}}>}} event
 */

/**
 * The calls that were let through and have no result yet, each with the note for the
 * model, if there is one. A note can reach the model only with the call's output.
 * @type {Map<string | undefined, string | undefined>}
 */
const running = new Map();

/**
 * Ends a running call, and gives its result as the model should get it.
 * @param {string | undefined} id
 * @param {Result | undefined} result
 * @param {{context?: string, replacement?: object}} reply
 * @returns {Result | undefined} nothing if it stays as it is
 */
function finish(id, result, reply) {
  const note = [running.get(id), reply.context].filter(Boolean).join("\n\n");
  running.delete(id);
  if (!result || (!note && !reply.replacement)) return undefined;
  const changed = { ...result, ...reply.replacement };
  if (!note) return changed;
  if (Array.isArray(changed.content)) return { ...changed, content: [...changed.content, { type: "text", text: note }] };
  if (typeof changed.content === "string") return { ...changed, content: `${changed.content}\n\n${note}` };
  return typeof changed.output === "string" ? { ...changed, output: `${changed.output}\n\n${note}` } : changed;
}

/** @param {VersionOne} host */
async function server({ directory, client }) {
  /** @type {string | undefined} */
  let shell;
  /** @param {string} message */
  const show = (message) => client.tui.showToast({ body: { message, variant: "info" } });
  /**
   * A tool that throws raises no hook, but its part of the message is marked.
   * @param {Part} part
   */
  const reportFailure = async ({ tool, callID, sessionID, state }) => {
    if (state?.status !== "error" || !running.delete(callID)) return;
    const input = { tool, callID, sessionID, args: state.input };
    await report("result", "--opencode", () => ({ hook: "result", directory, shell, input, error: state.error }), show);
  };
  return {
    config: async (/** @type {{shell?: string}} */ config) => {
      shell = config.shell;
    },
    event: async (/** @type {{event: BusEvent}} */ { event }) => {
      if (event.type === "session.created") await greet("--opencode", () => ({ directory, event }), show);
      if (event.type === "message.part.updated") await reportFailure(event.properties?.part ?? {});
      if (event.type === "session.idle") {
        await report("turn-end", "--opencode", () => ({ hook: "idle", directory, input: event.properties }), show);
      }
    },
    "chat.message": async (/** @type {unknown} */ input, /** @type {{parts: {synthetic?: boolean}[]}} */ output) => {
      const typed = () => output.parts.filter((part) => !part.synthetic); // the others hold attached files
      await report("prompt", "--opencode", () => ({ hook: "prompt", directory, input, prompt: typed() }), show);
    },
    "tool.execute.before": async (/** @type {Input} */ input, /** @type {unknown} */ output) => {
      const reply = await consult("--opencode", () => ({ directory, shell, input, output }));
      await tell(reply, show);
      if (reply.verdict !== "allow") throw new Error(reply.message);
      running.set(input.callID, reply.context);
    },
    "tool.execute.after": async (/** @type {Input} */ input, /** @type {Result | undefined} */ result) => {
      const reply = await report("result", "--opencode", () => ({ hook: "result", directory, shell, input, result }), show);
      Object.assign(result ?? {}, finish(input.callID, result, reply));
    },
  };
}

/** @param {VersionTwo} ctx */
async function setup(ctx) {
  /** @type {Map<string | undefined, string | undefined>} the question for each call that needs a person */
  const questions = new Map();
  await ctx.tool.hook("execute.before", async (event) => {
    const reply = await consult("--opencode", () => ({ directory: ctx.location.directory, event }));
    await tell(reply, console.error);
    if (reply.verdict === "deny") throw new Error(reply.message);
    if (reply.verdict === "ask") questions.set(event.id, reply.message);
    running.set(event.id, reply.context);
  });
  await ctx.tool.hook("execute.after", async (finished) => {
    const { result, error, ...event } = finished;
    if (!running.has(event.id)) return; // we refused it
    const describe = () => ({ hook: "result", directory: ctx.location.directory, event, result, error: error?.message });
    const changed = finish(event.id, result, await report("result", "--opencode", describe, console.error));
    if (changed) finished.result = changed;
  });
  /** @type {Map<string, Promise<string | undefined>>} by session */
  const greetings = new Map();
  const start = () => ({ directory: ctx.location.directory, event: { type: "session.created" } });
  // A plugin can show the user nothing, but can add to what the model is told.
  await ctx.session.hook("context", async ({ sessionID, system }) => {
    if (!greetings.has(sessionID)) greetings.set(sessionID, greet("--opencode", start, () => {}));
    const text = await greetings.get(sessionID);
    if (text) system.push({ type: "text", text });
  });
  await ctx.permission.hook("evaluate", (permission) => {
    if (!questions.has(permission.source?.id) || permission.effect === "deny") return;
    permission.effect = "ask";
    permission.message = questions.get(permission.source?.id);
  });
  await followTurns(ctx);
}

/**
 * Reports each prompt, and the end of the turn that answers it.
 * @param {VersionTwo} ctx
 */
async function followTurns(ctx) {
  /** @type {Set<string | undefined>} the sessions that are at work in this folder */
  const busy = new Set();
  /** @param {string | undefined} sessionID */
  const about = (sessionID) => ({ directory: ctx.location.directory, event: { sessionID } });
  await ctx.session.hook("prompt", async ({ sessionID, prompt }) => {
    busy.add(sessionID);
    await report("prompt", "--opencode", () => ({ ...about(sessionID), hook: "prompt", prompt: prompt?.text }), console.error);
  });
  const listen = async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      if (!/^session\.execution\.(succeeded|failed|interrupted)$/.test(type) || !busy.delete(data?.sessionID)) continue;
      await report("turn-end", "--opencode", () => ({ ...about(data?.sessionID), hook: "idle" }), console.error);
    }
  };
  listen().catch(() => {}); // it ends with the server
}

// Version 1 calls only server, and version 2 only setup.
export default { id: "safety-net", server, setup };
