// The form: checks the source as it is typed, and tries it without leaving the page.

import { fetchPart, find } from "./dom.js";
import { makeSortable } from "./sort.js";

const PAUSE_MS = 350;
const form = find("#editor", HTMLFormElement);
const source = find("#source", HTMLTextAreaElement);
const feedback = find("#feedback", HTMLElement);
let timer = 0;
let latest = 0;

/**
 * @param {string} intent
 * @param {boolean} [isPressed] whether a button asked for it
 */
async function ask(intent, isPressed) {
  clearTimeout(timer);
  const body = new FormData(form);
  body.delete("password");
  body.set("intent", intent);
  const number = ++latest;
  feedback.ariaBusy = "true";
  const fresh = await fetchPart("feedback", "/submit", { method: "POST", body });
  if (number !== latest) return;
  feedback.ariaBusy = null;
  if (!fresh) return;
  feedback.replaceChildren(...fresh.childNodes);
  makeSortable(feedback);
  // On a phone the buttons are far below it.
  if (isPressed) feedback.firstElementChild?.scrollIntoView({ block: "nearest" });
}

form.addEventListener("input", ({ target }) => {
  if (!(target instanceof Element && target.matches("#source, #hill, #file"))) return;
  clearTimeout(timer);
  timer = setTimeout(() => ask("check"), PAUSE_MS);
});

const hill = find("#hill", HTMLSelectElement);
hill.addEventListener("change", async () => {
  const fresh = await fetchPart("starters", `/submit?hill=${hill.value}`);
  if (fresh) find("#starters", HTMLElement).replaceWith(fresh);
});

// A file stands in for the text, so typing again sets it aside.
source.addEventListener("input", () => (find("#file", HTMLInputElement).value = ""));

form.addEventListener("submit", (event) => {
  if (!(event.submitter instanceof HTMLButtonElement && event.submitter.value)) return;
  event.preventDefault();
  void ask(event.submitter.value, true);
});

// Back brings the text back, which is right unless its author has signed out since.
function start() {
  const author = find("#signed-in-as", HTMLInputElement).value;
  if (history.state?.author && history.state.author !== author) form.reset();
  history.replaceState({ author }, "");
  if (source.value.trim() && !feedback.textContent?.trim()) void ask("check");
}

addEventListener("pageshow", start);
