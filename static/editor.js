// The form for a warrior: checks the source as it is typed, and tries it without leaving the page.

import { fetchPage, find, notice } from "./dom.js";
import { makeSortable } from "./sort.js";

const TYPING_PAUSE_MS = 350;

const form = find("#editor", HTMLFormElement);
const source = find("#source", HTMLTextAreaElement);
const hill = find("#hill", HTMLSelectElement);
const feedback = find("#feedback", HTMLElement);

let checkTimer = 0;
let latestRequest = 0;

/**
 * Sends the form without its password, and shows the answer unless a newer request has been sent meanwhile.
 * @param {string} intent "check" or "try"
 * @param {{ scrollToAnswer?: boolean }} [options]
 */
async function askForFeedback(intent, { scrollToAnswer = false } = {}) {
  clearTimeout(checkTimer);
  const body = new FormData(form);
  body.delete("password");
  body.set("intent", intent);

  latestRequest += 1;
  const request = latestRequest;
  feedback.ariaBusy = "true";
  const page = await fetchPage("/submit", { method: "POST", body });
  if (request !== latestRequest) return;

  feedback.ariaBusy = null;
  const answer = page.getElementById("feedback")?.childNodes ?? [failureNotice(intent, page)];
  feedback.replaceChildren(...answer);
  makeSortable(feedback);
  if (scrollToAnswer) feedback.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} intent
 * @param {Document} page what came in place of the answer
 */
function failureNotice(intent, page) {
  const failure = intent === "try" ? "It could not be tried." : "It could not be checked.";
  const cause = page.getElementById("refusal")?.textContent ?? "The server cannot be reached. Try again shortly.";
  return notice(`${failure} ${cause}`);
}

/** @param {Event} event */
function checkAfterPause({ target }) {
  const changesTheCheck = target instanceof Element && target.matches("#source, #hill, #file");
  if (!changesTheCheck) return;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => askForFeedback("check"), TYPING_PAUSE_MS);
}

/**
 * The buttons that check and try have their intent as their value. The one that submits has none, and leaves the page.
 * @param {SubmitEvent} event
 */
function answerInPlace(event) {
  const intent = event.submitter instanceof HTMLButtonElement ? event.submitter.value : "";
  if (!intent) return;
  event.preventDefault();
  // On a phone the buttons are far below the answer.
  void askForFeedback(intent, { scrollToAnswer: true });
}

async function showStartersOfHill() {
  const page = await fetchPage(`/submit?hill=${hill.value}`);
  const starters = page.getElementById("starters")?.childNodes ?? [];
  find("#starters", HTMLElement).replaceChildren(...starters);
}

/** A chosen file is sent in place of the text, so typing must set it aside. */
function forgetFile() {
  find("#file", HTMLInputElement).value = "";
}

/** The Back button brings the text back, which is right unless its author has signed out since. */
function clearTextOfOtherAuthor() {
  const author = find("#signed-in-as", HTMLInputElement).value;
  const earlierAuthor = history.state?.author;
  if (earlierAuthor && earlierAuthor !== author) form.reset();
  history.replaceState({ author }, "");
}

function checkUnlessAnswered() {
  if (source.value.trim() && !feedback.textContent?.trim()) void askForFeedback("check");
}

form.addEventListener("input", checkAfterPause);
form.addEventListener("submit", answerInPlace);
hill.addEventListener("change", showStartersOfHill);
source.addEventListener("input", forgetFile);
addEventListener("pageshow", () => {
  clearTextOfOtherAuthor();
  checkUnlessAnswered();
});
