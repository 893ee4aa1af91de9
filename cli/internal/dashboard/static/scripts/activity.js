import { copy, field, on } from "./ui.js";

const longestAddress = 8000; // GitHub refuses a longer one.

/** @returns {import("./router.js").View} */
export function start() {
  on("click", "[data-issue]", async (button) => {
    const form = button.dataset.issue ?? "";
    const report = field("report").value;
    const filled = `${form}&${new URLSearchParams({ body: report })}`;
    if (filled.length > longestAddress) await copy(report);
    open(filled.length > longestAddress ? form : filled, "_blank", "noreferrer");
  });
  return {
    shown(_, arrived) {
      if (arrived) scrollTo(0, 0);
    },
  };
}
