import { all } from "./ui.js";

/** @returns {import("./router.js").View} */
export function start() {
  return {
    shown() {
      for (const chosen of all("#timeline [aria-current]")) {
        const timeline = /** @type {HTMLElement} */ (chosen.parentElement);
        timeline.scrollTop = chosen.offsetTop - timeline.clientHeight / 2;
      }
    },
  };
}
