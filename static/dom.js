/**
 * The element that a page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Fetches a page from the server. It is empty if the server is away.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 */
export async function fetchPage(url, options) {
  const text = await fetch(url, options).then((answer) => answer.text()).catch(() => "");
  return new DOMParser().parseFromString(text, "text/html");
}

/**
 * A line that says what has gone wrong.
 * @param {string} text
 */
export function notice(text) {
  return Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
}
