// Shows the view that the address names, such as #/activity?show=deny.
import { request } from "./api.js";
import { restoreTyped } from "./typed.js";
import { all, byId, failure } from "./ui.js";

/**
 * What a view needs beyond a plain GET.
 * @typedef {object} View
 * @property {(query: URLSearchParams) => Promise<string>} [load]
 * @property {(query: URLSearchParams, arrived: boolean) => void} [shown]
 * @property {string[]} [ofProject] the parts of its address that mean nothing in another project
 */

/** @type {Record<string, View>} */
export const views = {};

const main = byId("view");
const links = all(".sidebar nav a");
let latest = 0;
let showing = { name: "", hash: "" };

export function route() {
  const [path, query] = location.hash.split("?");
  const known = links.some((link) => link.getAttribute("href") === path);
  return { name: known ? path.slice(2) : "overview", query: new URLSearchParams(query) };
}

/**
 * Changes the address of this view without a step in the history. An empty value removes its name.
 * @param {Record<string, string>} changes
 */
export function amend(changes) {
  const { name, query } = route();
  for (const [key, value] of Object.entries(changes)) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  history.replaceState(null, "", `#/${name}${query.size ? "?" : ""}${query}`);
  showing.hash = location.hash;
}

/** Loads the view again. A reply that a later one has overtaken is dropped. */
export async function refresh() {
  const turn = ++latest;
  const { name, query } = route();
  const project = query.get("project");
  if (project) sessionStorage.setItem("project", project);
  main.ariaBusy = "true";
  const loading = views[name]?.load?.(query) ?? request("GET", `${name}?${query}`);
  const content = await loading.catch(failure);
  if (turn !== latest) return;

  const arrived = showing.hash !== location.hash || !showing.name;
  const restore = name === showing.name ? remember(!arrived) : startAtTop();
  showing = { name, hash: location.hash };
  if (typeof content === "string") {
    main.innerHTML = content;
    sessionStorage.setItem("project", all("[data-project]")[0].dataset.project ?? "");
    restoreTyped(main);
    views[name]?.shown?.(query, arrived);
    restore();
  } else {
    main.innerHTML = byId("failed").innerHTML;
    all("header", main)[0].after(content);
    sessionStorage.removeItem("project"); // Its folder may be gone.
  }
  for (const link of links) link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  document.title = `${all("h1")[0]?.textContent ?? "Error"} · safety-net`;
  main.ariaBusy = null;
  main.dataset.view = name;
  document.dispatchEvent(new Event("viewshown"));
}

/** Opens this view without the filters and the project that its address names. */
export function startAfresh() {
  history.replaceState(null, "", `#/${route().name}`);
  return refresh();
}

function startAtTop() {
  const first = !showing.name;
  return () => {
    scrollTo(0, 0);
    const [wanted] = all("[autofocus]", main);
    if (wanted) wanted.focus();
    else if (!first) main.focus({ preventScroll: true });
  };
}

/**
 * Notes what is open, scrolled, focused and half typed, and returns what puts that back.
 * @param {boolean} keepTyping
 */
function remember(keepTyping) {
  const open = all("details[id][open]", main).map((details) => details.id);
  const scrolled = all("[data-scroll]", main).map(({ id, scrollTop }) => ({ id, scrollTop }));
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const { selectionStart, selectionEnd } = focused;
  const typing = keepTyping && focused.matches("textarea, input:not([type=radio], [type=checkbox])");
  return () => {
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    for (const { id, scrollTop } of scrolled) document.getElementById(id)?.scrollTo(0, scrollTop);
    if (focused.isConnected) return;
    const again = /** @type {HTMLInputElement | null} */ (document.getElementById(focused.id));
    (again ?? main).focus({ preventScroll: true });
    if (again && typing) {
      // Only a change of value moves the caret to the end, which is all that a number field allows.
      again.value = "";
      again.value = focused.value;
      // The text still derives from what the file held when it was first drawn.
      if ("base" in focused.dataset) again.dataset.base = focused.dataset.base;
      if (selectionStart !== null) again.setSelectionRange(selectionStart, selectionEnd);
    }
  };
}
