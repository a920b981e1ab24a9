// Pages say what is true: of the past, of large tables, and when something fails. nginx is in front of the server.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startNginx } from "./nginx.js";
import { assertAccessible, assertStillMarked, button, enter, launchBrowser, link, markPage, serve } from "./support.js";

/** The members of the hill `large`, which are more than fit on a page. They are called W1001, W1002 and so on. */
const MEMBERS = 260;
/** The hill `small` comes last, so that a test can add lines to its rules. */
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
let server;
let nginx;
let browser;

before(async () => {
  server = await serve(folder, CONFIG);
  nginx = await startNginx(folder, server.url);
  browser = await launchBrowser();
  for (let number = 1; number <= MEMBERS; number++) {
    await enter(server, "large", stone(`W${1000 + number}`, number));
  }
});

after(async () => {
  await browser?.close();
  await nginx?.stop();
  await server.stop();
  rmSync(folder, { recursive: true });
});

function stone(name, step) {
  return `;name ${name}\n;show source\nadd #${step}, 3\nmov 2, @2\njmp -2\ndat 0, 0`;
}

async function serveOnSamePort(config) {
  server = await serve(folder, config, new URL(server.url).port);
}

/** Runs `use` while the server is down and nginx answers 502. */
async function whileDown(use) {
  await server.stop();
  try {
    await use();
  } finally {
    await serveOnSamePort(CONFIG);
  }
}

/** Opens a path, runs `use` on the page, and fails on any error in its scripts. */
async function visit(path, use) {
  const context = await browser.newContext({ baseURL: nginx.url });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  const page = await context.newPage();
  await page.goto(path);
  await use(page);
  await context.close();
  assert.deepEqual(faults, []);
}

/** The rows of the page's first table. */
function rows(page) {
  return page.locator("table").first().locator("tbody tr");
}

async function standings(page) {
  const heading = await page.locator("p.quiet").first().innerText();
  return { heading, rows: await rows(page).allInnerTexts() };
}

async function download(page, downloadLink) {
  const answer = await page.request.get(await downloadLink.getAttribute("href"));
  return answer.text();
}

function countLines(text) {
  return text.trim().split("\n").length;
}

/** Enters five stones on the hill `small`, and gives the standings after each. */
async function playFiveTurns(page) {
  const standingsByTurn = [];
  for (const step of [4, 7, 12, 333, 95]) {
    await enter(server, "small", stone(`Stone ${step} with a name that fills its column`, step));
    await page.reload();
    standingsByTurn.push(await standings(page));
    const isFull = standingsByTurn.length >= 3;
    const html = await page.content();
    assert.equal(html.includes("next to go"), isFull);
  }
  return standingsByTurn;
}

/** Runs in the browser. */
function isCutOff(tableCell) {
  return [tableCell, ...tableCell.children].some((part) => part.scrollWidth > part.clientWidth + 1);
}

test("after five turns and a change of rules", async (t) => {
  let standingsByTurn;
  await visit("/hills/small", async (page) => {
    standingsByTurn = await playFiveTurns(page);
  });
  await server.stop();
  await serveOnSamePort(`${CONFIG}rule = "score"\nscore_self_fight = false`);

  await t.test("each past turn is shown as it was", () =>
    visit("/hills/small", async (page) => {
      for (const [index, expected] of standingsByTurn.entries()) {
        await page.goto(`/hills/small?turn=${index + 1}`);
        assert.deepEqual(await standings(page), expected);
      }
    }),
  );

  await t.test("a past turn links to its own classic table", () =>
    visit("/hills/small?turn=2", async (page) => {
      await link(page, "classic table").click();

      const table = await page.innerText("body");
      assert.equal(countLines(table), 3, table);
    }),
  );

  await t.test("the history shows the whole name of the warrior that went", () =>
    visit("/hills/small/history", async (page) => {
      const went = rows(page).first().locator("td").nth(3);

      assert.match(await went.innerText(), /fills its column/);
      assert.equal(await went.evaluate(isCutOff), false);
    }),
  );

  await t.test("a what-if lists who would be gone, and offers that as CSV", () =>
    visit("/hills/small/what-if?slots=1", async (page) => {
      await page.getByRole("heading", { name: "Would be gone" }).waitFor();

      await assertAccessible(page);
      const csv = await download(page, link(page, "CSV").last());
      assert.match(csv, /^Real rank,Warrior/);
    }),
  );
});

test("every tab of a large hill's past opens", () =>
  visit("/hills/large?turn=120", async (page) => {
    const tabs = await page.locator("nav.tabs a").evaluateAll((links) => links.map(({ href }) => href));
    const tabsOfThePast = tabs.filter((tab) => tab.includes("turn=120"));
    assert.ok(tabsOfThePast.length >= 6, tabs.join(" "));

    for (const tab of tabs) {
      const answer = await page.goto(tab);
      assert.equal(answer.status(), 200, tab);
      if (tabsOfThePast.includes(tab)) await page.getByText("120 warriors, no limit").waitFor();
      assert.doesNotMatch(await page.content(), /would go|next to go/);
    }
  }));

test("a paged table sorts and searches all its rows", () =>
  visit("/hills/large", async (page) => {
    await button(page, /^Warrior/).click();
    await rows(page).first().getByText("W1001").waitFor();

    await button(page, /^Warrior/).click();
    await rows(page).first().getByText(`W${1000 + MEMBERS}`).waitFor();

    await page.getByRole("searchbox").fill("  w1017 ");
    await button(page, "Search").click();
    await page.waitForURL(/q=/);
    assert.equal(await rows(page).count(), 1);
  }));

for (const tab of ["matrix", "distances", "history"]) {
  test(`the download of a large hill's ${tab} has all its rows`, () =>
    visit(`/hills/large/${tab}`, async (page) => {
      const csv = await download(page, link(page, "CSV").first());

      assert.equal(countLines(csv), 1 + MEMBERS);
    }));
}

test("live updates keep the search box, and go on after a restart", () =>
  visit("/hills/large", async (page) => {
    await markPage(page);
    await page.getByRole("searchbox").fill("half a na");

    await enter(server, "large", stone("Before", 3));
    await page.getByText(`${MEMBERS + 1} warriors`).waitFor();

    await whileDown(async () => {
      await page.waitForResponse((response) => response.status() === 502);
      await page.getByText("may be out of date").waitFor();
    });

    await enter(server, "large", stone("After", 5));
    await page.getByText(`${MEMBERS + 2} warriors`).waitFor();
    assert.equal(await page.getByText("may be out of date").count(), 0);

    await page.keyboard.type("me");
    assert.equal(await page.getByRole("searchbox").inputValue(), "half a name");
    await assertStillMarked(page);
  }));

async function checkDud(page) {
  await page.fill("#source", ";name Dud\ndat 0, 0");
  await page.getByText("dies at once").waitFor();
}

test("a warrior that dies at once is compared with no other", () =>
  visit("/submit?hill=small", async (page) => {
    await checkDud(page);

    assert.doesNotMatch(await page.innerText("#feedback"), /behaves as|score of/);
  }));

test("a check or a trial that fails says so, and leaves no old answer", () =>
  visit("/submit?hill=small", async (page) => {
    await checkDud(page);

    await whileDown(async () => {
      await button(page, "Check").click();
      await page.getByText("It could not be checked. The server cannot be reached").waitFor();
      assert.doesNotMatch(await page.innerText("#feedback"), /Dud/);

      await button(page, "Try it").click();
      await page.getByText("It could not be tried").waitFor();
    });
  }));

/** Opens the replay of a tie that lasts longer than a recording, and runs `use` on it. */
async function visitLongReplay(use) {
  const a = await enter(server, "long", ";show source\njmp 0");
  const b = await enter(server, "long", ";show source\njmp 0, 1");
  await visit(`/compare?a=${a.warrior}&b=${b.warrior}`, async (page) => {
    await link(page, "Watch them fight").click();
    await page.getByText("Turn 0 of 2000000").waitFor();
    await use(page);
  });
}

test("a replay says when its recording is cut short", () =>
  visitLongReplay(async (page) => {
    await page.locator("#turn").press("End");

    await page.getByText("the recording stops here, but the round went on").waitFor();
  }));

test("a replay says when it cannot be loaded", () =>
  visitLongReplay(async (page) => {
    await page.route("**/api/rounds/**", (route) => route.abort());

    await page.reload();

    await page.getByText("The replay could not be loaded").waitFor();
  }));

test("a mistyped link says what is wrong with it", () =>
  visit("/hills/small?turn=4x", async (page) => {
    await page.getByText("The link is mistyped or cut short: `turn` must be a whole number.").waitFor();
  }));

test("the page of a warrior that was a test says so", async () => {
  const { warrior } = await enter(server, "melee", "mov 0, 1", { isTest: true });

  await visit(`/warriors/${warrior}`, (page) => page.getByText("It was only a test").waitFor());
});

test("after a warrior has failed to enter a full melee hill", async (t) => {
  await enter(server, "melee", "jmp 0");
  await enter(server, "melee", "jmp 0, 1");
  const { warrior } = await enter(server, "melee", "dat 0");

  await t.test("its page says why", () =>
    visit(`/warriors/${warrior}`, async (page) => {
      await page.getByText("It never entered, because").waitFor();
      await assertAccessible(page);
    }),
  );

  await t.test("the history has no note about stars", () =>
    visit("/hills/melee/history", async (page) => {
      assert.doesNotMatch(await page.innerText("main"), /A star/);
    }),
  );
});
