// What the browser tests share. The variables CHROMIUM and COREHILL can name other programs to test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const COREHILL = resolve(process.env.COREHILL ?? "target/release/corehill");

/** Starts a server that keeps its config and its data in `folder`. */
export async function serve(folder, config, port = 0) {
  writeFileSync(join(folder, "corehill.toml"), config);
  const options = ["serve", "--listen", `127.0.0.1:${port}`, "--log", "warn", "--config", "corehill.toml"];
  const child = spawn(COREHILL, options, { cwd: folder });
  const [firstLine] = await once(child.stdout, "data");
  const url = String(firstLine).trim().split(" ").pop();
  return { url, stop: () => stop(child) };
}

export async function stop(child) {
  child.kill();
  const isRunning = child.exitCode === null && child.signalCode === null;
  if (isRunning) await once(child, "exit");
}

/** Submits a warrior by the API, and gives its challenge once that is judged. */
export async function enter(server, hill, source, { isTest = false } = {}) {
  const query = isTest ? "wait=30&test=true" : "wait=30";
  const answer = await fetch(`${server.url}/api/hills/${hill}/challenges?${query}`, { method: "POST", body: source });
  return answer.json();
}

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  return chromium.launch({ executablePath });
}

export function button(page, name) {
  return page.getByRole("button", { name });
}

export function link(page, name) {
  return page.getByRole("link", { name });
}

/** Leaves a mark that is lost if the page is loaded again. */
export async function markPage(page) {
  await page.evaluate(() => {
    globalThis.isMarked = true;
  });
}

export async function assertStillMarked(page) {
  assert.ok(await page.evaluate(() => globalThis.isMarked), "the page was loaded again");
}

/** Fails on any serious or critical finding of axe. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  const findings = violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${page.url()} ${id} ${nodes[0].html}`);
  assert.deepEqual(findings, []);
}
