// What may stand between the page and the server: a link that fails, and nginx.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { atEnd } from "./browser.js";
import { run, scratchFolder } from "./server.js";

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/**
 * `stall` swallows the bytes of the open connections, and `deafen` only the server's.
 * `cut` closes them and refuses more until `mend`.
 */
export async function faultyLink(t, server) {
  const sockets = new Set();
  let down = false;
  const proxy = createServer((near) => {
    if (down) return near.destroy();
    const far = connect(server.port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
  });
  const link = {
    url: `http://127.0.0.1:${await listen(proxy)}/`,
    stall: () => sockets.forEach((socket) => socket.unpipe().resume()),
    deafen: () => sockets.forEach((socket) => socket.remotePort === server.port && socket.unpipe().resume()),
    mend: () => (down = false),
    cut() {
      down = true;
      sockets.forEach((socket) => socket.destroy());
    },
  };
  atEnd(t, () => {
    link.cut();
    proxy.close();
  });
  return link;
}

/** Serves `/games/ttt/` from the server, which is passed neither the prefix nor the host. Gives the port. */
export async function nginx(t, server) {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");

  const folder = scratchFolder();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${folder};`,
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off;
    pid ${folder}/pid;
    error_log stderr notice;
    events {}
    http {
      access_log off;
      ${temporary.join(" ")}
      server {
        listen 127.0.0.1:${port};
        location /games/ttt/ {
          proxy_pass ${server.url};
          proxy_buffering off;
          proxy_http_version 1.1;
          proxy_set_header Upgrade $http_upgrade;
          proxy_set_header Connection upgrade;
        }
      }
    }`,
  );
  const proxy = run("nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf")], {
    PATH: `${process.env.PATH}:/usr/sbin`,
  });
  atEnd(t, () => proxy.stop("SIGTERM"));
  await proxy.says(/start worker process/, "stderr");
  return port;
}
