// Starting the page: views, search, theme, keys and printing.

const VIEWS = present([
  { id: "map", label: "Map" },
  report.time && { id: "time", label: "Over time", build: timeView },
  report.groups.length && { id: "groups", label: "Groups", build: groupsView },
  { id: "about", label: "About", build: aboutView },
]);
const searchField = byId("search");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let printing = false;

function drawViews() {
  for (const { id, build } of VIEWS) {
    byId(id).hidden = !printing && id !== state.view;
    if (build && !byId(id).hidden) fill(byId(id), build());
  }
}

function drawTabs() {
  const tab = ({ id, label }, at) => {
    const selected = id === state.view;
    const onkeydown = (event) => {
      const next = VIEWS[at + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
      if (!next) return;
      update({ view: next.id });
      byId(`${next.id}-tab`).focus();
    };
    const attributes = {
      id: `${id}-tab`,
      role: "tab",
      tabindex: selected ? 0 : -1,
      "aria-selected": selected,
      "aria-controls": id,
      onkeydown,
    };
    return button("", id, () => update({ view: id }), attributes, label);
  };
  fill(byId("tabs"), VIEWS.map(tab));
}

function setTheme(dark) {
  const root = document.documentElement;
  root.dataset.theme = dark ? "dark" : "light";
  report.palette[root.dataset.theme].forEach((colour, at) =>
    root.style.setProperty(`--colour-${at}`, colour),
  );
  notify("theme");
}

function wireSearch() {
  let waiting = 0;
  searchField.placeholder = report.text ? "Search the documents" : "Search the topics";
  searchField.before(icon("search"));
  searchField.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(
      () => filterBy({ query: searchField.value }),
      report.held > 10000 ? 200 : 50,
    );
  });
  watch("query", () => {
    if (searchField.value !== state.query) searchField.value = state.query;
  });
}

/** Escape undoes the latest kind of step. */
function stepBack() {
  if (openForm) setForm(null);
  else if (lassoArmed) armLasso(false);
  else if (state.doc !== null) update({ doc: null });
  else if (subject() || !selection.filtered) focusOn(null);
  else filterBy({ ...NO_FILTERS });
}

function onKey(event) {
  if (
    event.key === "Escape" &&
    !event.isComposing &&
    !(event.target === searchField && searchField.value)
  )
    stepBack();
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    searchField.select();
    searchField.focus();
  }
}

/** Paper gets every view, in light colours, with the whole map at the page's size. */
function wirePrinting() {
  let before = null;
  addEventListener("beforeprint", () => {
    before ??= { dark: isDark(), camera: { ...camera }, focus: state.focus, doc: state.doc };
    printing = true;
    drawViews();
    setTheme(false);
    focusOn(null);
    jumpTo(HOME);
    resizeMap(900, 900);
  });
  addEventListener("afterprint", () => {
    printing = false;
    drawViews();
    setTheme(before.dark);
    update({ focus: before.focus, doc: before.doc });
    jumpTo(before.camera);
    resizeMap();
    before = null;
  });
}

watch("view", drawTabs);
watch("view selection", drawViews);
byId("theme").append(icon("theme"));
byId("theme").addEventListener("click", () => setTheme(!isDark()));
prefersDark.addEventListener("change", () => printing || setTheme(prefersDark.matches));
addEventListener("keydown", onKey);
wireSearch();
wireMap();
wirePrinting();

byId("app").hidden = false;
notify("topics", "view");
setTheme(prefersDark.matches);
resizeMap();
document.body.dataset.ready = "map";
if (report.text) {
  await loadTexts();
  // A search typed while the texts were unpacking takes effect now.
  notify("texts", ...(state.query ? ["query"] : []));
}
document.body.dataset.ready = "all";
