import { amend, refresh } from "./router.js";
import { copy, field, on } from "./ui.js";

const typingPause = 120;
const longestAddress = 8000; // GitHub refuses a longer one.

/** @returns {import("./router.js").View} */
export function start() {
  let timer = 0;
  on("input", "[data-filter]", (filter) => {
    amend({ [filter.dataset.filter ?? ""]: filter.value, page: "" });
    clearTimeout(timer);
    timer = setTimeout(refresh, filter === field("search") ? typingPause : 0);
  });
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
