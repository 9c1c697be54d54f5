// A browser's tab as a person uses it: things are found by role and name, and get real clicks and keys.

import { PATIENCE_MS } from "./drivers.js";

/** The page has redrawn between finding a thing and using it. */
const OVERTAKEN = ["stale element reference", "element click intercepted", "element not interactable"];
const MOST_TRIES = 5;

/** Runs in the page. It looks at each frame, and gives the element, or at last all that the page says. */
function search({ role, pattern, isForUse, patience }, done) {
  const implied = { button: "button", link: "a[href]", textbox: "input, textarea", heading: "h1, h2, h3" };
  const selector = role === "text" ? "body *" : [`[role=${role}]`, implied[role] ?? []].flat().join();
  const nameOf = (element) =>
    (role !== "text" && element.getAttribute("aria-label")) || (element.labels?.[0] ?? element).textContent;
  const isNamed = (element) => new RegExp(pattern).test(nameOf(element).replace(/\s+/g, " ").trim());
  function takesTap(element) {
    if (element.matches(":disabled, [aria-disabled=true]")) return false;
    element.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  }
  // Words for a screen reader alone are kept in a box of one pixel.
  const isShown = (element) =>
    element.getBoundingClientRect().height > 1 && (!element.parentElement || !isTiny(element.parentElement));
  const isTiny = (element) =>
    element.clientHeight === 1 || (element.parentElement && isTiny(element.parentElement));
  const fits = (element) => isNamed(element) && isShown(element) && (!isForUse || takesTap(element));
  const deadline = performance.now() + patience;
  (function look() {
    const element = [...document.querySelectorAll(selector)].find(fits);
    if (element || performance.now() > deadline) done({ element, says: document.body.innerText });
    else requestAnimationFrame(look);
  })();
}

/** A string stands for the whole name. */
function patternOf(name) {
  return name.source ?? `^${name.replace(/[^\w ]/g, "\\$&")}$`;
}

export function tabOf(command) {
  const evaluate = (work, ...args) =>
    command("POST", "/execute/sync", { script: `return (${work})(...arguments)`, args });

  async function find(role, name, isForUse = false) {
    const args = [{ role, pattern: patternOf(name), isForUse, patience: PATIENCE_MS }];
    const script = `(${search})(...arguments)`;
    const { element, says } = await command("POST", "/execute/async", { script, args });
    if (!element) throw new Error(`No ${role} ${name} came. The page says:\n${says}`);
    return `/element/${Object.values(element)[0]}`;
  }

  async function use(role, name, action, body) {
    for (let tries = 1; ; tries++) {
      try {
        return await command("POST", `${await find(role, name, true)}/${action}`, body);
      } catch (error) {
        if (!OVERTAKEN.includes(error.code) || tries === MOST_TRIES) throw error;
      }
    }
  }

  return {
    evaluate,
    /** Waits until it is shown. The role `text` fits any element with such words. */
    sees: (role, name) => find(role, name),
    open: (url) => command("POST", "/url", { url }),
    reload: () => command("POST", "/refresh", {}),
    address: () => command("GET", "/url"),
    tap: (role, name) => use(role, name, "click", {}),
    /** Types a line, and presses Enter. */
    enter: (name, line) => use("textbox", name, "value", { text: `${line}\uE007` }),
    property: async (role, name, property) =>
      command("GET", `${await find(role, name)}/property/${property}`),
    /** What `link.js` has had the page note since the last call. */
    takeFaults: () =>
      evaluate(() => {
        const faults = JSON.parse(sessionStorage.faults ?? "[]");
        sessionStorage.removeItem("faults");
        return faults;
      }),
    /** Cookies are shared between ports, so the next server would be sent them. */
    async clear() {
      await command("DELETE", "/cookie");
      await command("POST", "/url", { url: "about:blank" });
    },
  };
}
