// What the reader has chosen. It lives in the page's address, so Back, reload and links keep it.

/** @type {Filters} */
export const NO_FILTERS = { query: "", area: [], from: "", to: "", groups: [] };
/** With nothing open in the panel. */
export const CLOSED = { topic: null, list: "", page: 0, row: null, part: null };
/** @type {State} */
const START = { view: "overview", ...CLOSED, ...NO_FILTERS };
const WORDS = /** @type {const} */ (["view", "list", "query", "from", "to"]);
const NUMBERS = /** @type {const} */ (["topic", "page", "row", "part"]);
const GROUP = "by.";
/** A notebook's frame has no address of its own. */
export const IS_FRAMED = window.top !== window;

export const state = parse(location.hash);

/** `moved` is sent after the state has changed, and `leaving` before. `redraw` asks for a drawing. */
export const changes = new EventTarget();

/** @param {string} hash @returns {State} */
function parse(hash) {
  const [found, params] = [{ ...START }, new URLSearchParams(hash.slice(1))];
  for (const name of WORDS) found[name] = params.get(name) ?? START[name];
  for (const name of NUMBERS)
    if (/^-?\d+$/.test(params.get(name) ?? "")) found[name] = Number(params.get(name));
  const area = (params.get("area") ?? "").split("_").map(Number);
  found.area = area.length >= 6 && area.every(Number.isFinite) ? area : [];
  found.groups = [...params]
    .filter(([name]) => name.startsWith(GROUP))
    .map(([name, value]) => [name.slice(GROUP.length), value]);
  return found;
}

/** @param {Partial<State>} [chosen] */
export function addressOf(chosen = state) {
  const [all, params] = [{ ...START, ...chosen }, new URLSearchParams()];
  for (const name of [...WORDS, ...NUMBERS])
    if (all[name] !== START[name]) params.set(name, String(all[name]));
  for (const [column, value] of all.groups) params.append(GROUP + column, value);
  if (all.area.length) params.set("area", all.area.join("_"));
  return `#${params}`;
}

/** @param {State} next */
function arrive(next) {
  changes.dispatchEvent(new Event("leaving"));
  Object.assign(state, next);
  changes.dispatchEvent(new Event("moved"));
}

/** @param {Partial<State>} change @param {{ replace?: boolean }} [how] `replace` adds no step for Back. */
export function go(change, { replace = false } = {}) {
  const next = { ...state, ...change };
  if (addressOf(next) === addressOf()) return;
  if (!IS_FRAMED) history[replace ? "replaceState" : "pushState"](null, "", addressOf(next));
  arrive(next);
}

export const redraw = () => changes.dispatchEvent(new Event("redraw"));

/** @param {Topic} topic @param {Partial<State>} [more] */
export const showTopic = (topic, more = {}) => go({ ...CLOSED, topic: topic.id, ...more });

/** @param {Partial<Filters>} change */
export const filterBy = (change) => go({ page: 0, row: null, part: null, ...change });

/** @param {string} column @param {string} value */
export const hasGroup = (column, value) =>
  state.groups.some((group) => group[0] === column && group[1] === value);

/** The chosen groups, with one more or one less. @param {string} column @param {string} value @returns {Filters["groups"]} */
export const toggledGroup = (column, value) =>
  hasGroup(column, value)
    ? state.groups.filter((group) => group[0] !== column || group[1] !== value)
    : [...state.groups, [column, value]];

/** The chosen groups, with just this one of its column. @param {string} column @param {string} value @returns {Filters["groups"]} */
export const onlyGroup = (column, value) => [
  ...state.groups.filter((group) => group[0] !== column),
  [column, value],
];

history.scrollRestoration = "manual";
addEventListener("popstate", () => arrive(parse(location.hash)));
