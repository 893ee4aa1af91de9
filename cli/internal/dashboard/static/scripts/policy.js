// The server draws the form under the draft. This file only keeps the draft.
import { request } from "./api.js";
import { emptyDraft, keepDraft, readDraft, unsaved } from "./draft.js";
import { amend, refresh, route } from "./router.js";
import { fill } from "./typed.js";
import { all, announce, busy, byId, confirmed, field, on, showDialog } from "./ui.js";

/** @type {Record<string, string>} */
const mainSwitches = {
  "destructive_command_protection.enabled":
    "Agents will be able to discard work and wipe data. Only the locked rules and your own will apply.",
  "secret_protection.enabled": "Agents will be able to read, copy and send your keys and passwords.",
};

/** The call that the tester last ran, which is judged again after each edit. */
let test = { test: "", as: "shell" };

const page = () => ({ scope: "user", revision: "", ...byId("policy").dataset });

/** @param {string} scope */
function draftFields(scope) {
  const { revision, edits, bases } = readDraft(scope);
  return { scope, revision, edits: JSON.stringify(edits), bases: JSON.stringify(bases) };
}

/**
 * @param {HTMLElement[]} controls
 * @param {string} value
 */
function edit(controls, value) {
  const { scope, revision } = page();
  const draft = readDraft(scope);
  for (const control of controls) {
    const { key = "", stored = "" } = control.dataset;
    draft.bases[key] = all("[data-base]", control)[0]?.dataset.base ?? stored;
    if (value.trim() === draft.bases[key]) delete draft.edits[key];
    else draft.edits[key] = value.trim();
  }
  keepDraft(scope, { ...draft, revision: draft.revision || revision });
}

/** @param {HTMLInputElement} input */
async function change(input) {
  const control = /** @type {HTMLElement} */ (input.closest(".control"));
  const value = input.type === "checkbox" ? String(input.checked) : input.value;
  const warning = mainSwitches[control.dataset.key ?? ""];
  if (!warning || value !== "false" || (await confirmed("Turn off", warning))) edit([control], value);
  await refresh();
}

async function dropDraft() {
  keepDraft(page().scope, emptyDraft());
  await refresh();
}

/** @param {HTMLElement} button */
async function reviewAndSave(button) {
  const fields = draftFields(page().scope);
  try {
    if (!(await showDialog(await busy(button, request("POST", "policy/review", fields))))) return;
    const saved = await request("POST", "policy/save", fields);
    await dropDraft();
    announce(saved);
  } catch (error) {
    await refresh(); // This shows a file that has changed.
    scrollTo(0, 0);
    throw error;
  }
}

/** @param {HTMLElement} button */
async function restoreDefaults(button) {
  const detail = "Every rule and path in this section goes back to what it inherits. Nothing is saved yet.";
  if (!(await confirmed("Restore defaults", detail))) return;
  const controls = all(".control", /** @type {HTMLElement} */ (button.closest("section")));
  edit(controls, "");
  await refresh();
}

function search() {
  const words = field("rule-search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const tier = field("rule-tier").value;
  const searching = byId("policy").classList.toggle("searching", words.length > 0 || tier !== "");
  for (const rule of all("[data-rule]")) {
    const text = rule.dataset.rule?.toLowerCase() ?? "";
    rule.hidden = !rule.dataset.tier?.includes(tier) || !words.every((word) => text.includes(word));
  }
  for (const box of all(".group, [data-rules]")) box.hidden = !box.querySelector("[data-rule]:not([hidden])");
  if (searching) for (const group of all(".group")) group.toggleAttribute("open", !group.hidden);
  byId("no-rule").hidden = all("[data-rule]:not([hidden])").length > 0;
}

function remind() {
  const address = unsaved();
  byId("reminder").hidden = !address || all(".savebar").length > 0;
  all("#reminder a")[0].setAttribute("href", address ?? "");
}

function listenToForm() {
  let timer = 0;
  on("change", ".control :is([type=radio], [type=checkbox])", change);
  on("input", ".control :is(textarea, .number)", (input) => {
    edit([/** @type {HTMLElement} */ (input.closest(".control"))], input.value);
    clearTimeout(timer);
    timer = setTimeout(refresh, 600);
  });
  on("click", "[data-all]", (button) => {
    const group = /** @type {HTMLElement} */ (button.closest(".group, section"));
    const value = button.dataset.all ?? "";
    edit(all(`[data-rule]:not([hidden]) .control:has([value="${value}"]:enabled)`, group), value);
    return refresh();
  });
  on("click", "[data-defaults]", restoreDefaults);
  on("click", "#review:not([aria-busy])", reviewAndSave);
  on("click", "#discard", async () => {
    if (await confirmed("Discard the edits", "The page goes back to what the file holds.")) await dropDraft();
  });
  on("click", "#rebase", () => {
    keepDraft(page().scope, { ...readDraft(page().scope), revision: page().revision });
    return refresh();
  });
}

function listenToTools() {
  on("submit", "#tester", (_, event) => {
    event.preventDefault();
    test = { test: field("test").value, as: field("test-as").value };
    return refresh();
  });
  on("click", "[data-try]", async (example) => {
    test = { test: example.dataset.try ?? "", as: "shell" };
    fill(field("test"), test.test);
    fill(field("test-as"), test.as);
    await refresh();
    field("test").focus();
  });
  on("input", "#rule-search, #rule-tier", () => {
    amend({ q: field("rule-search").value, tier: field("rule-tier").value });
    for (const group of all(".group")) group.removeAttribute("open");
    search();
  });
}

/** @returns {import("./router.js").View} */
export function start() {
  listenToForm();
  listenToTools();
  document.addEventListener("viewshown", remind);
  addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
  return {
    load: (query) => request("POST", "policy", { ...draftFields(query.get("scope") ?? "user"), ...test }),
    shown(query) {
      if (query.has("scope") && query.get("scope") !== page().scope) {
        amend({ scope: "" }); // This folder is not a project.
        void refresh();
      }
      field("rule-search").value = route().query.get("q") ?? "";
      field("rule-tier").value = route().query.get("tier") ?? "";
      search();
    },
  };
}
