// What people have typed into the fields that have data-keep. The server draws a view
// afresh after every change, and knows nothing of that text, so it is kept here under
// the attribute's value until the tab closes.

/** @param {HTMLElement} field */
const keyOf = (field) => `typed:${field.dataset.keep}`;

/** @param {HTMLInputElement} field */
export const keepTyped = (field) => sessionStorage.setItem(keyOf(field), field.value);

/**
 * Fills a field as if the person had typed it.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
export function fill(field, value) {
  field.value = value;
  keepTyped(field);
}

/** @param {ParentNode} within something that has just been drawn */
export function restoreTyped(within) {
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (within.querySelectorAll("[data-keep]"))) {
    const drawn = field.value;
    field.value = sessionStorage.getItem(keyOf(field)) ?? drawn;
    if (field.matches("select") && !field.value) field.value = drawn; // That choice is no longer offered.
  }
}
