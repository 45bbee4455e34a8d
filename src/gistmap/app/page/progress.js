// Showing long work, with a way to cancel it.

import { button } from "../../report/page/controls.js";
import { el, fill } from "../../report/page/dom.js";
import { percent } from "../../report/page/format.js";
import { ROOT, ask, inAppWords } from "./api.js";
import { upload } from "./uploads.js";

/** @param {Job["notes"]} notes */
export const noteItems = (notes) =>
  notes.map(({ text, warns }) =>
    el(warns ? "li.warning" : "li", { dir: "auto" }, inAppWords(text)),
  );

/** A card for one piece of work. Its steps give null once it has been cancelled. @param {string} title */
export function progressCard(title) {
  const [stage, notes] = [el("p", { role: "status" }, "Starting…"), el("ol.notes")];
  const [bar, stop] = [el("progress", { "aria-label": title }), new AbortController()];
  const cancel = () => {
    stop.abort();
    stage.textContent = "Stopping…";
  };
  const node = el(
    "div.card.working",
    el("div.heading", el("h2", { dir: "auto" }, title), button(".quiet", "stop", cancel, "Cancel")),
    bar,
    stage,
    notes,
  );

  /** @param {string} words @param {number} [share] Of the stage that is done, if that is known. */
  const show = (words, share) => {
    if (stop.signal.aborted) return;
    stage.textContent = share ? `${words}: ${percent(share)}` : `${words}…`;
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  };

  /** @param {Promise<Picked[]>} files */
  async function send(files) {
    show("Copying");
    try {
      return await upload(await files, (done, all) => show("Copying", done / all), stop.signal);
    } catch (error) {
      if (stop.signal.aborted) return null;
      throw error;
    }
  }

  /** @template Result @param {Job<Result>} job @returns {Promise<Job<Result> | null>} */
  async function follow(job) {
    const address = `${ROOT}jobs/${job.id}`;
    while (job.status === "running") {
      const { title = "", done = 0, total = 0 } = job.stage ?? {};
      const isInStage = total && done < total;
      if (isInStage) show(title, done / total);
      else show(job.notes.length ? "Working" : "Reading");
      fill(notes, noteItems(job.notes));
      if (stop.signal.aborted) await ask("DELETE", address);
      job = await ask("GET", address);
    }
    if (job.error) throw new Error(job.error);
    return job.status === "done" ? job : null;
  }

  /**
   * @param {string} id Of an upload.
   * @param {{ task: Job["task"], arguments: object, run?: string }} order
   * @returns {Promise<Job<any> | null>}
   */
  const start = async (id, order) => follow(await ask("POST", `${ROOT}uploads/${id}/jobs`, order));

  return { node, send, start, follow, cancel };
}
