#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";

import { findProgram } from "./program.js";

/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** @param {unknown} error */
function fail(error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2; // should this be somebody's hook, agents take it for a refusal
}

try {
  // These come first, or an early signal would leave the child running alone.
  for (const signal of signals) {
    // A Windows console signals the child too, and kill would give it no time to tidy up.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
    if (signal && signals.includes(signal)) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
} catch (error) {
  fail(error);
}
