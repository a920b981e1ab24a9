// What the other scripts share.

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
 * Fetches a page from the server. The page is empty if the server cannot be reached.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 */
export async function fetchPage(url, options) {
  const text = await fetch(url, options)
    .then((answer) => answer.text())
    .catch(() => "");
  return new DOMParser().parseFromString(text, "text/html");
}

/**
 * A line that says what has gone wrong.
 * @param {string} text
 */
export function notice(text) {
  const line = document.createElement("p");
  line.className = "notice bad";
  line.role = "alert";
  line.textContent = text;
  return line;
}
