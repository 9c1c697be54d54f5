// Stands between a browser and the server. It can be cut, and it adds the script that reports faults.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";

const WITNESS = "/witness.js";

/** Runs before the page, since WebDriver has no way to read a console. What it notes outlasts a reload. */
function witness() {
  const note = (fault) => {
    sessionStorage.faults = JSON.stringify([...JSON.parse(sessionStorage.faults ?? "[]"), fault]);
  };
  const failed = ({ message, target }) => note(message ?? `not loaded: ${target.src ?? target.href}`);
  addEventListener("error", failed, true);
  addEventListener("unhandledrejection", ({ reason }) => note(`rejected: ${reason}`));
  addEventListener("securitypolicyviolation", (event) => note(`violates ${event.effectiveDirective}`));
  console.error = (...words) => note(`logged: ${words.join(" ")}`);
}

/** The server's own headers reach the browser, its policy among them. */
function relay(server, asked, response) {
  const { method, url: path, headers } = asked;
  const onward = request({ host: "127.0.0.1", port: server.port, method, path, headers, agent: false });
  onward.on("error", () => response.destroy());
  onward.on("response", async (answer) => {
    if (!answer.headers["content-type"]?.startsWith("text/html"))
      return answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const html = (await text(answer)).replace("<title>", `<script src="${WITNESS}"></script><title>`);
    response.writeHead(answer.statusCode, { ...answer.headers, "content-length": Buffer.byteLength(html) });
    response.end(html);
  });
  asked.pipe(onward);
}

export async function linkTo(server) {
  const sockets = new Set();
  let isCut = false;
  const proxy = createServer((asked, response) => {
    if (asked.url !== WITNESS) return relay(server, asked, response);
    response.writeHead(200, { "content-type": "text/javascript" }).end(`(${witness})();`);
  });
  proxy.on("connection", (socket) => (isCut ? socket.destroy() : sockets.add(socket)));
  proxy.on("upgrade", ({ url, headers }, near) => {
    const far = connect(server.port, "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("error", () => {}).on("close", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const link = {
    url: `http://127.0.0.1:${proxy.address().port}/`,
    cut() {
      isCut = true;
      sockets.forEach((socket) => socket.destroy());
    },
    mend: () => (isCut = false),
    close() {
      link.cut();
      proxy.close();
    },
  };
  return link;
}
