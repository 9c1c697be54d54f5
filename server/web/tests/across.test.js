// One friend in a browser and one in a terminal, seldom there together, on a server that is killed between the steps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, atEnd, serve, visit } from "./support/browser.js";
import { pushService } from "./support/push.js";
import { computer } from "./support/server.js";

test(
  "an invite leads to a push, another device, a match, a challenge and a record",
  { timeout: 180_000 },
  async (t) => {
    const service = await pushService(t);
    const server = await serve(t, ...service.flags);
    const restart = async () => {
      await server.stop();
      await server.start();
    };
    const told = async () => JSON.parse((await service.next()).text);
    const bobsComputer = computer(server);
    const terminal = (...args) => {
      const client = bobsComputer(...args);
      atEnd(t, () => client.stop());
      return client;
    };

    const laptop = await visit(t, server.url, { permissions: ["notifications"], prepare: service.equip });
    await laptop.rename("Ada");
    await laptop.pick("Days");
    await laptop.pick("O");
    const invite = await laptop.invite();
    await laptop.push("Notify me");
    await laptop.sees("You will be told");
    await laptop.follow("Play meanwhile");
    await laptop.push(/^Play the bot/);
    await laptop.play("b2");
    await laptop.getByTitle("Your profile").click();
    await laptop.push("Get a sign-in link");
    const signIn = await laptop.getByLabel("Sign-in link", { exact: true }).inputValue();
    await laptop.close();
    await restart();

    let bob = terminal("join", invite, "--name", "Bob");
    const { title, game } = await told();
    assert.equal(title, "Your invite was taken");
    bob.type("a1");
    assert.deepEqual(await told(), {
      kind: "turn",
      game,
      title: "Your turn",
      body: "Bob is waiting for your move in classic.",
    });
    bob.type("say Your go");
    await bob.says(/gets that line on return/);
    await bob.stop();
    await restart();

    const ada = await visit(t, signIn, PHONE);
    await ada.sees("“Your go”");
    await ada.follow(/^Next game/);
    await ada.shows("a1", "X");
    bob = terminal("join", game);
    /** They take turns. A line waits for Bob's turn, and a tap for Ada's. */
    const play = async (adas, bobs) => {
      bobs.split(" ").forEach(bob.type);
      for (const cell of adas.split(" ")) await ada.play(cell);
    };
    await play("a2 b2", "b1 c1");
    await ada.heading("Bob wins");
    await ada.push("Other terms");
    for (const choice of ["Misère", "None", "Best of 3"]) await ada.pick(choice);
    await ada.push("Propose");
    await ada.sees("You have proposed");
    await bob.stop();
    await restart();

    await terminal("games").says(new RegExp(`${game}\\trematch\\tAda\\tmisere`));
    bob = terminal();
    ["next", "yes"].forEach(bob.type);
    await Promise.all([bob.says(/Game 1, best of 3/), ada.sees("Game 1, best of 3")]);
    // In misere whoever makes a line loses.
    const adaWins = async () =>
      play((await ada.locator(".seat.near.x").count()) ? "a1 b1 c3" : "a1 b1", "a2 b2 c2");
    await adaWins();
    await bob.says(/Game 2, best of 3/);
    await ada.sees("Game 2, best of 3");
    await restart();
    await Promise.all([bob.says(/[Cc]onnected|[Bb]ack online/), ada.reload()]);
    await ada.sees("Game 2, best of 3");
    await adaWins();
    await Promise.all([ada.heading("You win the match"), bob.says(/Ada wins the match, 2 to 0/)]);
    await Promise.all([bob.stop(), ada.goto("about:blank")]);
    await restart();

    bob = terminal("play", "--challenge", "ada");
    let call = await told();
    while (call.kind !== "challenge") call = await told();
    assert.equal(call.body, "Bob challenges you to classic.");
    await ada.goto(server.url);
    await ada.sees("You against Bob: 2 wins, 0 draws, 1 loss");
    await ada.push("Accept");
    await bob.says(/You against Ada: 1 won, 0 drawn, 2 lost/);
  },
);
