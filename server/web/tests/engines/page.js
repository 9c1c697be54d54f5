// All that the journeys know of the page: what its controls are called, and what it says.

export function pageIn(tab) {
  const push = (name) => tab.tap("button", name);
  return {
    playBot: () => push(/^Play the bot/),
    quickMatch: () => push(/^Quick match/),
    isSeeking: () => tab.sees("heading", "Looking for an opponent"),
    /** Gives the link. The page may first ask for a name, which is skipped. */
    async invite() {
      await push(/^Invite a friend/);
      await tab.sees("button", /^(Skip|Give the bot the seat)$/);
      if (await tab.evaluate(() => /\bSkip\b(?! to)/.test(document.body.innerText))) await push("Skip");
      return tab.property("textbox", "Invite link", "value");
    },
    isInvitedBy: (host) => tab.sees("heading", `${host} invites you to play`),
    joinAs: (name) => tab.enter("Your name", name),

    hasTurn: () => tab.sees("heading", "Your turn"),
    play: (cell) => tab.tap("gridcell", new RegExp(`^${cell}, empty`)),
    /** `mark` is `X`, `O` or `empty`. */
    shows: (cell, mark) => tab.sees("gridcell", new RegExp(`^${cell}, ${mark}(?!, not confirmed)`)),
    hasWon: () => tab.sees("heading", "You win"),
    hasLostTo: (name) => tab.sees("heading", `${name} wins`),
    isDrawn: () => tab.sees("heading", "Draw"),
    rematch: () => push("Rematch"),

    say: (line) => tab.enter("Chat line", line),
    hears: (name, line) => tab.sees("text", new RegExp(`${name}\\W*${line}$`)),
    offerDraw: () => push("Offer draw"),
    accept: () => push("Accept"),
    isOffline: () => tab.sees("text", /Offline/),

    /** The parts of a table that are not wholly in the window. */
    outOfView: () =>
      tab.evaluate(() =>
        [".field", ".status h1", ".said p", ".talk button", ".say input"].filter((part) => {
          const { top, right, bottom, height } = document.querySelector(part).getBoundingClientRect();
          return height === 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        }),
      ),
    /** In cells. */
    lineWidth: () =>
      tab.evaluate(() => parseFloat(getComputedStyle(document.querySelector(".strike")).strokeWidth)),
    isOffered: () => tab.sees("button", "Accept"),

    review: () => tab.tap("link", "Review"),
    stepBack: () => push("Previous move"),
    stepOn: () => push("Next move"),
  };
}
