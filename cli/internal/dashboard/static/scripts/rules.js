import { fill } from "./typed.js";
import { byId, copy, field, on } from "./ui.js";

function promptForAgent() {
  const { root, program } = byId("composer").dataset;
  const request = field("request").value.trim();
  if (!request) throw new Error("First say what should be stopped.");
  const everywhere = field("rule-scope").value === "user";
  const where = everywhere ? "for all of my projects (the user scope, --global)" : `for the project at ${root}`;
  return [
    `Write a safety-net rule ${where}.`,
    request,
    `First run \`${program} rule doc\` and follow that guide. ` +
      "Give the rulebook tests of what it must and must not stop, " +
      `check it with \`${program} rule verify\`, and show me the result.`,
  ].join("\n\n");
}

/** @returns {import("./router.js").View} */
export function start() {
  on("click", "[data-sample]", (button) => fill(field("request"), button.dataset.sample ?? ""));
  on("click", "#copy-prompt", () => copy(promptForAgent()));
  return {};
}
