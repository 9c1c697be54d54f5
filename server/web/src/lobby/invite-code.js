// Finding an invite in whatever was typed or pasted.

/**
 * The address of the link, code or game's id in a text, which may be a whole message.
 * @param {string} typed
 */
export function pathIn(typed) {
  const text = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "");
  const path = text.match(/\b(join|game|replay|tournament|wall)\/[\w-]+/)?.[0];
  if (path) return path;
  // The surest forms come first, since "your code" has the shape of a code too.
  const forms = [/\b\w{4}\s*\p{Pd}\s*\w{4}\b/gu, /\b(\w{8}|\w{12})\b/g, /\b\w{4}\s+\w{4}\b(?=\W*$)/g];
  const found = forms.flatMap((form) => text.match(form)?.reverse() ?? []);
  const code = (found.find((one) => /\d/.test(one)) ?? found[0] ?? text).replace(/[^0-9a-z]/g, "");
  return code && `${code.length === 12 ? "game" : "join"}/${code}`;
}
