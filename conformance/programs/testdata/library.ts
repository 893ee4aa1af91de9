import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";

import { checkCommand } from "{{package}}";
import { checkCommand as fromApi } from "{{package}}/api";

const cwd = process.cwd();

function stop(command: string, where = cwd) {
  const result = checkCommand({ command, cwd: where });
  assert(result.kind === "deny", command.slice(-60));
  assert(result.reason.length > 0);
  return result;
}

assert.equal(fromApi, checkCommand);
for (const command of ["git status", "rm -rf build", "--help", "Get-ChildItem -Recurse", "git commit -m 'Remove-Item -Recurse ~'"]) {
  assert.deepEqual(checkCommand({ command, cwd }), { kind: "allow" }, command);
}
assert.deepEqual(Object.keys(stop("git reset --hard")), ["kind", "reason", "ruleId"]);
assert.equal(stop(`echo ${"x".repeat(200_000)}; git reset --hard`).ruleId, "git.reset-hard");
assert.equal(stop("terraform destroy").ask, true);
assert.match(stop("Get-Content .env").ruleId ?? "", /^secret\./);
stop("Remove-Item -Recurse -Force $HOME");
stop("ls", cwd + "/missing");

// @ts-expect-error it takes an object
assert.throws(() => checkCommand("ls"), TypeError);
// @ts-expect-error cwd is required
assert.throws(() => checkCommand({ command: "ls" }), TypeError);
assert.throws(() => checkCommand({ command: " ", cwd }), TypeError);
assert.throws(() => checkCommand({ command: "ls", cwd: "app" }), TypeError);

mkdirSync(".cc-safety-net");
writeFileSync(".cc-safety-net/policy.json", `{"version": 1, "safety": {"level": "paranoid"}}`);
stop("rm -rf src");
