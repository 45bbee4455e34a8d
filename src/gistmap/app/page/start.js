// The app's first page: earlier runs, and the way from a dropped file to a new one.
// Its address holds the upload that is being set up, so a reload needs no second upload.

import { el, fill, focusKey } from "../../report/page/dom.js";
import { moment } from "../../report/page/format.js";
import { logo } from "../../report/page/icons.js";
import { followSystemTheme } from "../../report/page/theme.js";
import { ROOT, ask, messageOf, runAddress } from "./api.js";
import { problemLine } from "./fields.js";
import { progressCard } from "./progress.js";
import { setupForm } from "./setup.js";
import { discard, dropZone } from "./uploads.js";

const main = el("main", { tabindex: -1 });

/** @param {...Child} content */
function show(...content) {
  fill(main, content);
  focusKey("title") || focusKey("stop");
}

/** @param {Listing} listing */
function runList({ home, runs }) {
  const items = runs.map(({ name, source, time }) =>
    el(
      "li",
      el(
        "a",
        { href: runAddress(name) },
        el("strong", { dir: "auto" }, name),
        el("span.note", { dir: "auto" }, source),
        el("span.note", moment(time)),
      ),
    ),
  );
  return el(
    "section.block",
    items.length > 0 && [el("h2", "Earlier runs"), el("ol.card.runs", items)],
    el("p.note.after", "Runs are kept in ", el("bdi", home)),
  );
}

/** A clustering goes on while no page watches it. @param {Job} job @param {HTMLElement} problem */
function resumed(job, problem) {
  const card = progressCard(`Making ${job.run}`);
  card
    .follow(job)
    .then((done) => done && location.assign(runAddress(done.run)))
    .catch((error) => (problem.textContent = messageOf(error)))
    .finally(() => card.node.remove());
  return card.node;
}

/** @param {string} [message] */
async function showHome(message = "") {
  history.replaceState(null, "", ROOT);
  const [problem, known] = [problemLine(), el("div")];
  show(
    el("h1", "What is in your texts?"),
    el("p.lede", "gistmap finds the topics in reviews, survey answers, tickets or documents."),
    dropZone("Drop a file or a folder here", take),
    problem,
    known,
  );
  problem.textContent = message;
  try {
    /** @type {Listing} */
    const listing = await ask("GET", `${ROOT}runs`);
    fill(
      known,
      listing.jobs.map((job) => resumed(job, problem)),
      runList(listing),
    );
  } catch (error) {
    problem.textContent = messageOf(error);
  }
}

/** @param {Promise<Picked[]>} files */
async function take(files) {
  const card = progressCard("Taking the files");
  show(card.node);
  try {
    const id = await card.send(files);
    await (id ? setUp(id) : showHome());
  } catch (error) {
    await showHome(messageOf(error));
  }
}

/** @param {string} id Of an upload. */
async function setUp(id) {
  history.replaceState(null, "", `#${id}`);
  /**
   * Show a job in place of the form, and then the form again.
   * @param {string} title
   * @param {(card: ReturnType<typeof progressCard>) => Promise<boolean>} work False to leave.
   */
  async function busy(title, work) {
    const card = progressCard(title);
    show(card.node);
    form.showProblem("");
    try {
      if (!(await work(card))) return;
    } catch (error) {
      form.showProblem(messageOf(error));
    }
    show(form.node);
  }
  const leave = () => {
    discard(id);
    showHome();
  };
  const reread = () =>
    busy("Looking at the input", async (card) => {
      const job = await card.start(id, { task: "preview", arguments: { reading: form.reading() } });
      if (job) form.showPreview(job);
      else leave();
      return Boolean(job);
    });
  const start = () =>
    busy("Finding the topics", async (card) => {
      const order = form.order();
      history.replaceState(null, "", ROOT); // After a reload, the first page shows the job.
      const job = await card.start(id, { task: "cluster", arguments: order });
      if (job) location.assign(runAddress(job.run));
      return !job;
    });
  const form = setupForm({ start, reread, leave });
  await reread();
}

followSystemTheme();
document.body.append(el("header.brand", logo(), "gistmap"), main);
addEventListener("pageshow", ({ persisted }) => persisted && showHome());
await (location.hash.length > 1 ? setUp(location.hash.slice(1)) : showHome());
document.body.dataset.ready = "all";
