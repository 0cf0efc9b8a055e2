// Step 2: browsing the workbooks, and the list of bound cells.

import * as binding from "./binding.js";
import { h } from "./dom.js";
import { Grid } from "./grid.js";
import { act, edit, request, store } from "./store.js";
import { button, form, hint, problem, remove } from "./widgets.js";

export const title = "Cells";

const grid = new Grid((cell) => act(() => binding.begin(open, cell, boundIn(open).get(String(cell)))));
let sheets = [];
let open = null;

const isSame = (one, other) => one.source === other?.source && one.sheet === other?.sheet;

/** The parameters that this sheet gives, by "row,column". */
function boundIn(wanted) {
  const marks = new Map();
  for (const [name, { cells }] of Object.entries(store.state.parameters)) {
    for (const [source, sheet, cell] of cells) if (isSame({ source, sheet }, wanted)) marks.set(String(cell), name);
  }
  return marks;
}

function show(sheet) {
  open = sheet;
  return open && grid.show(open, boundIn(open));
}

export async function load() {
  sheets = await request("sheets");
  await show(sheets.find((sheet) => isSame(sheet, open)) ?? sheets.find((sheet) => sheet.state === "visible") ?? sheets[0]);
}

const find = ({ text }) =>
  act(async () => {
    store.notice = null;
    const [sheet, cell] = await request("find", { ...open, text, after: grid.cursor });
    await show(sheets.find((other) => isSame(other, { ...open, sheet })));
    grid.moveTo(cell);
    document.querySelector(`[role=tab]:nth-child(${sheets.indexOf(open) + 1})`).scrollIntoView({ block: "nearest" });
  });

function tab(sheet) {
  const several = sheets.some(({ source }) => source !== sheet.source);
  const label = [h("span", null, several && `${sheet.source}: `, sheet.sheet), sheet.state !== "visible" && h("span.tag", null, "hidden")];
  return button(label, () => act(() => show(sheet)), { role: "tab", title: sheet.sheet, "aria-selected": String(sheet === open) });
}

function parameter([name, { value, places }]) {
  const where = places.length > 1 ? `${places[0]} and ${places.length - 1} more` : places[0];
  return h(
    "li",
    { key: name },
    h("p.row", null, h("b", null, name), h("span.grow.figure", null, value), remove(name, () => edit(["parameters", name], null))),
    h("small", null, where),
    problem(store.state.problems.parameters[name]),
  );
}

export function view() {
  if (!open) return h("div.page", null, h("h2", null, "There is no workbook yet"), hint("Choose one under ", h("a", { href: "#project" }, "Project"), "."));
  const { parameters, frames } = store.state;
  const bound = Object.entries(parameters);
  return [
    h(
      "section.work.book",
      null,
      h(
        "div.sheets",
        null,
        form(find, null, h("input", { name: "text", required: true, placeholder: "Find, or go to C4", "aria-label": "Find text, or go to a cell" })),
        h("div.tabs", { role: "tablist", "aria-label": "Sheets", "aria-orientation": "vertical" }, sheets.map(tab)),
      ),
      grid.element,
    ),
    h(
      "aside",
      null,
      binding.view(() => grid.element.focus()),
      h("h2", null, "Parameters"),
      frames.length > 1 && h("p.row", null, h("span.grow", null, `Read for each of ${frames.length} frames.`), button("Change…", () => (location.hash = "text"), { class: "quiet", title: "Under [frames] in the contract's text" })),
      bound.length ? h("ul.items", null, bound.map(parameter)) : hint("Click a cell that holds a dimension. The workbook is only read, never changed."),
    ),
  ];
}
