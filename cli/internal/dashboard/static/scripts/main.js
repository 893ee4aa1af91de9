// Starts the page, and gives meaning to the data- attributes that any template may use.
import * as activity from "./activity.js";
import { request } from "./api.js";
import * as history from "./history.js";
import * as policy from "./policy.js";
import { amend, refresh, route, startAfresh, views } from "./router.js";
import * as rules from "./rules.js";
import * as settings from "./settings.js";
import { keepTyped } from "./typed.js";
import { announce, busy, byId, confirmed, copy, dialog, failure, field, on, showDialog } from "./ui.js";

// data-post sends a change, after data-confirm if there is one. The reply goes
// to the element that data-into names, or else to the toast.
on("click", "[data-post]:not([aria-busy])", async (button) => {
  const { post = "", confirm, detail = "", code, into } = button.dataset;
  if (confirm && !(await confirmed(confirm, detail, code))) return;
  const reply = await busy(button, request("POST", post)).catch(failure);
  await refresh();
  if (typeof reply !== "string") {
    if (into && into !== "dialog") return byId(into).replaceChildren(reply);
    dialog.close();
    throw new Error(reply.textContent);
  }
  if (into === "dialog") await showDialog(reply);
  else if (into) byId(into).innerHTML = reply;
  else announce(reply);
});

on("click", "[data-dialog]:not([aria-busy])", async (button) =>
  showDialog(await busy(button, request("GET", button.dataset.dialog ?? ""))),
);
on("click", "[data-show]", (button) => showDialog(byId(button.dataset.show ?? "").innerHTML));
on("click", "[data-refresh]", refresh);
on("click", "#start-afresh", startAfresh);
on("input", "[data-keep]", keepTyped);
on("click", "#skip", () => byId("view").focus());

on("click", "[data-copy]", (button) => {
  const source = field(button.dataset.copy ?? "");
  return copy(source.value ?? source.textContent);
});

/** @param {string[]} names */
const cleared = (names) => Object.fromEntries(names.map((name) => [name, ""]));

// data-filter names a field's place in the address, and data-resets what a new value outdates there.
const typingPause = 120;
let filterTimer = 0;
on("input", "[data-filter]", (filter) => {
  amend({ ...cleared(filter.dataset.resets?.split(" ") ?? []), [filter.dataset.filter ?? ""]: filter.value });
  clearTimeout(filterTimer);
  filterTimer = setTimeout(refresh, filter.type === "search" ? typingPause : 0);
});

/** @param {string} project */
function switchTo(project) {
  amend({ ...cleared(views[route().name]?.ofProject ?? []), project });
  return refresh();
}

on("change", "#project", (select) => switchTo(select.value));
on("click", "#choose-project:not([aria-busy])", async (button) =>
  switchTo(await busy(button, request("POST", "projects/choose"))),
);

for (const [name, view] of Object.entries({ activity, history, policy, rules, settings })) {
  views[name] = view.start();
}
addEventListener("hashchange", refresh);
await refresh();
