import { amend, route } from "./router.js";
import { all, byId } from "./ui.js";

/** @returns {import("./router.js").View} */
export function start() {
  let chosen = "";
  return {
    ofProject: ["session", "prompt", "n", "since", "before", "find", "skip"],
    shown(asked, arrived) {
      // The address takes on what the server chose. Otherwise a revert, which is the newest
      // step, would take the place of the one on show, and Back could lead to another project's.
      const shown = new URLSearchParams(byId("address").dataset.address?.split("?")[1]);
      const isOutdated = String(asked) !== String(route().query); // Typing has gone on meanwhile.
      if (!isOutdated) amend(Object.fromEntries(shown));

      const before = chosen;
      chosen = ["project", "session", "prompt", "n", "skip"].map((name) => shown.get(name)).join();
      for (const row of all("#timeline [aria-current]")) {
        const timeline = byId("timeline");
        timeline.scrollTop = row.offsetTop - timeline.clientHeight / 2;
      }
      // What has been chosen may start above the screen, or on a phone below it.
      if (arrived && chosen !== before) all("#chosen > :first-child")[0]?.scrollIntoView({ block: "nearest" });
    },
  };
}
