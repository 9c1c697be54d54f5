// A push service on this machine, and a browser whose subscriptions lead to it.

import { execFileSync } from "node:child_process";
import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { on } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { atEnd } from "./browser.js";
import { listen } from "./proxy.js";
import { scratchFolder } from "./server.js";

export async function pushService(t) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratchFolder(), name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=push -days 2";
  const extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  execFileSync("openssl", [...`${request} ${extensions}`.split(" "), "-keyout", key, "-out", cert], {
    stdio: "pipe",
  });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) });
  const host = `127.0.0.1:${await listen(server)}`;
  atEnd(t, () => server.close().closeAllConnections());
  const posts = on(server, "push", { signal: t.signal });
  const [pair, auth] = [createECDH("prime256v1"), randomBytes(16)];
  const keys = { p256dh: pair.generateKeys("base64url"), auth: auth.toString("base64url") };

  server.on("request", async (request, response) => {
    // A server that is killed in mid-post has pushed nothing.
    const body = await buffer(request).catch(() => null);
    response.writeHead(201).end();
    if (body) server.emit("push", Number(request.url.slice(1)), body);
  });

  return {
    flags: ["--push-host", host, "--push-ca-cert", cert],
    /** Stands in for the browser's own service, which is on the internet. */
    equip: (page) => page.addInitScript(standIn, { host, keys }),
    /** The next push: which of the browser's subscriptions it is for, and its text. */
    async next() {
      const [subscription, body] = (await posts.next()).value;
      return { subscription, text: decrypt(body, pair, auth) };
    },
  };
}

/** Runs in the page. Subscriptions are numbered from 1, and outlast a reload as real ones do. */
function standIn({ host, keys }) {
  if (!window.PushManager || location.protocol === "about:") return;
  const held = () => {
    const endpoint = `https://${host}/${localStorage.subscriptions}`;
    const unsubscribe = async () => delete localStorage.serverKey;
    return localStorage.serverKey ? { endpoint, unsubscribe, toJSON: () => ({ endpoint, keys }) } : null;
  };
  PushManager.prototype.getSubscription = async () => held();
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.serverKey = btoa(String.fromCharCode(...applicationServerKey));
    localStorage.subscriptions = Number(localStorage.subscriptions ?? 0) + 1;
    return held();
  };
}

/** As RFC 8291 has it, for a single record. */
function decrypt(body, pair, auth) {
  const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const derive = (secret, salt, info, length) => Buffer.from(hkdfSync("sha256", secret, salt, info, length));
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), pair.getPublicKey(), sender]);
  const secret = derive(pair.computeSecret(sender), auth, info, 32);
  const cipher = createDecipheriv(
    "aes-128-gcm",
    derive(secret, salt, "Content-Encoding: aes128gcm\0", 16),
    derive(secret, salt, "Content-Encoding: nonce\0", 12),
  ).setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}
