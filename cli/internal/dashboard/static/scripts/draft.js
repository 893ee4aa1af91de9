// Unsaved edits, one set for each policy file. They last until the tab closes.

/**
 * @typedef {object} Draft
 * @property {string} revision of the file when the edits began
 * @property {Record<string, string>} edits
 * @property {Record<string, string>} bases what the file held for each edit, so that the server can merge lists
 */

const prefix = "draft:";

/** @param {string} scope */
const keyOf = (scope) => prefix + (scope === "project" ? sessionStorage.getItem("project") : "user");

/**
 * @param {string} scope
 * @returns {Draft}
 */
export const readDraft = (scope) => JSON.parse(sessionStorage.getItem(keyOf(scope)) ?? "null") ?? emptyDraft();

/** @returns {Draft} */
export const emptyDraft = () => ({ revision: "", edits: {}, bases: {} });

/**
 * @param {string} scope
 * @param {Draft} draft
 */
export function keepDraft(scope, draft) {
  if (Object.keys(draft.edits).length) sessionStorage.setItem(keyOf(scope), JSON.stringify(draft));
  else sessionStorage.removeItem(keyOf(scope));
}

/** The address of a view with unsaved edits, if there is one. */
export function unsaved() {
  const owner = Object.keys(sessionStorage).find((key) => key.startsWith(prefix))?.slice(prefix.length);
  return owner && (owner === "user" ? "#/policy" : `#/policy?scope=project&project=${owner}`);
}
