// What all views share: events, the dialog and the toast.
import { restoreTyped } from "./typed.js";

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export const all = (selector, within = document) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];

/**
 * The element with an id that the page is known to have.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Handles an event on all that matches selector, now or later, and shows any failure.
 * @param {string} type
 * @param {string} selector
 * @param {(target: HTMLInputElement, event: Event) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    try {
      if (target) await handle(/** @type {HTMLInputElement} */ (target), event);
    } catch (error) {
      toast(messageOf(error), true);
    }
  });
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text, failed = false) {
  const box = byId("toast");
  box.textContent = text;
  box.classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), failed ? 12_000 : 6000);
}

/** @param {string} html a sentence from the server */
export const announce = (html) =>
  toast(new DOMParser().parseFromString(html, "text/html").body.textContent ?? "");

/** @param {unknown} error */
export function failure(error) {
  const notice = document.createElement("p");
  return Object.assign(notice, { className: "notice deny plain", role: "alert", textContent: messageOf(error) });
}

/** @param {string} text */
export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast("Copied.");
}

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/**
 * Shows a form in the dialog, and tells whether its "yes" button closed it.
 * @param {string} html
 * @returns {Promise<boolean>}
 */
export function showDialog(html) {
  dialog.innerHTML = html;
  restoreTyped(dialog);
  dialog.returnValue = "";
  if (dialog.open) all("[autofocus]", dialog)[0]?.focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * @param {string} action such as "Reset your policy"
 * @param {string} detail
 */
export function confirmed(action, detail, code = "") {
  const answer = showDialog(byId("question").innerHTML);
  for (const [selector, text] of Object.entries({ h2: action + "?", p: detail, pre: code, ".primary": action })) {
    all(selector, dialog)[0].textContent = text;
  }
  return answer;
}

/**
 * Marks a button as busy while work runs.
 * @template T
 * @param {HTMLElement} button
 * @param {Promise<T>} work
 */
export function busy(button, work) {
  button.ariaBusy = "true";
  return work.finally(() => (button.ariaBusy = null));
}
