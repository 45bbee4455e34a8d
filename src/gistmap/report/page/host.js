// What the app adds to the page. In a report it stays as it is here, so the page is read-only.

/**
 * @typedef {object} Host
 * @property {boolean} isApp
 * @property {(() => View)[]} views
 * @property {() => Child} home Stands before the title.
 * @property {() => Child} tools Stand in the header.
 * @property {() => Child} notice Stands beneath the header.
 * @property {() => (Choice | null)[]} menu
 * @property {() => Child} treeActions
 * @property {(topic: Topic) => Child} topicActions
 * @property {(doc: number) => Child} documentActions
 * @property {(doc: number, topic: Topic) => Child} mentionActions
 * @property {(docs: number[], topic?: Topic) => Child} listActions
 * @property {(docs: number[]) => Promise<Analysis | null>} analyse
 */

/** @type {Host} */
export const host = {
  isApp: false,
  views: [],
  home: () => null,
  tools: () => null,
  notice: () => null,
  menu: () => [],
  treeActions: () => null,
  topicActions: () => null,
  documentActions: () => null,
  mentionActions: () => null,
  listActions: () => null,
  analyse: async () => null,
};
