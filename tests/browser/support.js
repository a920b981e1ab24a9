// What the browser tests share. CHROMIUM and COREHILL name other programs.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const COREHILL = resolve(process.env.COREHILL ?? "target/release/corehill");

/** Serves the `corehill.toml` of a folder. */
export async function serve(folder, port = 0) {
  const options = `serve --listen 127.0.0.1:${port} --log warn --config corehill.toml`;
  const server = spawn(COREHILL, options.split(" "), { cwd: folder });
  const url = String(await once(server.stdout, "data")).trim().split(" ").pop();
  return { url, stop: () => stop(server) };
}

export async function stop(child) {
  child.kill();
  if (child.exitCode === null && child.signalCode === null) await once(child, "exit");
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  return chromium.launch({ executablePath });
}

export async function audit(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(serious.map(({ id, nodes }) => `${page.url()} ${id} ${nodes[0].html}`), []);
}
