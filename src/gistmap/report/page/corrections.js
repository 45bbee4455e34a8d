// Renaming and merging topics in the page, and the file that carries the changes back.

let savedChanges = "[]";
/** "rename" or "merge" while that form is open. */
let openForm = null;

function setForm(name) {
  openForm = name;
  notify("form");
  const field = byId("panel").querySelector("form input, form select");
  (field ?? byId("panel")).focus();
  field?.select?.();
}

function changeTopics(edit) {
  edit(changes);
  openForm = null;
  replayChanges();
  notify("topics");
}

function nameProblem(name, topic) {
  if (!name) return "A topic needs a name.";
  const same = (text) => text.normalize("NFKC").toUpperCase().toLowerCase();
  const taken = topics.some((other) => other !== topic && same(other.name) === same(name));
  return taken ? "Another topic has this name. Choose a different one, or merge the two." : "";
}

function correctionForm(label, field, action, submit) {
  const problem = el("p.problem", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = submit(field.value) ?? "";
  };
  const cancel = button(".quiet", "cancel", () => setForm(null), "Cancel");
  return el(
    "form",
    { onsubmit },
    el("label", label, field),
    problem,
    el("div.actions", el("button.solid", action), cancel),
  );
}

function renameForm(topic) {
  const field = el("input", { value: topic.name, dir: "auto", maxlength: 200, "data-key": "name" });
  return correctionForm("New name", field, "Rename", (typed) => {
    const name = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const problem = nameProblem(name, topic);
    if (problem) return problem;
    if (name === topic.name) setForm(null);
    else changeTopics((list) => list.push({ op: "rename", topic: topic.id, name }));
  });
}

function mergeForm(topic, nearby) {
  const others = [...new Set([...nearby, ...topics])].filter((other) => other !== topic);
  const option = (other) =>
    el("option", { value: other.id }, `${other.name} (${number(other.size)})`);
  const field = el("select", { "data-key": "other" }, others.map(option));
  return correctionForm("Topic to merge into this one", field, "Merge", (id) =>
    changeTopics((list) => list.push({ op: "merge", topics: [topic.id, Number(id)] })),
  );
}

function downloadChanges() {
  const file = { gistmap_changes: 1, run: report.run, changes };
  saveFile("gistmap-changes.json", "application/json", [JSON.stringify(file, null, 2)]);
  savedChanges = JSON.stringify(changes);
}

function drawCorrections() {
  byId("corrections").hidden = !changes.length;
  fill(
    byId("corrections"),
    el(
      "div.actions",
      el("strong", counted(changes.length, "correction")),
      button(".quiet", "undo", () => changeTopics((list) => list.pop()), "Undo"),
      button(".solid", "save", downloadChanges, icon("download"), "Download"),
    ),
    el(
      "p",
      "To keep them, download the file and run ",
      el("code", "gistmap apply FOLDER FILE"),
      " with this report’s folder and that file.",
    ),
  );
}

watch("topics", drawCorrections);
addEventListener("beforeunload", (event) => {
  if (changes.length && JSON.stringify(changes) !== savedChanges) event.preventDefault();
});
