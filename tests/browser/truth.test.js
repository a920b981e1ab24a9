// Pages say what is true: of the past, of large tables, and when something fails. nginx stands before the server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { audit, launch, serve, stop } from "./support.js";

const MEMBERS = 260;
const CONFIG = `
[limits]
submissions_per_hour = 9999
push_off_percent = 100
[hills.large]
preset = "nano"
unlimited = true
rounds = 2
[hills.long]
preset = "nano"
max_cycles = 1100000
rounds = 1
[hills.melee]
preset = "nano"
melee = "W/S"
slots = 2
rounds = 4
[hills.small]
preset = "diversity"
rounds = 10
slots = 3
`;
const folder = mkdtempSync(join(tmpdir(), "corehill-"));
let server, nginx, browser, baseURL;

async function enter(hill, body, query = "") {
  return (await fetch(`${server.url}/api/hills/${hill}/challenges?wait=30${query}`, { method: "POST", body })).json();
}

const stone = (name, step) => `;name ${name}\n;show source\nadd #${step}, 3\nmov 2, @2\njmp -2\ndat 0, 0`;

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** With the `location` that the manual shows. */
async function startNginx() {
  const [, location] = readFileSync("docs/hosting.md", "utf8").match(/```nginx\n([^`]*)```/);
  const port = await freePort();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`);
  const site = `server { listen 127.0.0.1:${port}; ${location.replace("http://127.0.0.1:8000", server.url)} }`;
  const config = `daemon off; master_process off; pid ${folder}/nginx.pid; events {}
    http { access_log off; ${paths.join(" ")} ${site} }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  nginx = spawn("/usr/sbin/nginx", ["-e", join(folder, "nginx.log"), "-c", join(folder, "nginx.conf")]);
  baseURL = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${baseURL}/healthz`).catch(() => null))) {
    assert.equal(nginx.exitCode, null);
    await sleep(20);
  }
}

/** Runs `use` while the server is down and nginx answers 502. */
async function whileDown(use, config = CONFIG) {
  await server.stop();
  try {
    await use();
  } finally {
    writeFileSync(join(folder, "corehill.toml"), config);
    server = await serve(folder, new URL(server.url).port);
  }
}

async function visit(path, use) {
  const context = await browser.newContext({ baseURL });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  const page = await context.newPage();
  await page.goto(path);
  await use(page);
  await context.close();
  assert.deepEqual(faults, []);
}

const rows = (page) => page.locator("table").first().locator("tbody tr").allInnerTexts();

before(async () => {
  writeFileSync(join(folder, "corehill.toml"), CONFIG);
  server = await serve(folder);
  await startNginx();
  browser = await launch();
  for (let number = 1; number <= MEMBERS; number++) await enter("large", stone(`W${1000 + number}`, number));
});

after(async () => {
  await browser?.close();
  await stop(nginx);
  await server.stop();
  rmSync(folder, { recursive: true });
});

test("a past turn is shown as it was, even after the rules have changed", () =>
  visit("/hills/small", async (page) => {
    const days = [];
    for (const step of [4, 7, 12, 333, 95]) {
      await enter("small", stone(`Stone ${step} with a name that fills its column`, step));
      await page.reload();
      days.push([await rows(page), await page.locator("p.quiet").first().innerText()]);
      assert.equal((await page.content()).includes("next to go"), days.length >= 3);
    }
    await whileDown(() => {}, `${CONFIG}rule = "score"\nscore_self_fight = false`);
    for (const [turn, [table, heading]] of days.entries()) {
      await page.goto(`/hills/small?turn=${turn + 1}`);
      assert.deepEqual([await rows(page), await page.locator("p.quiet").first().innerText()], [table, heading]);
    }
    await page.goto("/hills/small?turn=2");
    await page.getByRole("link", { name: "classic table" }).click();
    assert.equal((await page.innerText("body")).trim().split("\n").length, 3);

    await page.goto("/hills/small/history");
    const isCut = (cell) => [cell, ...cell.children].some((part) => part.scrollWidth > part.clientWidth + 1);
    const went = page.locator("table").first().locator("tbody tr").first().locator("td").nth(3);
    assert.match(await went.innerText(), /fills its column/);
    assert.equal(await went.evaluate(isCut), false);

    await page.goto("/hills/small/what-if?slots=1");
    await page.getByRole("heading", { name: "Would be gone" }).waitFor();
    await audit(page);
    const csv = await page.request.get(await page.getByRole("link", { name: "CSV" }).last().getAttribute("href"));
    assert.match(await csv.text(), /^Real rank,Warrior/);
  }));

test("every tab of a large hill's past opens", () =>
  visit("/hills/large?turn=120", async (page) => {
    const tabs = await page.locator("nav.tabs a").evaluateAll((links) => links.map((link) => link.href));
    assert.ok(tabs.filter((tab) => tab.includes("turn=120")).length >= 6);
    for (const tab of tabs) {
      assert.equal((await page.goto(tab)).status(), 200, tab);
      if (tab.includes("turn=120")) await page.getByText("120 warriors, no limit").waitFor();
      assert.doesNotMatch(await page.content(), /would go|next to go/);
    }
  }));

test("a paged table sorts, searches and downloads all its rows", () =>
  visit("/hills/large", async (page) => {
    for (const first of ["W1001", `W${1000 + MEMBERS}`]) {
      await page.getByRole("button", { name: /^Warrior/ }).click();
      await page.locator("tbody tr").first().getByText(first).waitFor();
    }
    await page.getByRole("searchbox").fill("  w1017 ");
    await page.getByRole("button", { name: "Search" }).click();
    await page.waitForURL(/q=/);
    assert.equal((await rows(page)).length, 1);
    for (const tab of ["matrix", "distances", "history"]) {
      await page.goto(`/hills/large/${tab}`);
      const csv = await page.request.get(await page.getByRole("link", { name: "CSV" }).first().getAttribute("href"));
      assert.equal((await csv.text()).trim().split("\n").length, 1 + MEMBERS, tab);
    }
  }));

test("live updates keep the search box, and go on after a restart behind nginx", () =>
  visit("/hills/large", async (page) => {
    await page.evaluate(() => (globalThis.isSamePage = true));
    await page.getByRole("searchbox").fill("half a na");
    await enter("large", stone("Before", 3));
    await page.getByText(`${MEMBERS + 1} warriors`).waitFor();
    await whileDown(async () => {
      await page.waitForResponse((response) => response.status() === 502);
      await page.getByText("may be out of date").waitFor();
    });
    await enter("large", stone("After", 5));
    await page.getByText(`${MEMBERS + 2} warriors`).waitFor();
    assert.equal(await page.getByText("may be out of date").count(), 0);
    await page.keyboard.type("me");
    assert.equal(await page.getByRole("searchbox").inputValue(), "half a name");
    assert.ok(await page.evaluate(() => globalThis.isSamePage));
  }));

test("a check or a trial that fails says so, and leaves no old answer", () =>
  visit("/submit?hill=small", async (page) => {
    await page.fill("#source", ";name Dud\ndat 0, 0");
    await page.getByText("dies at once").waitFor();
    assert.doesNotMatch(await page.innerText("#feedback"), /behaves as|score of/);
    await whileDown(async () => {
      await page.getByRole("button", { name: "Check" }).click();
      await page.getByText("It could not be checked. The server cannot be reached").waitFor();
      assert.doesNotMatch(await page.innerText("#feedback"), /Dud/);
      await page.getByRole("button", { name: "Try it" }).click();
      await page.getByText("It could not be tried").waitFor();
    });
  }));

test("a replay says when it is cut, and when it cannot be loaded", async () => {
  const a = await enter("long", ";show source\njmp 0");
  const b = await enter("long", ";show source\njmp 0, 1");
  await visit(`/compare?a=${a.warrior}&b=${b.warrior}`, async (page) => {
    await page.getByRole("link", { name: "Watch them fight" }).click();
    await page.getByText("Turn 0 of 2000000").waitFor();
    await page.locator("#turn").press("End");
    await page.getByText("the recording stops here, but the round went on").waitFor();
    await page.route("**/api/rounds/**", (route) => route.abort());
    await page.reload();
    await page.getByText("The replay could not be loaded").waitFor();
  });
});

test("a warrior's page, a melee's history and a mistyped link say what is so", () =>
  visit("/hills/small?turn=4x", async (page) => {
    await page.getByText("The link is mistyped or cut short: `turn` must be a whole number.").waitFor();
    const tested = await enter("melee", "mov 0, 1", "&test=true");
    await page.goto(`/warriors/${tested.warrior}`);
    await page.getByText("It was only a test").waitFor();
    await enter("melee", "jmp 0");
    await enter("melee", "jmp 0, 1");
    const failed = await enter("melee", "dat 0");
    await page.goto(`/warriors/${failed.warrior}`);
    await page.getByText("It never entered, because").waitFor();
    await audit(page);
    await page.goto("/hills/melee/history");
    assert.doesNotMatch(await page.innerText("main"), /A star/);
  }));
