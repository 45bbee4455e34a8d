// Light and dark, and the topics' colours in each.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const isDark = () => root.dataset.theme === "dark";

/** @param {boolean} dark */
export function setTheme(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  dispatchEvent(new Event("themed"));
}

export function followSystemTheme() {
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);
}

/** Define `--colour-0` and so on. Paper and pictures are light in either theme. @param {Summary["palette"]} palette */
export function definePalette(palette) {
  const rules = Object.entries(palette).map(([theme, colours]) => {
    const variables = colours.map((colour, at) => `--colour-${at}: ${colour};`);
    return `[data-theme="${theme}"] { ${variables.join(" ")} }`;
  });
  document.head.appendChild(document.createElement("style")).textContent = rules.join("\n");
}
