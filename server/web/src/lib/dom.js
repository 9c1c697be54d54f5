// Views are plain trees, patched into the document. Strings become text nodes, never markup.

/**
 * @typedef {{ [E in keyof HTMLElementEventMap as `on${E}`]?: (event: HTMLElementEventMap[E]) => unknown }} Handlers
 * @typedef {object} Special
 * @property {string | number} [key] Tells siblings apart; a new key makes a new element.
 * @property {Record<string, string | number>} [style]
 * @property {(element: HTMLElement) => void} [mounted] Runs once the element is in the document.
 * @typedef {Handlers & Special & Record<string, unknown>} Props
 * @typedef {{ tag: string, props: Props, children: Child[] }} View
 * @typedef {View | string | number | false | undefined | null} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {{ node: Element | Text, tag: string, props: Props, children: Map<string, Drawn> }} Drawn
 */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {string} selector A tag with its classes, such as `button.primary`.
 * @param {Props} [props]
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, props: { ...props, class: classNames(...classes, props.class) || undefined }, children };
}

/**
 * The same view with more props, or other ones.
 * @param {View} view
 * @param {Props} props
 * @returns {View}
 */
export function withProps(view, props) {
  return { ...view, props: { ...view.props, ...props } };
}

/** @param {unknown[]} names */
export function classNames(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Gives a function that makes `parent` show the views, keeping the elements that stay.
 * @param {Element} parent
 */
export function mount(parent) {
  /** @type {Map<string, Drawn>} */
  let drawn = new Map();
  return (/** @type {Child[]} */ views) => {
    /** @type {(() => void)[]} */
    const afterwards = [];
    drawn = patchChildren(parent, drawn, views, afterwards);
    for (const run of afterwards) run();
  };
}

/**
 * @param {Element} parent
 * @param {Map<string, Drawn>} before
 * @param {Child[]} children
 * @param {(() => void)[]} afterwards
 */
function patchChildren(parent, before, children, afterwards) {
  /** @type {Map<string, Drawn>} */
  const after = new Map();
  children.forEach((child, slot) => {
    [child].flat().forEach((view, index) => {
      if (view === false || view === undefined || view === null) return;
      const key = typeof view === "object" ? `${view.tag} ${view.props.key ?? `#${index}`}` : index;
      const place = `${slot} ${key}`;
      after.set(place, patch(parent, before.get(place), view, afterwards));
    });
  });
  for (const [place, { node }] of before) if (!after.has(place)) node.remove();
  let next = parent.firstChild;
  for (const { node } of after.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  return after;
}

/**
 * @param {Element} parent
 * @param {Drawn | undefined} before
 * @param {View | string | number} view
 * @param {(() => void)[]} afterwards
 * @returns {Drawn}
 */
function patch(parent, before, view, afterwards) {
  if (typeof view !== "object") {
    const node = before?.node ?? new Text();
    if (node.nodeValue !== String(view)) node.nodeValue = String(view);
    return before ?? { node, tag: "", props: {}, children: new Map() };
  }
  const { tag, props } = view;
  const namespace = tag === "svg" ? SVG : parent.namespaceURI;
  const node = /** @type {HTMLElement} */ (before?.node ?? document.createElementNS(namespace, tag));
  for (const name in { ...before?.props, ...props }) {
    if (props[name] !== before?.props[name]) setProp(node, name, props[name]);
  }
  if (!before && props.mounted) afterwards.push(() => props.mounted?.(node));
  const children = patchChildren(node, before?.children ?? new Map(), view.children, afterwards);
  return { node, tag, props, children };
}

/**
 * @param {HTMLElement} node
 * @param {string} name
 * @param {unknown} value
 */
function setProp(node, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("on") || name === "checked") Reflect.set(node, name, value);
  else if (name === "style") {
    // The Content-Security-Policy forbids the attribute, but not the object.
    for (const [property, setting] of Object.entries(value ?? {})) node.style.setProperty(property, setting);
  } else if (value === undefined || (value === false && !name.startsWith("aria-")))
    node.removeAttribute(name);
  else node.setAttribute(name, String(value));
}

/**
 * Focuses the match of the first selector that has one, without scrolling.
 * @param {string[]} selectors
 */
export function focusFirst(...selectors) {
  const found = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}
