import { request } from "./api.js";
import { refresh } from "./router.js";
import { all, announce, confirmed, field, on } from "./ui.js";

const year = 365 * 24 * 60 * 60;

async function saveRetention() {
  const input = field("retention");
  const shorter = input.valueAsNumber < Number(input.dataset.kept);
  const warning = `Records older than ${input.value} days will be deleted for good.`;
  if (shorter && !(await confirmed("Shorten the log", warning))) return;
  const edits = JSON.stringify({ "audit.retention_days": String(input.valueAsNumber) });
  try {
    announce(await request("POST", "policy/save", { revision: input.dataset.revision ?? "", edits }));
  } finally {
    input.blur(); // Otherwise the typed value would outlive the refresh, saved or not.
    await refresh();
  }
}

/** @returns {import("./router.js").View} */
export function start() {
  on("submit", "#retention-form", (_, event) => {
    event.preventDefault();
    return saveRetention();
  });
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
