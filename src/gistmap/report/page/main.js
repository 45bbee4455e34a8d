// Starts a report from the data in its own file.

import { redraw } from "./address.js";
import { run, unpackRun } from "./data.js";
import { byId } from "./dom.js";
import { startPage } from "./shell.js";
import { unpackTexts } from "./unpack.js";

function* packedTexts() {
  for (const element of document.querySelectorAll("script.texts")) {
    yield element.textContent;
    element.remove();
  }
}

Object.assign(run, await unpackRun(JSON.parse(byId("contents").textContent)));
startPage();
if (run.summary.text) {
  run.texts = await unpackTexts(packedTexts());
  redraw();
}
document.body.dataset.ready = "all";
