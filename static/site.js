// Every page: sortable tables, and a #live part that is fetched again whenever the server says that it has changed.

import { fetchPart } from "./dom.js";
import { makeSortable } from "./sort.js";

const live = document.getElementById("live");
/** The part as the server last sent it. */
let sent = live?.innerHTML;
/** @type {EventSource | undefined} */
let events;
let updates = Promise.resolve();
let isWaiting = false;

async function update() {
  isWaiting = false;
  const url = new URL(location.href);
  url.searchParams.set("live", "true");
  const fresh = await fetchPart("live", url);
  if (!live || !fresh) return;
  if (fresh.innerHTML !== sent) {
    sent = fresh.innerHTML;
    const scrolled = [...live.querySelectorAll(".scroll")].map((part) => part.scrollLeft);
    live.replaceChildren(...fresh.childNodes);
    makeSortable(live);
    live.querySelectorAll(".scroll").forEach((part, index) => (part.scrollLeft = scrolled[index] ?? 0));
  }
  if (!fresh.dataset.events) {
    delete live.dataset.events;
    events?.close();
  }
}

// A browser has few connections to a server, so a hidden tab gives its own back.
function listen() {
  events?.close();
  if (document.hidden || !live?.dataset.events) return;
  events = new EventSource(live.dataset.events);
  events.addEventListener("message", () => {
    if (!isWaiting) updates = updates.then(update);
    isWaiting = true;
  });
}

makeSortable(document);
document.addEventListener("visibilitychange", listen);
listen();
