import { request } from "./api.js";
import { refresh } from "./router.js";
import { all, announce, confirmed, on } from "./ui.js";

const year = 365 * 24 * 60 * 60;

/** @param {HTMLInputElement} input */
async function saveRetention(input) {
  if (!input.reportValidity()) return;
  const shorter = input.valueAsNumber < Number(input.defaultValue);
  try {
    if (shorter && !(await confirmed("Shorten the log", `Records older than ${input.value} days will be deleted for good.`))) return;
    const edits = JSON.stringify({ "audit.retention_days": input.value });
    announce(await request("POST", "policy/save", { revision: input.dataset.revision ?? "", edits }));
  } finally {
    input.value = input.defaultValue;
    input.blur(); // or the typed value would outlive the refresh
    await refresh();
  }
}

/** @returns {import("./router.js").View} */
export function start() {
  on("change", "#retention", saveRetention);
  on("change", "#theme input", ({ value }) => {
    document.documentElement.dataset.theme = value;
    // A cookie, since other storage belongs to one port and each run has another.
    document.cookie = `safety-net-theme=${value}; max-age=${year}; samesite=strict`;
  });
  return {
    shown() {
      for (const radio of /** @type {HTMLInputElement[]} */ (all("#theme input"))) {
        if (radio.value === document.documentElement.dataset.theme) radio.checked = true;
      }
    },
  };
}
