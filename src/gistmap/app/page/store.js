// The run as the server has it. The page computes no edit: it sends one, and shows the answer.

import { redraw } from "../../report/page/address.js";
import { isOverlaid } from "../../report/page/controls.js";
import { run, unpackRun } from "../../report/page/data.js";
import { unpackTexts } from "../../report/page/unpack.js";
import { ask, messageOf, request } from "./api.js";
import { tell } from "./toast.js";

const POLL_MILLISECONDS = 2000;

export const known = {
  /** @type {Versions} */ versions: { fit: "", documents: "", revision: "" },
  /** @type {Step[]} */ done: [],
  /** @type {Step[]} */ undone: [],
  /** Why the app or the folder's tables cannot be kept up to date. */
  problem: "",
  /** Requests that have not been answered yet. */
  waiting: 0,
};
/** @type {Promise<unknown>} */
let last = Promise.resolve();

/** One at a time, so that an older answer never replaces a newer. @template T @param {() => Promise<T>} work */
function inTurn(work) {
  known.waiting++;
  const turn = last.then(work).finally(() => known.waiting--);
  last = turn.catch(() => null);
  return turn;
}

/** @param {Snapshot} snapshot @returns {Promise<void>} */
async function adopt({ versions, contents, done, undone }) {
  let { texts } = run;
  if (versions.documents !== known.versions.documents) {
    const { version, pieces } = await ask("GET", "texts");
    if (version !== versions.documents) return load();
    texts = await unpackTexts(pieces);
  }
  const isFirst = !run.texts;
  Object.assign(run, await unpackRun(contents), { texts });
  Object.assign(known, { versions, done, undone });
  if (!isFirst) redraw();
}

const load = async () => adopt(await ask("GET", "state"));
export const refresh = () => inTurn(load);

/**
 * Resolves once the change is on disk and in the page.
 * @param {string} address
 * @param {object} content
 * @param {() => Versions} seen
 * @returns {Promise<boolean>} Whether anything changed.
 */
const send = (address, content, seen) =>
  inTurn(async () => {
    const slow = setTimeout(() => tell("Saving…", { lasts: true }), 400);
    try {
      /** @type {Snapshot} */
      const snapshot = await ask("POST", address, { ...content, seen: seen() });
      await adopt(snapshot);
      return Boolean(snapshot.changed);
    } catch (error) {
      tell("");
      await load().catch(() => null); // The cause may be a change from elsewhere.
      throw error;
    } finally {
      clearTimeout(slow);
    }
  });

/** @param {Change[]} changes @param {Versions} [seen] If they were made from an earlier state. */
export async function edit(changes, seen = known.versions) {
  if (await send("changes", { changes }, () => seen))
    tell(`Saved ${known.done.at(-1)?.what}.`, { action: { label: "Undo", act: () => travel(-1) } });
  else tell("That is so already.");
}

/** For work that has no dialog to show its error in. @param {Promise<unknown>} work */
export const reported = (work) =>
  work.catch((error) => tell(messageOf(error), { isError: true, lasts: true }));

/** Undo some steps or, if their number is positive, redo them. @param {number} steps */
export function travel(steps) {
  const go = async () => {
    for (let left = Math.abs(steps); left > 0; left--)
      await send(steps < 0 ? "undo" : "redo", {}, () => known.versions);
    const what = (steps < 0 ? known.undone : known.done).at(-1)?.what;
    const many = Math.abs(steps) > 1 ? `${Math.abs(steps)} changes` : what;
    tell(`${steps < 0 ? "Took back" : "Brought back"} ${many}.`);
  };
  return reported(go());
}

/** @param {number[]} docs @returns {Promise<Analysis | null>} */
export const analyse = (docs) =>
  ask("POST", "analysis", { docs, seen: known.versions }).catch(() => null);

async function checkForNews() {
  if (document.hidden || known.waiting) return;
  let problem = "";
  try {
    const news = await ask("GET", "news");
    if (news.revision !== known.versions.revision && !known.waiting) {
      await refresh();
      // An earlier offer to undo would now take back this change, so it goes in either case.
      tell(isOverlaid() ? "" : "The run was changed elsewhere. This page now shows that.");
    }
    problem = news.problem && `Your edits are safe, but the run’s tables lag. ${news.problem}`;
  } catch (error) {
    problem = messageOf(error);
  }
  if (problem === known.problem) return;
  known.problem = problem;
  redraw();
}

/** Follow changes from other tabs and from commands. */
export function watch() {
  const poll = () => checkForNews().finally(() => setTimeout(poll, POLL_MILLISECONDS));
  setTimeout(poll, POLL_MILLISECONDS);
  document.addEventListener("visibilitychange", () => {
    // Someone who leaves the page may be going to the run's folder.
    if (document.hidden) request("POST", "export", {}, { keepalive: true }).catch(() => null);
    else checkForNews();
  });
  addEventListener("beforeunload", (event) => known.waiting && event.preventDefault());
}
