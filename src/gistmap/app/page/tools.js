// What concerns the run as a whole: its history, its exports, and new documents.

import { changes } from "../../report/page/address.js";
import { button, iconButton, openDialog, openMenu } from "../../report/page/controls.js";
import { run } from "../../report/page/data.js";
import { el, fill, present } from "../../report/page/dom.js";
import { saveFile } from "../../report/page/files.js";
import { capitalised, counted, moment } from "../../report/page/format.js";
import { icon } from "../../report/page/icons.js";
import { messageOf, request } from "./api.js";
import { checkField, field, problemLine, textInput } from "./fields.js";
import { noteItems, progressCard } from "./progress.js";
import { known, refresh, reported, travel } from "./store.js";
import { tell } from "./toast.js";
import { discard, dropZone } from "./uploads.js";

const RUN_NAME = decodeURIComponent(location.pathname.split("/")[3]);

function openHistory() {
  const list = el("ol.history");
  const draw = () => {
    const first = { what: "the topics as they were found", time: null };
    const steps = [first, ...known.done, ...known.undone.toReversed()];
    const items = steps.map(({ what, time }, at) => {
      const away = at - known.done.length;
      const name =
        at || run.summary.changes === known.done.length ? what : "the oldest that is kept";
      return el(
        away > 0 ? "li.undone" : "li",
        button(
          "",
          `step-${at}`,
          () => away && !known.waiting && travel(away),
          { "aria-current": !away },
          el("span", { dir: "auto" }, capitalised(name.replace(/^the /, ""))),
          el("span.note", away > 0 ? "undone" : time && moment(time)),
        ),
      );
    });
    fill(list, items.reverse());
  };
  draw();
  changes.addEventListener("redraw", draw);
  const dialog = openDialog(
    "History",
    el("p.lede", "Choose a step to return to the run as it was after it."),
    list,
  );
  dialog.addEventListener("close", () => changes.removeEventListener("redraw", draw));
}

/** @param {"html" | "xlsx"} suffix @param {boolean} text */
async function save(suffix, text) {
  tell("Preparing the file…", { lasts: true });
  const content = await (await request("POST", "download", { suffix, text })).blob();
  const name = `${RUN_NAME}${text ? "" : "-no-text"}.${suffix}`;
  saveFile(name, content);
  tell(`${name} is in your downloads.`);
}

/** @param {"html" | "xlsx"} suffix @param {boolean} text */
const saving = (suffix, text) => () => reported(save(suffix, text));
const NO_TEXT = "Topics and counts alone";
/** @type {Choice[]} */
const EXPORTS = [
  { label: "Excel workbook", hint: "The findings and every table", act: saving("xlsx", true) },
  { label: "Report to send", hint: "One page that holds the texts", act: saving("html", true) },
  { label: "Workbook without texts", hint: NO_TEXT, act: saving("xlsx", false) },
  { label: "Report without texts", hint: NO_TEXT, act: saving("html", false) },
];

/** @param {Job<{ added: number, skipped: number, topics: number }>} job */
function outcome({ result: { added, skipped, topics }, notes }) {
  const sentences = [
    `Added ${counted(added, "document")}${topics ? `, and ${counted(topics, "new topic")}` : ""}.`,
    skipped && `Skipped ${counted(skipped, "document")} that the run already holds.`,
  ];
  return [
    el("p.block", { role: "status" }, present(sentences).join(" ")),
    el("ol.notes", noteItems(notes.filter(({ warns }) => warns))),
  ];
}

export function addDocuments() {
  const [text, id, allNew] = [textInput(), textInput(), el("input", { type: "checkbox" })];
  const [problem, work] = [problemLine(), el("div")];
  /** @type {{ upload: string | null, card: ReturnType<typeof progressCard> | null }} */
  const held = { upload: null, card: null };
  const more = el(
    "details",
    el("summary", "More choices"),
    field("Text", text, "The column with the texts, if its name has changed."),
    field("Id", id, "The column that tells whether a document is new."),
    checkField("Add every row", allNew),
  );
  const retry = button(".solid", "retry", () => add(), { hidden: true }, "Try again");
  const form = el(
    "div",
    dropZone("Drop the new file here", add),
    problem,
    more,
    el("div.actions.closing", retry),
  );
  const lede = "Earlier documents keep their topics, and new subjects become new topics.";
  const dialog = openDialog("Add documents", el("p.lede", lede), form, work);
  dialog.addEventListener("close", () => {
    if (held.card) held.card.cancel();
    else if (held.upload) discard(held.upload);
  });

  /** @param {Promise<Picked[]>} [files] Without them, the last ones are tried again. */
  async function add(files) {
    const card = (held.card = progressCard("Adding the documents"));
    [form.hidden, problem.textContent] = [true, ""];
    fill(work, card.node);
    let job = null;
    try {
      if (files && held.upload) discard(held.upload);
      if (files) held.upload = await card.send(files);
      const reading = { text: present([text.value.trim()]), id: id.value.trim() || null };
      const order = { run: RUN_NAME, arguments: { reading, all_new: allNew.checked } };
      if (held.upload) job = await card.start(held.upload, { task: "update", ...order });
      await refresh();
    } catch (error) {
      problem.textContent = messageOf(error);
      more.open = true;
    }
    [held.card, form.hidden, retry.hidden] = [null, Boolean(job), !held.upload];
    const done = button(".solid", "done", () => dialog.close(), "Done");
    fill(work, job && [outcome(job), el("div.actions.closing", done)]);
    (job ? done : retry).focus();
  }
}

/** On a phone, these stand for the buttons of the header. @returns {(Choice | null)[]} */
export const runMenu = () => [
  { label: "Add documents", hint: "Such as next week’s file", act: addDocuments },
  { label: "History", act: openHistory },
  null,
  ...EXPORTS,
  null,
];

export function runTools() {
  const [back, ahead] = [known.done.at(-1), known.undone.at(-1)];
  return [
    iconButton("undo", "Undo", () => travel(-1), {
      disabled: !back,
      title: back && `Undo ${back.what}`,
    }),
    el(
      "span.actions.wide-only",
      iconButton("redo", "Redo", () => travel(1), {
        disabled: !ahead,
        title: ahead && `Redo ${ahead.what}`,
      }),
      iconButton("history", "History", openHistory),
      button(
        ".solid",
        "export",
        (event) => openMenu(event, EXPORTS),
        { "aria-haspopup": "menu" },
        icon("download"),
        "Export",
      ),
    ),
  ];
}
