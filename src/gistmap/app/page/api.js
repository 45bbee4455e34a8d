// Asking the server.

/** The secret part of the link. */
export const ROOT = `/${location.pathname.split("/")[1]}/`;
const UNREACHABLE =
  "The app does not answer. Every edit that it confirmed is safe. Start it again with “gistmap app”, and open the new link.";

/** The server's messages are the command's, and name its options. These are the app's names. */
const FIELDS = /** @type {[RegExp, string][]} */ ([
  [/ \(--(no-)?mentions\b.*\)/, ""],
  [/--date-order( [a-z|]+)?/g, "“Order of dates”"],
  [/--text( COLUMN)?/g, "“Text”"],
  [/--id\b/g, "“Id”"],
  [/--date\b/g, "“Date”"],
  [/--group\b/g, "“Group”"],
  [/--score\b/g, "“Score”"],
  [/--coded( COL)?/g, "“Codes”"],
  [/--sheet/g, "“Sheet”"],
  [/--split( paragraph or page)?/g, "“Each document is”"],
  [/--seed-topics( FILE)?/g, "“Your own topics”"],
  [/--only-seeds/g, "“Make no other topics”"],
  [/--all-new/g, "“Add every row”"],
  [/,? or give --overwrite/g, ""],
]);

/** @param {string} message */
export const inAppWords = (message) =>
  FIELDS.reduce((text, [option, field]) => text.replace(option, field), message);

/** @param {unknown} error */
export const messageOf = (error) => inAppWords(error instanceof Error ? error.message : `${error}`);

/** @param {string} name */
export const runAddress = (name) => `${ROOT}runs/${encodeURIComponent(name)}/`;

/**
 * Throws an error whose message is for the user.
 * @param {string} method
 * @param {string} address
 * @param {unknown} [content] A file goes as it is, and anything else as JSON.
 * @param {RequestInit} [more]
 */
export async function request(method, address, content, more) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  const response = await fetch(address, { method, body, ...more }).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.error ?? UNREACHABLE);
}

/** @param {string} method @param {string} address @param {unknown} [content] @returns {Promise<any>} */
export const ask = async (method, address, content) =>
  (await request(method, address, content)).json();
