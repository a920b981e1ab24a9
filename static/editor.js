// The form: checks the source as it is typed, and tries it without leaving the page.

import { fetchPage, find, notice } from "./dom.js";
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
  const page = await fetchPage("/submit", { method: "POST", body });
  if (number !== latest) return;
  feedback.ariaBusy = null;
  feedback.replaceChildren(...(page.getElementById("feedback")?.childNodes ?? [failure(intent, page)]));
  makeSortable(feedback);
  // On a phone the buttons are far below it.
  if (isPressed) feedback.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} intent
 * @param {Document} page what came in place of the answer
 */
function failure(intent, page) {
  const cause = page.getElementById("refusal")?.textContent ?? "The server cannot be reached. Try again shortly.";
  return notice(`${intent === "try" ? "It could not be tried." : "It could not be checked."} ${cause}`);
}

form.addEventListener("input", ({ target }) => {
  if (!(target instanceof Element && target.matches("#source, #hill, #file"))) return;
  clearTimeout(timer);
  timer = setTimeout(() => ask("check"), PAUSE_MS);
});

const hill = find("#hill", HTMLSelectElement);
hill.addEventListener("change", async () => {
  const fresh = (await fetchPage(`/submit?hill=${hill.value}`)).getElementById("starters");
  find("#starters", HTMLElement).replaceChildren(...(fresh?.childNodes ?? []));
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
