// What a key means, whatever the layout and the case.

/**
 * A Latin letter in lower case, a digit, or the name of a key such as `Home`.
 * On other alphabets, and for digits that need Shift, the key's place decides.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  if (key.length > 1) return key;
  const place = /^[a-z\d]$/i.test(key) ? key : code.match(/^(?:Key|Digit)(.)$/)?.[1];
  return (place ?? key).toLowerCase();
}
