import { amend, refresh } from "./router.js";
import { field, on } from "./ui.js";

const typingPause = 120;

/** @returns {import("./router.js").View} */
export function start() {
  let timer = 0;
  on("input", "[data-filter]", (filter) => {
    amend({ [filter.dataset.filter ?? ""]: filter.value, page: "" });
    clearTimeout(timer);
    timer = setTimeout(refresh, filter === field("search") ? typingPause : 0);
  });
  return {
    shown(_, arrived) {
      if (arrived) scrollTo(0, 0);
    },
  };
}
