import { consult, greet, report, tell } from "../internal/shim/consult.js";

/**
 * @typedef {object} VersionOne
 * @property {string} directory
 * @property {{tui: {showToast(request: {body: {message: string, variant: string}}): Promise<unknown>}}} client
 * @typedef {{callID?: string}} Input
 * @typedef {{status: string, input?: unknown, error?: string}} State
 * @typedef {{tool?: string, callID?: string, sessionID?: string, state?: State}} Part
 * @typedef {{type: string, properties?: {sessionID?: string, part?: Part}}} BusEvent
 */

/**
 * @typedef {{output?: unknown, content?: unknown}} Result
 * @typedef {{id: string, sessionID: string, agent?: string, messageID?: string}} Call
 * @typedef {Call & {result?: Result, error?: {message?: string}}} ToolEvent
 * @typedef {{sessionID: string, system: object[], prompt?: {text?: string}}} SessionEvent
 * @typedef {{id?: string, action: string, resources: string[], source?: {id?: string}}} Request
 * @typedef {object} Permissions
 * @property {(request: Request & {sessionID: string, agent?: string}) => Promise<unknown>} assert
 * @property {(query: {sessionID: string}) => Promise<Request[]>} list
 * @property {(reply: {sessionID: string, requestID?: string, decision: string}) => Promise<unknown>} reply
 * @typedef {object} VersionTwo
 * @property {{directory: string}} location
 * @property {Hooks<ToolEvent>} tool
 * @property {Hooks<Request & {effect: string, message?: string}> & Permissions} permission
 * @property {Hooks<SessionEvent>} session
 * @property {{subscribe(): AsyncIterable<{type: string, data?: {sessionID?: string}}>}} event
 */

/**
 * @template Event
 * @typedef {{hook(name: string, handler: (event: Event) => Promise<void>): Promise<unknown>}} Hooks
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
  const part = { type: "text", text: note };
  if (Array.isArray(changed.content)) return { ...changed, content: [...changed.content, part] };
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
      const describe = () => ({ hook: "result", directory, shell, input, result });
      const reply = await report("result", "--opencode", describe, show);
      Object.assign(result ?? {}, finish(input.callID, result, reply));
    },
  };
}

// The resources of our two requests for permission.
const QUESTION = "safety-net-question";
const CONTROL = "safety-net-check";

/**
 * Puts a question to the user.
 *
 * With --auto, --yolo or "auto accept" the client grants every request unseen, and a plugin
 * is not told of that. But such a client grants all that are waiting at once, while a person
 * is shown one at a time. So a control request waits behind the question. If that is granted
 * along with it, nobody has looked.
 * @param {VersionTwo} ctx
 * @param {Call} call
 * @param {string} question
 * @returns {Promise<{answer: "yes" | "no" | "nobody", feedback?: string}>}
 */
async function ask({ permission }, { id, sessionID, agent, messageID }, question) {
  const source = { type: "tool", messageID, id };
  // The terminal shows nothing of a request but its action, so that holds the text.
  const request = (/** @type {string} */ resource, /** @type {string} */ text) =>
    permission.assert({ sessionID, agent, action: text.replace(/\s+/g, " "), resources: [resource], source });
  const asked = request(QUESTION, question);
  const control = request(CONTROL, "safety-net (one moment: this needs no answer)").then(() => true, () => false);
  try {
    await asked;
    const pause = new Promise((resolve) => setTimeout(resolve, 750, false));
    return { answer: (await Promise.race([control, pause])) ? "nobody" : "yes" };
  } catch (error) {
    const feedback = error instanceof Error ? error.message : "";
    return { answer: /non-interactive run|nobody is present/.test(feedback) ? "nobody" : "no", feedback };
  } finally {
    const waiting = await permission.list({ sessionID });
    const left = waiting.find((other) => other.resources[0] === CONTROL && other.source?.id === id);
    // It may be settled meanwhile.
    if (left) await permission.reply({ sessionID, requestID: left.id, decision: "once" }).catch(() => {});
  }
}

/** @param {VersionTwo} ctx */
async function setup(ctx) {
  /** @type {Set<string>} the running calls about which nobody could be asked */
  const unasked = new Set();
  /**
   * Such a call goes by another id, so that its result is not taken for an approval.
   * @param {Call} event
   */
  const about = (event) => {
    const unattended = unasked.has(event.id);
    const id = unattended ? `${event.id}-unattended` : event.id;
    return { directory: ctx.location.directory, unattended, event: { ...event, id } };
  };
  await ctx.tool.hook("execute.before", async (event) => {
    let reply = await consult("--opencode", () => about(event));
    const { answer, feedback } = reply.verdict === "ask" ? await ask(ctx, event, reply.message ?? "") : {};
    if (answer === "nobody") {
      unasked.add(event.id);
      reply = await consult("--opencode", () => about(event));
    }
    await tell(reply, console.error);
    if (reply.verdict !== "allow" && answer !== "yes") {
      unasked.delete(event.id);
      const refusal = answer === "no" ? `The user refused this call. ${feedback}\n\n` : "";
      throw new Error(refusal + reply.message);
    }
    running.set(event.id, reply.context);
  });
  await ctx.tool.hook("execute.after", async (finished) => {
    const { result, error, ...event } = finished;
    if (!running.has(event.id)) return; // we refused it
    const describe = () => ({ ...about(event), hook: "result", result, error: error?.message });
    const changed = finish(event.id, result, await report("result", "--opencode", describe, console.error));
    unasked.delete(event.id);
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
  await ctx.permission.hook("evaluate", async (request) => {
    if (![QUESTION, CONTROL].includes(request.resources[0]) || request.effect === "deny") return;
    request.effect = "ask";
    request.message = request.action;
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
    const describe = () => ({ ...about(sessionID), hook: "prompt", prompt: prompt?.text });
    await report("prompt", "--opencode", describe, console.error);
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
