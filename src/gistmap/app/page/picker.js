// A dialog that chooses a topic, by pointer or by typing its name.

import { button, moveAmongButtons, openDialog } from "../../report/page/controls.js";
import { el, fill } from "../../report/page/dom.js";
import { number } from "../../report/page/format.js";
import { dot, theirs } from "../../report/page/pieces.js";
import { fold } from "../../report/page/search.js";
import { attempts, problemLine, textInput } from "./fields.js";

const MOST_SHOWN = 200;

/**
 * @param {object} offer
 * @param {string} offer.title
 * @param {string} [offer.hint]
 * @param {Topic[]} offer.topics
 * @param {Topic[]} [offer.rarer] Offered only once something has been typed.
 * @param {(topic: Topic) => unknown} offer.choose
 * @param {(typed: string) => Choice[]} [offer.others] Choices that are no topic.
 */
export function pickTopic({ title, hint, topics, rarer = [], choose, others = () => [] }) {
  const input = textInput({ "aria-label": "Find a topic", placeholder: "Type to find a topic" });
  const [list, problem] = [el("div.options", { onkeydown: moveAmongButtons }), problemLine()];
  const dialog = openDialog(
    title,
    hint && el("p.lede", hint),
    el("div.picker", input, problem, list),
  );
  const attempt = attempts(dialog, problem);

  /** @param {Topic} topic */
  const option = (topic) =>
    button(
      "",
      `pick-${topic.id}`,
      () => attempt(() => choose(topic)),
      dot(topic),
      theirs(topic.name),
      topic.level === "parent" && el("span.note", "parent"),
      topic.level === "subtopic" && el("span.note", "in ", theirs(topic.parent?.name ?? "")),
      el("span.count", number(topic.size)),
    );
  const draw = () => {
    const typed = fold(input.value.trim());
    /** @param {Topic} topic */
    const rank = ({ name }) => Number(fold(name) !== typed) + Number(!fold(name).startsWith(typed));
    const found = (typed ? [...topics, ...rarer] : topics)
      .filter(({ name }) => fold(name).includes(typed))
      .sort((a, b) => rank(a) - rank(b));
    const rest = others(input.value.trim()).map(({ label, act }) =>
      button(".other", label, () => attempt(act), label),
    );
    const own = found.slice(0, MOST_SHOWN).map(option);
    fill(list, typed ? [own, rest] : [rest, own]);
    if (!list.firstChild) fill(list, el("p.note", "No topic has that in its name."));
  };
  input.addEventListener("input", draw);
  input.addEventListener("keydown", (event) => {
    const isChoosing = event.key === "Enter" && input.value.trim();
    if (event.isComposing || !(isChoosing || event.key === "ArrowDown")) return;
    event.preventDefault();
    list.querySelector("button")?.[isChoosing ? "click" : "focus"]();
  });
  draw();
  // On a phone, the keyboard would cover the list.
  if (matchMedia("(pointer: fine)").matches) input.focus();
}
