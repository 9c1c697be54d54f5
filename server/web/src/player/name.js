// Where the player gives their name.

import { h } from "../lib/dom.js";
import { notify } from "../lib/notices.js";
import { button, textField, textForm } from "../lib/widgets.js";
import { askingName, rename } from "../model/naming.js";
import { state } from "../model/state.js";

/** @import { Props } from "../lib/dom.js" */

/** @param {Props} props */
export function nameField(props) {
  return h("label.labelled", {}, "Your name", textField("Your name", { autocomplete: "nickname", ...props }));
}

export function nameForm() {
  const save = async (/** @type {string} */ name) => {
    if (name && name !== state.me?.name && (await rename(name)))
      notify(`You are now ${name}.`, { topic: "player" });
  };
  // A name typed and left is meant too.
  const onchange = (/** @type {Event} */ event) =>
    save(/** @type {HTMLInputElement} */ (event.target).value.trim());
  return textForm(
    save,
    { class: "joined" },
    nameField({ value: state.me?.name, onchange }),
    h("button", {}, "Save"),
  );
}

/** Stands in for the screen until it is answered. */
export function nameQuestion() {
  const asking = askingName();
  if (!asking) return undefined;
  const goOn = async (/** @type {string} */ name) => (await rename(name)) && asking.answer(true);
  return h(
    "section.card.narrow",
    { key: "name", mounted: () => scrollTo(0, 0) },
    h("h1", {}, "What should they call you?"),
    h("p.soft", {}, "Whoever you play sees this name. Your profile can change it."),
    textForm(
      goOn,
      { class: "stack" },
      nameField({ placeholder: state.me?.name, enterkeyhint: "go", "data-focus": true }),
      h(
        "div.buttons",
        {},
        h("button.primary", {}, "Continue"),
        button("Skip", () => goOn("")),
        button("Cancel", () => asking.answer(false), { class: "plain" }),
      ),
    ),
  );
}
