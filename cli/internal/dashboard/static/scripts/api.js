// Requests to the server. Every reply is HTML that the server has escaped.

/** @typedef {Record<string, string>} Fields */

// The key arrives once, with the page that the link opens.
const given = document.querySelector('meta[name="key"]');
if (given) localStorage.setItem("key", given.getAttribute("content") ?? "");
given?.remove();
if (location.search) history.replaceState(null, "", "/" + location.hash);

/**
 * @param {"GET" | "POST"} method
 * @param {string} path below /api/, with or without a query
 * @param {Fields} fields
 * @returns {Promise<string>}
 */
export async function request(method, path, fields = {}) {
  const [name, query] = path.split("?");
  const project = sessionStorage.getItem("project") ?? "";
  const form = new URLSearchParams({ project, ...Object.fromEntries(new URLSearchParams(query)), ...fields });
  const response = await fetch(method === "GET" ? `/api/${name}?${form}` : `/api/${name}`, {
    method,
    ...(method === "POST" && { body: form }),
    headers: { "X-Safety-Net-Token": localStorage.getItem("key") ?? "" },
    referrerPolicy: "same-origin", // Without this, some browsers send a null Origin.
  }).catch(() => {
    throw new Error("The dashboard has stopped. Run `safety-net gui` to start it again.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text.trim());
  return text;
}
