// Fetches the live part of a page again whenever the server says that it has changed.

import { fetchPage, notice } from "./dom.js";
import { makeSortable } from "./sort.js";

const RETRY_MS = 2000;
const FOCUSABLE = "a, button, summary, [tabindex]";

/**
 * The HTML of each child of the live part as the server sent it, before any script changed it.
 * @type {WeakMap<Element, string>}
 */
const sentHtml = new WeakMap();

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

/** @param {Element[]} elements */
function removeAll(elements) {
  for (const element of elements) element.remove();
}

/**
 * Replaces only the children that have changed, so that a search box keeps its text and its focus.
 * @param {HTMLElement} live
 * @param {HTMLElement} fresh
 */
function replaceChangedChildren(live, fresh) {
  let unmatched = [...live.children];
  for (const child of [...fresh.children]) {
    const match = unmatched.findIndex((old) => sentHtml.get(old) === child.outerHTML);
    if (match >= 0) {
      removeAll(unmatched.slice(0, match));
      unmatched = unmatched.slice(match + 1);
    } else {
      sentHtml.set(child, child.outerHTML);
      live.insertBefore(child, unmatched[0] ?? null);
      makeSortable(child);
    }
  }
  removeAll(unmatched);
}

/** @param {HTMLElement} live */
function scrollingParts(live) {
  return [...live.querySelectorAll(".scroll")];
}

/**
 * @param {HTMLElement} live
 * @param {string} wanted
 */
function focusByIdentity(live, wanted) {
  const match = [...live.querySelectorAll(FOCUSABLE)].find((element) => identity(element) === wanted);
  if (match instanceof HTMLElement) match.focus({ preventScroll: true });
}

/**
 * Shows the fresh content, and keeps the reader's focus and how far each table is scrolled.
 * @param {HTMLElement} live
 * @param {HTMLElement} fresh
 */
function show(live, fresh) {
  const focused = document.activeElement;
  const focusedIdentity = focused && live.contains(focused) ? identity(focused) : undefined;
  const scrollOffsets = scrollingParts(live).map((part) => part.scrollLeft);

  replaceChangedChildren(live, fresh);

  for (const [index, part] of scrollingParts(live).entries()) {
    part.scrollLeft = scrollOffsets[index] ?? 0;
  }
  if (focusedIdentity && !focused?.isConnected) focusByIdentity(live, focusedIdentity);
}

/** Listens to the events that the live part names in `data-events`, and updates the part on each. */
class Follower {
  /** @type {EventSource | undefined} */
  events;
  retryTimer = 0;
  /** Updates run one after another, and at most one waits for its turn. */
  updates = Promise.resolve();
  isUpdateWaiting = false;
  outOfDateNotice = notice("The server cannot be reached, so this page may be out of date. It keeps trying.");

  /** @param {HTMLElement} live */
  constructor(live) {
    this.live = live;
  }

  disconnect() {
    this.events?.close();
    clearTimeout(this.retryTimer);
  }

  /** The server starts each connection with an event, which brings the page up to date. */
  reconnect() {
    this.disconnect();
    // A browser allows few connections to one server, so a hidden tab does without.
    if (document.hidden || !this.live.dataset.events) return;
    this.events = new EventSource(this.live.dataset.events);
    this.events.addEventListener("message", () => this.queueUpdate());
    this.events.addEventListener("error", () => {
      // A browser connects again by itself after a connection has ended, but not after an answer such as a proxy's 502.
      if (this.events?.readyState === EventSource.CLOSED) this.retryLater();
    });
  }

  retryLater() {
    this.disconnect();
    this.live.before(this.outOfDateNotice);
    this.retryTimer = setTimeout(() => this.reconnect(), RETRY_MS);
  }

  queueUpdate() {
    if (this.isUpdateWaiting) return;
    this.isUpdateWaiting = true;
    this.updates = this.updates.then(() => this.update());
  }

  async update() {
    this.isUpdateWaiting = false;
    const url = new URL(location.href);
    url.searchParams.set("live", "true");
    const page = await fetchPage(url);
    const fresh = page.getElementById("live");
    if (!fresh) {
      this.retryLater();
      return;
    }
    this.outOfDateNotice.remove();
    show(this.live, fresh);
    // A page that will not change again, such as that of a judged challenge, names no events.
    if (!fresh.dataset.events) {
      delete this.live.dataset.events;
      this.disconnect();
    }
  }
}

/** @param {HTMLElement} live the live part, before any script has changed it */
export function follow(live) {
  for (const child of live.children) sentHtml.set(child, child.outerHTML);
  const follower = new Follower(live);
  document.addEventListener("visibilitychange", () => follower.reconnect());
  follower.reconnect();
}
