// Fetches a part of the page again whenever the server says that it has changed.

import { fetchPage, notice } from "./dom.js";
import { makeSortable } from "./sort.js";

const RETRY_MS = 2000;
const FOCUSABLE = "a, button, summary, [tabindex]";

/** Each child of the part, as the server sent it. @type {WeakMap<Element, string>} */
const sent = new WeakMap();

/**
 * What tells an element from the others near it, and stays the same when they change.
 * @param {Element} element
 */
function identity(element) {
  const table = element.closest("[role=region]")?.ariaLabel;
  const column = element.closest("td")?.cellIndex;
  const name = element.getAttribute("href") ?? element.ariaLabel ?? element.textContent;
  return JSON.stringify([element.tagName, table, column, name]);
}

/**
 * Replaces only the children that have changed, so that a search box keeps its text and its focus.
 * @param {HTMLElement} live
 * @param {HTMLElement} fresh
 */
function merge(live, fresh) {
  const old = [...live.children];
  let next = 0;
  for (const child of [...fresh.children]) {
    const same = old.findIndex((known, index) => index >= next && sent.get(known) === child.outerHTML);
    if (same >= 0) {
      old.slice(next, same).forEach((stale) => stale.remove());
      next = same + 1;
    } else {
      sent.set(child, child.outerHTML);
      live.insertBefore(child, old[next] ?? null);
      makeSortable(child);
    }
  }
  old.slice(next).forEach((stale) => stale.remove());
}

/**
 * @param {HTMLElement} live
 * @param {HTMLElement} fresh
 */
function show(live, fresh) {
  const focused = document.activeElement;
  const focusedIdentity = focused && live.contains(focused) ? identity(focused) : undefined;
  const scrolled = [...live.querySelectorAll(".scroll")].map((part) => part.scrollLeft);
  merge(live, fresh);
  live.querySelectorAll(".scroll").forEach((part, index) => (part.scrollLeft = scrolled[index] ?? 0));
  if (focusedIdentity && !focused?.isConnected) {
    const twin = [...live.querySelectorAll(FOCUSABLE)].find((element) => identity(element) === focusedIdentity);
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  }
}

/** @param {HTMLElement} live before any script has changed it */
export function follow(live) {
  for (const child of live.children) sent.set(child, child.outerHTML);
  const outOfTouch = notice("The server cannot be reached, so this page may be out of date. It keeps trying.");
  /** @type {EventSource | undefined} */
  let events;
  let retry = 0;
  let updates = Promise.resolve();
  let isWaiting = false;

  async function update() {
    isWaiting = false;
    const url = new URL(location.href);
    url.searchParams.set("live", "true");
    const fresh = (await fetchPage(url)).getElementById("live");
    if (!fresh) return tryAgain();
    outOfTouch.remove();
    show(live, fresh);
    if (!fresh.dataset.events) {
      delete live.dataset.events;
      listen();
    }
  }

  // The first event of each connection brings the page up to date.
  function tryAgain() {
    events?.close();
    live.before(outOfTouch);
    clearTimeout(retry);
    retry = setTimeout(listen, RETRY_MS);
  }

  // A browser has few connections to a server, so a hidden tab gives its own back.
  function listen() {
    events?.close();
    clearTimeout(retry);
    if (document.hidden || !live.dataset.events) return;
    events = new EventSource(live.dataset.events);
    events.addEventListener("message", () => {
      if (!isWaiting) updates = updates.then(update);
      isWaiting = true;
    });
    // A browser itself connects again after a connection has ended, but not after an answer such as a proxy's 502.
    events.addEventListener("error", () => events?.readyState === EventSource.CLOSED && tryAgain());
  }

  document.addEventListener("visibilitychange", listen);
  listen();
}
