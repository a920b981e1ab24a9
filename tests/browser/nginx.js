// nginx in front of a server, set up as the manual says.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stop } from "./support.js";

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** The `location` block that the manual shows, with the address of this server in it. */
function locationFromManual(serverUrl) {
  const manual = readFileSync("docs/hosting.md", "utf8");
  const [, location] = manual.match(/```nginx\n([^`]*)```/);
  return location.replace("http://127.0.0.1:8000", serverUrl);
}

function configText(folder, port, serverUrl) {
  const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const temporaryPaths = kinds.map((kind) => `${kind}_temp_path ${folder};`);
  return `
    daemon off;
    master_process off;
    pid ${folder}/nginx.pid;
    events {}
    http {
      access_log off;
      ${temporaryPaths.join(" ")}
      server {
        listen 127.0.0.1:${port};
        ${locationFromManual(serverUrl)}
      }
    }`;
}

async function isAnswering(url) {
  try {
    await fetch(`${url}/healthz`);
    return true;
  } catch {
    return false;
  }
}

/** Starts an nginx that keeps all its files in `folder`. */
export async function startNginx(folder, serverUrl) {
  const port = await freePort();
  const config = join(folder, "nginx.conf");
  writeFileSync(config, configText(folder, port, serverUrl));
  const child = spawn("/usr/sbin/nginx", ["-e", join(folder, "nginx.log"), "-c", config]);
  const url = `http://127.0.0.1:${port}`;
  while (!(await isAnswering(url))) {
    assert.equal(child.exitCode, null, "nginx has exited");
    await sleep(20);
  }
  return { url, stop: () => stop(child) };
}
