import { spawn } from "node:child_process";

/**
 * @typedef {object} Reply
 * @property {"allow" | "ask" | "deny"} verdict
 * @property {string} [message] why the call is stopped
 * @property {string} [notice] for the user
 * @property {string} [context] for the model
 * @property {object} [replacement] for the result that was reported, in the same shape
 */

const hookProgram = "HOOK_PROGRAM";
const fullProgram = "FULL_PROGRAM";
const timeoutMs = 20_000;

/**
 * Asks about a tool call. It never throws: a call that cannot be checked is denied.
 * @param {string} flag
 * @param {() => unknown} describe builds the payload
 * @returns {Promise<Reply>}
 */
export async function consult(flag, describe) {
  try {
    return await exchange(hookProgram, [flag], describe());
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return {
      verdict: "deny",
      message: `BLOCKED: safety-net could not check this call (${cause}). Ask the user to run: safety-net install ${flag}`,
    };
  }
}

/**
 * Reports the start of a session, and passes on what the user should be told.
 * @param {string} flag
 * @param {() => unknown} describe
 * @param {Show} show
 * @returns {Promise<string | undefined>} what the model should be told
 */
export async function greet(flag, describe, show) {
  try {
    const reply = await exchange(fullProgram, ["hook", flag], describe());
    await tell(reply, show);
    return reply.context;
  } catch {
    return undefined; // the first tool call reports what is wrong
  }
}

/**
 * Reports a prompt, a result or the end of a turn, and passes on what the user should be told.
 * It never throws: whatever goes wrong, the agent's work goes on unchanged.
 * @param {"prompt" | "result" | "turn-end"} kind
 * @param {string} flag
 * @param {() => unknown} describe
 * @param {Show} show
 * @returns {Promise<Reply>}
 */
export async function report(kind, flag, describe, show) {
  try {
    const reply = await exchange(hookProgram, [`--event=${kind}`, flag], describe());
    await tell(reply, show);
    return reply;
  } catch {
    return { verdict: "allow" };
  }
}

/** @typedef {(text: string) => unknown} Show */

/**
 * Shows a reply's notice, if it has one.
 * @param {Reply} reply
 * @param {Show} show
 */
export async function tell(reply, show) {
  if (!reply.notice) return;
  try {
    await show(reply.notice);
  } catch {
    console.error(reply.notice);
  }
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {unknown} payload
 * @returns {Promise<Reply>}
 */
async function exchange(program, args, payload) {
  const input = JSON.stringify(payload);
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error("it did not answer in time"));
    }, timeoutMs);
    let text = "";
    child.stdout.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => (text += chunk));
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      if (status === 0) resolve(text);
      else reject(new Error(`it ended with status ${status}`));
    });
    // The program may answer an oversized payload before it has read all of it.
    child.stdin.on("error", () => {}).end(input);
  });
  /** @type {Reply} */
  const reply = JSON.parse(output);
  if (!["allow", "ask", "deny"].includes(reply.verdict)) throw new Error("its reply has no verdict");
  return reply;
}
