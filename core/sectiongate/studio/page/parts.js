// Step 3: which property of which part equals what.

import { h } from "./dom.js";
import { loadRecordings, recording, recordingField } from "./recording.js";
import { act, change, edit, listAt, partNames, request, setMember, store, update, watchJob } from "./store.js";
import { button, choice, entry, field, form, hint, problem, remove, required, suggestions } from "./widgets.js";

export const title = "Parts";
export const load = loadRecordings;

const MEANINGS = {
  min_x: "left edge",
  max_x: "right edge",
  min_y: "bottom level",
  max_y: "top level",
  center_x: "middle, across",
  center_y: "middle level",
  arc_center_x: "arc's centre, across",
  arc_center_y: "arc's centre level",
  count: "number of members",
};

// The property that each part's form is on.
const choosing = new Map();

const titled = (property) => (MEANINGS[property] ? `${MEANINGS[property]} (${property})` : property);

const listParts = () =>
  act(async () => {
    store.notice = null;
    await request("list_parts", { recording: recording() });
    await watchJob();
    await update("state");
  });

function statedRow(part, [property, { formula, value }]) {
  const key = ["parts", part, property];
  // A table with a tolerance keeps it.
  const formulaKey = typeof store.state.terms.parts[part][property] === "object" ? [...key, "equals"] : key;
  return h(
    "div.equation",
    { key: property },
    h("span", null, titled(property)),
    "=",
    entry(formula, (text) => (text ? edit(formulaKey, text) : edit(key, null)), { "aria-label": `${property} of ${part}` }),
    h("span.figure", null, value),
    remove(`${property} of ${part}`, () => edit(key, null)),
  );
}

function newRow(part, stated) {
  const left = store.state.properties.filter((property) => !(property in stated));
  const property = left.includes(choosing.get(part)) ? choosing.get(part) : "";
  const add = async ({ formula }, { elements }) => {
    if (await edit(["parts", part, elements.property.value], formula.trim())) elements.formula.value = "";
  };
  const options = [["", "Choose a property…"], ...left.map((name) => [name, titled(name)])];
  return form(
    add,
    { class: "equation" },
    choice(options, property, (name) => choosing.set(part, name), { name: "property", required: true, "aria-label": "Property" }),
    "=",
    required("formula", { "aria-label": "Equals", placeholder: "parameter or formula", list: "parameters" }),
    h("button", null, "Add"),
  );
}

function movers(part, stated) {
  const named = new Set(Object.values(stated).flatMap(({ names }) => names));
  const others = Object.keys(store.state.terms.parameters).filter((name) => !named.has(name));
  const lists = { moves_with: "Also moves with", may_move_with: "May move with" };
  const listed = Object.keys(lists).flatMap((list) => listAt(["parts", part, list]));
  const free = others.filter((name) => !listed.includes(name));
  return Object.entries(lists).map(([list, legend]) => {
    const key = ["parts", part, list];
    const chip = (name) => h("span.chip", { key: name }, name, remove(name, () => setMember(key, name, false)));
    const add = choice([["", "Add…"], ...free], "", (name) => setMember(key, name, true), { key: "add", "aria-label": legend });
    const members = [...listAt(key).map(chip), free.length > 0 && add].filter(Boolean);
    return members.length > 0 && h("div.movers", { key: list }, h("span", null, legend), h("div", null, members));
  });
}

function card(part) {
  const { terms, problems, modelParts } = store.state;
  const [table, stated] = [terms.parts[part], store.state.stated[part] ?? {}];
  const excuse = table?.unchecked ?? terms.unchecked[part];
  const excuseKey = Object.hasOwn(terms.unchecked, part) ? ["unchecked", part] : ["parts", part, "unchecked"];
  const [must, may] = movers(part, stated);
  const forget = () => act(() => change([["parts", part], null], [["unchecked", part], null]));
  return h(
    "section.card",
    { key: part, "aria-label": part },
    h(
      "div.row",
      null,
      h("h3", null, part),
      h("span.grow", null, modelParts && !modelParts.includes(part) && h("span.tag", null, "not in the model today")),
      (table || excuse) && remove(`all checks of ${part}`, forget),
    ),
    problem(problems.parts[part]),
    !excuse && [Object.entries(stated).map((row) => statedRow(part, row)), newRow(part, stated), must],
    h(
      "details",
      { open: Boolean(excuse || table?.when || table?.may_move_with) },
      h("summary", null, "More"),
      !excuse && may,
      h(
        "div.pair",
        null,
        field("Exists only when", entry(table?.when, (text) => edit(["parts", part, "when"], text || null), { placeholder: "always" })),
        field("Leave unchecked, because", entry(excuse, (text) => edit(excuseKey, text || null))),
      ),
    ),
  );
}

export function view() {
  const { terms, modelParts } = store.state;
  const runsCode = terms.geometry.python || terms.geometry.command;
  const addPart = async ({ name }, { elements }) => {
    if (await edit(["parts", name.trim()], terms.parts[name.trim()] ?? {})) elements.name.value = "";
  };
  const parameters = Object.entries(store.state.parameters);
  return [
    h(
      "section.work.scroll",
      null,
      h(
        "div.page",
        null,
        h("h2", null, "What must each part measure?"),
        hint("Take it from the design, not from the model. A part must follow the parameters that are named for it, and stay still under all the others."),
        recordingField(),
        h(
          "p.row",
          { key: "list" },
          button(runsCode ? "Run the model to list its parts" : "List the model's parts", listParts, { class: !modelParts && "primary" }),
          runsCode && h("small", null, `This runs the code of ${[runsCode].flat().join(" ")}.`),
        ),
        partNames().map(card),
        form(addPart, { class: "row" }, required("name", { "aria-label": "Name of another part", placeholder: "Name of another part" }), h("button", null, "Add part")),
      ),
    ),
    h(
      "aside",
      null,
      h("h2", null, "Parameters"),
      suggestions("parameters", Object.keys(terms.parameters)),
      h("ul.items", null, parameters.map(([name, { value }]) => h("li.row", null, h("b", null, name), h("span.grow.figure", null, value)))),
      hint("Lengths are in mm and angles in degrees, whatever unit the cell has. Write arithmetic as in ", h("code", null, "span + 2 * wall"), " or ", h("code", null, "radius * sin(40)"), "."),
    ),
  ];
}
