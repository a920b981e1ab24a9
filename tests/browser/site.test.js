// The site in headless Chromium, against the release build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  COREHILL,
  assertAccessible,
  assertStillMarked,
  button,
  enter,
  launchBrowser,
  link,
  markPage,
  serve,
} from "./support.js";

const CONFIG = "[hills.diversity]\nstarters = true\n[hills.nano]\n";
const PEBBLE = ";name Pebble\n;assert 1\nadd #4, 3\nmov 2, @2\njmp -2\ndat 0, 0";
const PASSWORD = "a secret";

const folder = mkdtempSync(join(tmpdir(), "corehill-"));
let server;
let browser;

before(async () => {
  server = await serve(folder, CONFIG);
  browser = await launchBrowser();
  // This is judged after the starters, so it returns once they are on the hill.
  await enter(server, "diversity", PEBBLE, { isTest: true });
});

after(async () => {
  await browser?.close();
  await server.stop();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on a new page, and fails on any console error or request to another host. */
async function withPage(options, use) {
  const context = await browser.newContext({ baseURL: server.url, ...options });
  const faults = [];
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(message.text());
  });
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    if (!request.url().startsWith(server.url)) faults.push(request.url());
  });
  await use(await context.newPage());
  await context.close();
  assert.deepEqual(faults, []);
}

function admin(...words) {
  execFileSync(COREHILL, ["admin", ...words], { cwd: folder });
}

async function signIn(page, name) {
  await page.goto("/account");
  await page.fill("#name", name);
  await page.fill("#password", PASSWORD);
  await button(page, "Sign in").click();
  await button(page, "Sign out").waitFor();
}

/** Claims a name with a secret warrior, and signs the page in. Gives the path of the warrior's page. */
async function signInAsNewAuthor(page, name) {
  const source = `;name ${name}'s gem\n;author ${name}\n;password ${PASSWORD}\njmp 0 ; hidden-marker`;
  const { warrior } = await enter(server, "nano", source);
  await signIn(page, name);
  return `/warriors/${warrior}`;
}

/** Sends a form once behind the page's back, as a click whose answer has not come yet, and then double-clicks. */
async function clickRepeatedly(page, name) {
  const submitter = page.getByRole("button", { name, exact: true });
  await submitter.evaluate(async ({ form }) => {
    const fields = new FormData(form);
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    await fetch(form.action, { method: "POST", body, redirect: "manual" });
  });
  await submitter.dblclick();
}

async function writeAndTryPebble(page) {
  await page.goto("/submit");
  await page.fill("#source", PEBBLE.replace("mov", "mvo"));
  await page.getByText("`mvo` is not an opcode").waitFor();
  await assertAccessible(page);
  await page.fill("#source", PEBBLE);
  await page.getByText("Pebble assembles for diversity").waitFor();
  await button(page, "Try it").click();
  await page.getByText("public warriors it scores").waitFor();
}

async function submitAndSeeVerdictArrive(page, author) {
  await page.fill("#author", author);
  await page.fill("#password", PASSWORD);
  // The pause makes sure that the page opens before there is a verdict.
  admin("pause", "diversity");
  await button(page, "Submit").click();
  await page.getByText("ahead of it").waitFor();
  await markPage(page);
  admin("resume", "diversity");
  assert.match(await page.textContent("#verdict"), /^Pebble enters at rank/);
  await assertStillMarked(page);
  await assertAccessible(page);
}

async function openReplayAgainstPilgrim(page) {
  await link(page, "Pebble").click();
  await page.selectOption("#other", { label: "Pilgrim" });
  await button(page, "Compare").click();
  await assertAccessible(page);
  await link(page, "Watch them fight").click();
  await page.getByText("Turn 0 of").waitFor();
}

/** Pebble's first instruction adds 4 to the cell at 3. */
async function stepForwardAndBack(page) {
  await page.click("#step");
  await page.fill("#address", "3");
  assert.match(await page.textContent("#cells"), /3 {2}DAT.F {2}\$ {5}0, \$ {5}4/);
  await page.click("#back");
  assert.match(await page.textContent("#cells"), /3 {2}DAT.F {2}\$ {5}0, \$ {5}0/);
}

async function playToTheEnd(page) {
  await page.selectOption("#speed", "100000");
  await page.click("#play");
  await page.getByText(/Turn \d+ of \d+: (a tie|\w+ wins)/).waitFor();
  await assertAccessible(page);
}

test("a player writes a warrior, sees its verdict arrive, signs in and steps a replay", () =>
  withPage({}, async (page) => {
    const standings = await page.context().newPage();
    await standings.goto("/hills/diversity");

    await writeAndTryPebble(page);
    await submitAndSeeVerdictArrive(page, "Ann");
    await link(standings.locator("table"), "Pebble").first().waitFor();

    await signIn(page, "Ann");
    await assertAccessible(page);
    await openReplayAgainstPilgrim(page);
    await stepForwardAndBack(page);
    await playToTheEnd(page);
  }));

const PHONE = { viewport: { width: 390, height: 800 } };

test("on a phone, a trial's result scrolls into view", () =>
  withPage(PHONE, async (page) => {
    await page.goto("/submit?starter=first");

    await button(page, "Try it").click();

    const { y } = await page.getByText("public warriors it scores").boundingBox();
    assert.ok(y >= -1, `above the screen, at ${y}`);
    assert.ok(y < PHONE.viewport.height, `below the screen, at ${y}`);
  }));

test("the form offers the starters of the chosen hill", () =>
  withPage(PHONE, async (page) => {
    await page.goto("/submit?starter=first");

    await page.selectOption("#hill", "nano");

    await link(page.locator("#starters"), "Grit").waitFor();
  }));

test("a column of numbers sorts from the largest down", () =>
  withPage({}, async (page) => {
    await page.goto("/hills/diversity");

    await button(page, "Ties").click();

    const texts = await page.locator("td:nth-child(11)").allTextContents();
    const ties = texts.map(Number);
    const largestFirst = ties.toSorted((a, b) => b - a);
    assert.deepEqual(ties, largestFirst);
    assert.notEqual(ties[0], ties.at(-1));
  }));

test("a first warrior gets its verdict without JavaScript", () =>
  withPage({ javaScriptEnabled: false }, async (page) => {
    await page.goto("/first-warrior");
    await link(page, "Open it in the form").click();
    await button(page, "Check").click();
    await page.getByText("My first stone assembles").waitFor();

    await button(page, "Submit").click();

    assert.match(await page.textContent("#verdict"), /^My first stone enters/);
  }));

async function pathOfEachPage() {
  const answer = await fetch(`${server.url}/api/hills/diversity`);
  const { warriors } = await answer.json();
  const tabs = ["", "/map", "/discriminants", "/distances", "/matrix", "/history", "/hall-of-fame", "/what-if"];
  return [
    "/",
    "/queue",
    "/submit",
    "/first-warrior",
    "/account",
    "/authors/corehill",
    `/warriors/${warriors[0].id}`,
    ...tabs.map((tab) => `/hills/diversity${tab}`),
  ];
}

const SCREENS = [
  { colorScheme: "light", viewport: { width: 1440, height: 800 } },
  { colorScheme: "dark", ...PHONE },
];

for (const screen of SCREENS) {
  test(`every page is accessible and fits, ${screen.colorScheme} at ${screen.viewport.width} pixels`, () =>
    withPage(screen, async (page) => {
      for (const path of await pathOfEachPage()) {
        await page.goto(path);

        await assertAccessible(page);
        const fits = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
        assert.ok(fits, `${path} is wider than the screen`);
      }
    }));
}

test("repeated clicks submit a warrior once, and its warnings are shown", () =>
  withPage({}, async (page) => {
    await signInAsNewAuthor(page, "Bea");
    await page.goto("/submit?hill=nano");
    await page.fill("#source", ";name Twice\n;kill Nothing\njmp 0");

    await clickRepeatedly(page, "Submit");

    await page.getByText("Twice enters").waitFor();
    await page.getByText("`;kill Nothing` matches none").waitFor();
    await assertAccessible(page);
    await page.goto("/account");
    assert.equal(await link(page, "Twice").count(), 1);
  }));

test("repeated clicks make one token, and a reload does not show it again", () =>
  withPage({}, async (page) => {
    await signInAsNewAuthor(page, "Tom");
    await page.fill("#label", "script");

    await clickRepeatedly(page, "Make a token");

    await page.getByText("Your new token").waitFor();
    await page.reload();
    assert.equal(await page.getByText("Your new token").count(), 0);
    assert.equal(await button(page, "Revoke").count(), 1);
  }));

test("repeated clicks and a reload change a password without an error", () =>
  withPage({}, async (page) => {
    await signInAsNewAuthor(page, "Pat");
    await page.fill("#old", PASSWORD);
    await page.fill("#new", "another");

    await clickRepeatedly(page, "Change it");

    await page.getByText("Your password is changed").waitFor();
    await page.reload();
    assert.equal(await page.getByText("unchanged").count(), 0);
    await button(page, "Sign out").waitFor();
  }));

test("after signing out, Back shows no secret source", () =>
  withPage({}, async (page) => {
    const warriorPath = await signInAsNewAuthor(page, "Cy");
    await page.goto("/submit?hill=nano");
    await page.fill("#source", "jmp 0 ; hidden-marker");
    await page.goto(warriorPath);
    await page.getByText("hidden-marker").waitFor();

    await link(page, "Account").click();
    await button(page, "Sign out").click();
    await button(page, "Sign in").waitFor();

    while (!page.url().includes("/submit")) {
      await page.goBack();
      assert.doesNotMatch(await page.content(), /hidden-marker/, page.url());
    }
    assert.equal(await page.inputValue("#source"), "");
  }));

test("a form whose session has ended keeps its text, and can be sent with the password", async () => {
  // The browser logs the refusal as an error, on which `withPage` would fail.
  const context = await browser.newContext({ baseURL: server.url });
  const page = await context.newPage();
  await signInAsNewAuthor(page, "Di");
  await page.goto("/submit?hill=nano");
  await page.fill("#source", ";name Late\njmp 0");

  await context.clearCookies();
  await button(page, "Submit").click();

  await page.getByText("You were signed out").waitFor();
  assert.equal(await page.inputValue("#source"), ";name Late\njmp 0");
  await page.fill("#password", PASSWORD);
  await button(page, "Submit").click();
  await page.getByText("By Di · sent").waitFor();
  await context.close();
});
