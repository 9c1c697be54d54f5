// The ssh lines that the page shows, run with the system's OpenSSH client.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, atEnd, serve, visit } from "./support/browser.js";
import { run, scratchFolder } from "./support/server.js";

/** Someone with a key, who runs the line that a page shows. */
async function sshUser(t) {
  const key = `${scratchFolder()}/key`;
  await run("ssh-keygen", ["-N", "", "-t", "ed25519", "-f", key], process.env).says(/randomart/);
  const own = ["-Fnone", "-lBob", "-i", key, "-oIdentityAgent=none", `-oUserKnownHostsFile=${key}.hosts`];
  return async (page) => {
    const [program, ...words] = (await page.getByText(/^ssh -t /).textContent()).split(" ");
    const ssh = run(program, [...own, "-oStrictHostKeyChecking=accept-new", ...words], process.env);
    atEnd(t, () => ssh.stop());
    return ssh;
  };
}

test("the ssh lines of an invite and of a sign-in link work as they are shown", async (t) => {
  const [server, follow] = [await serve(t, "--ssh-listen", "127.0.0.1:0"), await sshUser(t)];
  const ada = await visit(t, server.url, PHONE);
  await ada.invite("Ada");
  assert.ok(await ada.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await (await follow(ada)).says(/You are Bob/);
  await ada.cell("b2").waitFor();

  const cy = await visit(t, server.url);
  await cy.rename("Cy");
  await cy.getByTitle("Your profile").click();
  await cy.push("Get a sign-in link");
  await (await follow(cy)).says(/signed in as Cy/);
});

test("a server without ssh shows no such line", async (t) => {
  const ada = await visit(t, (await serve(t)).url);
  await ada.invite("Ada");
  assert.equal(await ada.getByText("ssh").count(), 0);
});
