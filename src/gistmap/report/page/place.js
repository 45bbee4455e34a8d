// Keeping the reader's place: each address remembers how far it was scrolled and what had the focus.

import { addressOf, state } from "./address.js";
import { byId, focusKey, focusedKey } from "./dom.js";

/** @type {Map<string, { scrolls: number[], key: string }>} */
const places = new Map();
/** The state that is being left. */
let before = { ...state };

/** On a narrow screen the whole page scrolls, and on a wide one its columns do. */
const scrollers = () => [document.documentElement, byId("panel"), byId("view"), byId("topics")];

/** @param {State} chosen */
const panelOf = ({ topic, row, list }) => `${topic} ${row} ${topic === null && Boolean(list)}`;

export function rememberPlace() {
  before = { ...state };
  places.set(addressOf(), {
    scrolls: scrollers().map((each) => each.scrollTop),
    key: focusedKey(),
  });
}

/** @param {boolean} isPanelOpen */
export function restorePlace(isPanelOpen) {
  const [isNewPanel, isNewView] = [panelOf(before) !== panelOf(state), before.view !== state.view];
  if (!isNewPanel && !isNewView) return;
  const known = places.get(addressOf());
  scrollers().forEach((each, at) => {
    const isNew = [true, isNewPanel, isNewView, false][at];
    if (isNew) each.scrollTop = known?.scrolls[at] ?? 0;
  });
  // Someone who is typing a search, or moving along the tabs, goes on with that.
  if (!isNewPanel || document.activeElement?.matches("#search, #tabs *")) return;
  const isBack = before.row !== null || !isPanelOpen;
  const keys = [isBack && known?.key, isPanelOpen ? "title" : `topic-${before.topic}`, "read"];
  keys.some((key) => key && focusKey(key));
}
