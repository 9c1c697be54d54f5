// Firefox and WebKit, each under its own WebDriver server and in a window of a phone's size.

import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { run, scratchFolder } from "../support/server.js";

export const PHONE = { width: 360, height: 640 };
/** Only a failing test waits this long. */
export const PATIENCE_MS = 30_000;

/** A missing program fails the suite. */
function located(program) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  if (!found) throw new Error(`${program} is not on the PATH. .ci/suites/engines installs it.`);
  return found;
}

/** Nothing of the user's is read or written. */
function surroundings() {
  const home = scratchFolder();
  return { PATH: process.env.PATH, HOME: home, TMPDIR: home, XDG_RUNTIME_DIR: home, LANG: "C.UTF-8" };
}

async function call(method, url, body) {
  const signal = AbortSignal.timeout(2 * PATIENCE_MS);
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body), signal });
  const { value } = await response.json();
  if (response.ok) return value;
  throw Object.assign(new Error(`${value.error}: ${value.message}`), { code: value.error });
}

async function openSession(port, wishes, atEnd) {
  const alwaysMatch = { timeouts: { script: 2 * PATIENCE_MS }, ...wishes };
  const sessions = `http://127.0.0.1:${port}/session`;
  const { sessionId, capabilities } = await call("POST", sessions, { capabilities: { alwaysMatch } });
  const command = (method, path, body) => call(method, `${sessions}/${sessionId}${path}`, body);
  atEnd(() => command("DELETE", ""));
  return { command, capabilities };
}

async function firefox(atEnd) {
  const driver = run(located("geckodriver"), ["--port", "0", "--websocket-port", "0"], surroundings());
  atEnd(() => driver.stop());
  const [, port] = await driver.says(/Listening on [\d.]+:(\d+)\D/);
  const options = {
    binary: located("firefox-esr"),
    args: ["-headless"],
    prefs: { "fission.autostart": false },
  };
  const wishes = { webSocketUrl: true, "moz:firefoxOptions": options };
  const { command, capabilities } = await openSession(port, wishes, atEnd);

  // Its window cannot be made as narrow as a phone, but BiDi can narrow the page.
  const socket = new WebSocket(capabilities.webSocketUrl);
  atEnd(() => socket.close());
  await once(socket, "open");
  const params = { context: await command("GET", "/window"), viewport: PHONE };
  socket.send(JSON.stringify({ id: 1, method: "browsingContext.setViewport", params }));
  await once(socket, "message", { signal: AbortSignal.timeout(PATIENCE_MS) });
  return command;
}

async function webkit(atEnd) {
  const screen = run(located("Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"], surroundings());
  atEnd(() => screen.stop("SIGTERM"));
  const [, display] = await screen.says(/(\d+)\n/);

  // This driver neither says which port it took, nor when it listens.
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  // Without a graphics card, drawing through OpenGL is many times slower.
  const plainDrawing = { WEBKIT_DISABLE_COMPOSITING_MODE: "1", WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1" };
  const env = { ...surroundings(), ...plainDrawing, DISPLAY: `:${display}`, NO_AT_BRIDGE: "1" };
  // The toolbar's buttons would keep the window wider than a phone.
  const theme = join(env.HOME, ".config", "gtk-3.0");
  mkdirSync(theme, { recursive: true });
  writeFileSync(join(theme, "gtk.css"), "* { min-width: 0; padding: 0; margin: 0; }");
  const driver = run(located("WebKitWebDriver"), [`--port=${port}`], env);
  atEnd(() => driver.stop());
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await call("GET", `http://127.0.0.1:${port}/status`).catch(() => false))) {
    if (Date.now() > deadline) throw new Error("WebKitWebDriver never listened.");
    await pause(20);
  }

  const { command } = await openSession(port, {}, atEnd);
  const script = "return outerHeight - innerHeight";
  const toolbar = await command("POST", "/execute/sync", { script, args: [] });
  await command("POST", "/window/rect", { x: 0, y: 0, width: PHONE.width, height: PHONE.height + toolbar });
  return command;
}

/** Each gives a function that sends WebDriver commands, and hands `atEnd` whatever must be closed. */
export const ENGINES = { Firefox: firefox, WebKit: webkit };
