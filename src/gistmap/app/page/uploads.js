// Choosing or dropping files and folders, and sending them to the server.

import { button } from "../../report/page/controls.js";
import { el } from "../../report/page/dom.js";
import { range, sum } from "../../report/page/format.js";
import { icon } from "../../report/page/icons.js";
import { ROOT, ask, request } from "./api.js";

const AT_ONCE = 4;

/** Hidden files and folders are never read, so they need not be sent. @param {string} path */
const isHidden = (path) => /\/\.[^.]/.test(path);

/** @param {FileSystemEntry} entry @returns {Promise<Picked[]>} */
async function filesIn(entry) {
  const name = entry.fullPath.slice(1);
  if (isHidden(name)) return [];
  if (entry.isFile) {
    const own = /** @type {FileSystemFileEntry} */ (entry);
    return [{ name, file: await new Promise((done, fail) => own.file(done, fail)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Picked[][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}

/** @param {DataTransfer} dropped @returns {Promise<Picked[]>} */
async function droppedFiles({ items }) {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {string} invitation
 * @param {(files: Promise<Picked[]>) => unknown} take
 */
export function dropZone(invitation, take) {
  /** @param {string} label @param {string} classes @param {Attributes} kind */
  const chooser = (label, classes, kind) => {
    const input = el("input", { type: "file", hidden: true }, kind);
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      const named = files.map((file) => ({ name: file.webkitRelativePath || file.name, file }));
      input.value = "";
      if (files.length) take(Promise.resolve(named.filter(({ name }) => !isHidden(name))));
    });
    return [input, button(classes, label, () => input.click(), label)];
  };
  const zone = el(
    "div.drop-zone",
    icon("upload"),
    el("p", el("strong", invitation)),
    el(
      "p.note",
      "CSV, Excel, JSON, Parquet, PDF, Word, mail and more. Nothing leaves this computer.",
    ),
    el(
      "div.actions",
      chooser("Choose files", ".solid", { multiple: true }),
      chooser("Choose a folder", ".quiet", { webkitdirectory: true }),
    ),
  );
  // The whole window is the target, or a near miss would make the browser open the file.
  const events = ["dragover", "dragleave", "drop"];
  /** @param {Event} event */
  const onDrag = (event) => {
    if (!zone.isConnected) return events.forEach((name) => removeEventListener(name, onDrag));
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop" && zone.checkVisibility()) take(droppedFiles(dataTransfer));
  };
  for (const name of events) addEventListener(name, onDrag);
  return zone;
}

/** @param {string} id */
export const discard = (id) => ask("DELETE", `${ROOT}uploads/${id}`).catch(() => null);

/**
 * @param {Picked[]} files
 * @param {(done: number, total: number) => void} onProgress In bytes.
 * @param {AbortSignal} signal
 * @returns {Promise<string>} The upload's id.
 */
export async function upload(files, onProgress, signal) {
  const announced = files.map(({ name, file }) => ({ name, size: file.size }));
  const id = await ask("POST", `${ROOT}uploads`, { files: announced });
  const [total, waiting] = [sum(announced.map(({ size }) => size)), files.entries()];
  let done = 0;
  const sendSome = async () => {
    for (const [number, { file }] of waiting) {
      await request("PUT", `${ROOT}uploads/${id}/${number}`, file, { signal });
      onProgress((done += file.size), total);
    }
  };
  try {
    await Promise.all(range(AT_ONCE).map(sendSome));
  } catch (error) {
    discard(id);
    throw error;
  }
  return id;
}
