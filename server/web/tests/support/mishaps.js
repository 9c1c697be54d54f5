// Tests that fail in the ways that leave a program running. harness.test.js runs them.

import { test } from "node:test";
import { atEnd, serve } from "./browser.js";

test("a closer fails", async (t) => {
  await serve(t);
  atEnd(t, () => Promise.reject(new Error("cannot close")));
});

test("a server starts again after its test has ended", async (t) => {
  const server = await serve(t);
  t.after(() => server.start());
});
