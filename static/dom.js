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
 * Fetches a page from the server, and gives its element with this id.
 * @param {string} id
 * @param {string | URL} url
 * @param {RequestInit} [options]
 * @returns {Promise<HTMLElement | null>} null if the server is away or refuses
 */
export async function fetchPart(id, url, options) {
  const text = await fetch(url, options).then((answer) => answer.text()).catch(() => "");
  return new DOMParser().parseFromString(text, "text/html").getElementById(id);
}
