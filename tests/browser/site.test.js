// The site in headless Chromium, against the release build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { COREHILL, audit, launch, serve } from "./support.js";

const STONE = ";name Pebble\n;assert 1\nadd #4, 3\nmov 2, @2\njmp -2\ndat 0, 0";
const folder = mkdtempSync(join(tmpdir(), "corehill-"));
let server, browser, baseURL;

before(async () => {
  writeFileSync(join(folder, "corehill.toml"), "[hills.diversity]\nstarters = true\n[hills.nano]\n");
  server = await serve(folder);
  baseURL = server.url;
  browser = await launch();
  await fetch(`${baseURL}/api/hills/diversity/challenges?wait=30&test=true`, { method: "POST", body: STONE });
});

after(async () => {
  await browser?.close();
  await server.stop();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on a new page, and fails on any console error or request to another host. */
async function visit(options, use) {
  const context = await browser.newContext({ baseURL, ...options });
  const faults = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => request.url().startsWith(baseURL) || faults.push(request.url()));
  await use(await context.newPage(), context);
  await context.close();
  assert.deepEqual(faults, []);
}

const admin = (chore) => execFileSync(COREHILL, ["admin", chore, "diversity"], { cwd: folder });

test("a player writes a warrior, sees its verdict arrive, signs in and steps a replay", () =>
  visit({}, async (page, context) => {
    const standings = await context.newPage();
    await standings.goto("/hills/diversity");
    await page.goto("/submit");
    await page.fill("#source", STONE.replace("mov", "mvo"));
    await page.getByText("`mvo` is not an opcode").waitFor();
    await audit(page);
    await page.fill("#source", STONE);
    await page.getByText("Pebble assembles for diversity").waitFor();
    await page.getByRole("button", { name: "Try it" }).click();
    await page.getByText("public warriors it scores").waitFor();

    await page.fill("#author", "Ann");
    await page.fill("#password", "a secret");
    admin("pause");
    await page.getByRole("button", { name: "Submit" }).click();
    await page.getByText("ahead of it").waitFor();
    await page.evaluate(() => (globalThis.isSamePage = true));
    admin("resume");
    assert.match(await page.textContent("#verdict"), /^Pebble enters at rank/);
    assert.ok(await page.evaluate(() => globalThis.isSamePage));
    await audit(page);
    await standings.locator("table").getByRole("link", { name: "Pebble" }).first().waitFor();

    await page.goto("/account");
    await page.fill("#name", "Ann");
    await page.fill("#password", "a secret");
    await page.getByRole("button", { name: "Sign in" }).click();
    await audit(page);
    await page.getByRole("link", { name: "Pebble" }).click();
    await page.selectOption("#other", { label: "Pilgrim" });
    await page.getByRole("button", { name: "Compare" }).click();
    await audit(page);
    await page.getByRole("link", { name: "Watch them fight" }).click();
    await page.getByText("Turn 0 of").waitFor();
    await page.click("#step");
    await page.fill("#address", "3");
    assert.match(await page.textContent("#cells"), /3 {2}DAT.F {2}\$ {5}0, \$ {5}4/);
    await page.click("#back");
    assert.match(await page.textContent("#cells"), /3 {2}DAT.F {2}\$ {5}0, \$ {5}0/);
    await page.selectOption("#speed", "100000");
    await page.click("#play");
    await page.getByText(/Turn \d+ of \d+: (a tie|\w+ wins)/).waitFor();
    await audit(page);
  }));

test("on a phone, the form shows a trial's result and the chosen hill's starters", () =>
  visit({ viewport: { width: 390, height: 800 } }, async (page) => {
    await page.goto("/submit?starter=first");
    await page.getByRole("button", { name: "Try it" }).click();
    const { y } = await page.getByText("public warriors it scores").boundingBox();
    assert.ok(y >= -1 && y < 800, `at ${y}`);
    await page.selectOption("#hill", "nano");
    await page.locator("#starters").getByRole("link", { name: "Grit" }).waitFor();
  }));

test("tables sort", () =>
  visit({}, async (page) => {
    await page.goto("/hills/diversity");
    await page.getByRole("button", { name: "Ties" }).click();
    const ties = (await page.locator("td:nth-child(11)").allTextContents()).map(Number);
    assert.deepEqual(ties, ties.toSorted((a, b) => b - a));
    assert.ok(ties[0] > ties.at(-1));
  }));

test("a first warrior gets its verdict without JavaScript", () =>
  visit({ javaScriptEnabled: false }, async (page) => {
    await page.goto("/first-warrior");
    await page.getByRole("link", { name: "Open it in the form" }).click();
    await page.getByRole("button", { name: "Check" }).click();
    await page.getByText("My first stone assembles").waitFor();
    await page.getByRole("button", { name: "Submit" }).click();
    assert.match(await page.textContent("#verdict"), /^My first stone enters/);
  }));

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]]) {
  test(`every page is accessible and fits, ${colorScheme} at ${width} pixels`, () =>
    visit({ colorScheme, viewport: { width, height: 800 } }, async (page) => {
      const tabs = ["", "/map", "/discriminants", "/distances", "/matrix", "/history", "/hall-of-fame", "/what-if"];
      const { warriors } = await (await fetch(`${baseURL}/api/hills/diversity`)).json();
      const others = ["/", "/queue", "/submit", "/first-warrior", "/account", "/authors/corehill", `/warriors/${warriors[0].id}`];
      for (const path of [...others, ...tabs.map((tab) => `/hills/diversity${tab}`)]) {
        await page.goto(path);
        await audit(page);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), path);
      }
    }));
}

/** Claims a name with a secret warrior, and signs the page in. Gives the path of the warrior's page. */
async function signIn(page, name) {
  const body = `;name ${name}'s gem\n;author ${name}\n;password a secret\njmp 0 ; hidden-marker`;
  const { warrior } = await (await fetch(`${baseURL}/api/hills/nano/challenges?wait=30`, { method: "POST", body })).json();
  await page.goto("/account");
  await page.fill("#name", name);
  await page.fill("#password", "a secret");
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  return `/warriors/${warrior}`;
}

/** Clicks a form's button twice, the second time when the server has acted and the page has not yet heard. */
async function clickTwice(page, name) {
  await page.getByRole("button", { name, exact: true }).evaluate(async (button) => {
    const fields = new FormData(button.form);
    const body = button.form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    await fetch(button.form.action, { method: "POST", body, redirect: "manual" });
  });
  await page.getByRole("button", { name, exact: true }).dblclick();
}

test("a second click or a reload does nothing twice, and warnings are shown", () =>
  visit({}, async (page) => {
    await signIn(page, "Bea");
    await page.goto("/submit?hill=nano");
    await page.fill("#source", ";name Twice\n;kill Nothing\njmp 0");
    await clickTwice(page, "Submit");
    await page.getByText("Twice enters").waitFor();
    await page.getByText("`;kill Nothing` matches none").waitFor();
    await audit(page);

    await page.goto("/account");
    assert.equal(await page.getByRole("link", { name: "Twice" }).count(), 1);
    await page.fill("#label", "script");
    await clickTwice(page, "Make a token");
    await page.getByText("Your new token").waitFor();
    await page.reload();
    assert.equal(await page.getByText("Your new token").count(), 0);
    assert.equal(await page.getByRole("button", { name: "Revoke" }).count(), 1);

    await page.fill("#old", "a secret");
    await page.fill("#new", "another");
    await clickTwice(page, "Change it");
    await page.getByText("Your password is changed").waitFor();
    await page.reload();
    assert.equal(await page.getByText("unchanged").count(), 0);
    await page.getByRole("button", { name: "Sign out" }).waitFor();
  }));

test("after signing out, Back shows no secret source", () =>
  visit({}, async (page) => {
    const warrior = await signIn(page, "Cy");
    await page.goto("/submit?hill=nano");
    await page.fill("#source", "jmp 0 ; hidden-marker");
    await page.goto(warrior);
    await page.getByText("hidden-marker").waitFor();
    await page.getByRole("link", { name: "Account" }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("button", { name: "Sign in" }).waitFor();
    while (!page.url().includes("/submit")) {
      await page.goBack();
      assert.ok(!(await page.content()).includes("hidden-marker"), page.url());
    }
    assert.equal(await page.inputValue("#source"), "");
  }));

test("a form whose session has ended keeps its text, and enters nothing", async () => {
  const context = await browser.newContext({ baseURL });
  const page = await context.newPage();
  await signIn(page, "Di");
  await page.goto("/submit?hill=nano");
  await page.fill("#source", ";name Late\njmp 0");
  await context.clearCookies();
  await page.getByRole("button", { name: "Submit" }).click();
  await page.getByText("You were signed out").waitFor();
  assert.equal(await page.inputValue("#source"), ";name Late\njmp 0");
  await page.fill("#password", "a secret");
  await page.getByRole("button", { name: "Submit" }).click();
  await page.getByText("By Di · sent").waitFor();
  await context.close();
});
