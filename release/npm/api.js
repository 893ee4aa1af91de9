import { execFileSync } from "node:child_process";
import { isAbsolute } from "node:path";

import { findProgram } from "./program.js";

const timeout = 30_000;

/**
 * @param {import("./api.d.ts").CheckCommandInput} input
 * @returns {import("./api.d.ts").CheckCommandResult}
 */
export function checkCommand(input) {
  if (typeof input !== "object" || input === null) {
    throw new TypeError("checkCommand takes an object with a command and a cwd");
  }
  const { command, cwd } = input;
  if (typeof command !== "string" || command.trim() === "") {
    throw new TypeError("command must be a string that is not blank");
  }
  if (typeof cwd !== "string" || !isAbsolute(cwd)) {
    throw new TypeError("cwd must be an absolute path");
  }
  try {
    const request = JSON.stringify({ command, cwd });
    return JSON.parse(execFileSync(findProgram(), ["check"], { input: request, encoding: "utf8", stdio: "pipe", timeout, windowsHide: true }));
  } catch (error) {
    return { kind: "deny", reason: `safety-net could not check the command: ${error instanceof Error ? error.message : error}` };
  }
}
