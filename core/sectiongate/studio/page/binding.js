// The form that makes a parameter of a cell, with what it would read in every frame.

import { h } from "./dom.js";
import { act, change, request, store } from "./store.js";
import { button, choice, entry, field, form, freeName, hint, problem, radio, required, submit, suggestions } from "./widgets.js";

const KINDS = { "": "A figure", count: "A whole number", switch: "On or off", text: "One of several words" };
const MOST_LISTED = 12;

let draft = null;

/** For use inside `act`. `boundAs` is the cell's name, if it has one already. */
export async function begin(sheet, cell, boundAs) {
  draft = store.notice = null;
  const suggested = await request("suggest", { ...sheet, cell });
  if (!suggested.text) return;
  const { parameters } = store.state.terms;
  draft = { ...suggested, name: freeName(suggested.name, parameters), words: suggested.text };
  if (boundAs) Object.assign(draft, asBound(boundAs, suggested.ways));
  draft.way = draft.ways[0];
  await preview();
}

/** A bound cell opens as it is, so that looking at it and pressing Enter changes nothing. */
function asBound(name, ways) {
  const { unit, integer, choices, step, range, confirm, ...binding } = store.state.terms.parameters[name];
  const same = ways.find((way) => JSON.stringify(way.binding) === JSON.stringify(binding));
  const kind = choices ? (String(choices) === "0,1" ? "switch" : typeof choices[0] === "string" ? "text" : "") : integer ? "count" : "";
  const own = { ...(same ?? { title: "As the contract has it now", binding }), of: name, choices: kind ? undefined : choices };
  return { name, unit, kind, ways: [own, ...ways.filter((way) => way !== same)], ...(kind === "text" && { words: choices.join(", ") }) };
}

function terms() {
  const { way, unit, kind, words } = draft;
  const choices = words.split(",").map((word) => word.trim());
  const ofKind = { count: { integer: true }, switch: { unit: "none", choices: [0, 1] }, text: { unit: "none", choices } };
  return { ...way.binding, unit: unit || "none", choices: way.choices, ...ofKind[kind] };
}

async function preview() {
  draft.readings = await request("preview", { parameter: terms(), frames: draft.way.frames }).catch((error) => [{ exception: error.message }]);
}

const setter = (key) => (value) =>
  act(() => {
    if (!draft) return null;
    draft[key] = value;
    // A whole number was only taken for a count because it had no unit.
    if (key === "unit" && value !== "none" && draft.kind === "count") draft.kind = "";
    return preview();
  });

function bind(name, done) {
  const [key, old] = [["parameters", name], store.state.terms.parameters[name]];
  // A parameter that moves to another cell keeps its step, range and second source.
  const { step, range, confirm } = old ?? {};
  const frames = draft.way.frames && !store.state.terms.frames ? [[["frames"], draft.way.frames]] : [];
  return change(...frames, [key, { ...terms(), step, range, confirm }]).then(() => {
    draft = null;
    done();
  });
}

function outcome() {
  const { readings } = draft;
  const odd = readings.filter((reading) => reading.exception);
  if (readings.length === 1) return problem(odd[0]?.exception);
  const row = ({ frame, text, exception }) =>
    h("tr", { class: exception && "odd" }, h("th", { scope: "row" }, frame), h("td", null, text, exception && h("small", null, exception)));
  const table = (rows) => h("table", null, h("tbody", null, rows.map(row)));
  const summary = odd.length ? `${odd.length} of ${readings.length} frames ${odd.length > 1 ? "are exceptions" : "is an exception"}` : `Read in all ${readings.length} frames, with no exception`;
  return [
    h("p", { class: odd.length ? "problem" : "fine", role: "status" }, summary, odd.length > MOST_LISTED && `; the first ${MOST_LISTED}:`),
    odd.length > 0 && table(odd.slice(0, MOST_LISTED)),
    h("details", null, h("summary", null, "What each frame reads"), table(readings.slice(0, 500))),
  ];
}

/** `done` is called when the form closes. */
export function view(done) {
  if (!draft) return null;
  const { place, label, text, formula, name, unit, kind, words, ways } = draft;
  const { asked, units, terms: { parameters } } = store.state;
  const unitless = kind === "switch" || kind === "text";
  const cancel = () => act(() => (draft = null)).then(done);
  const replaces = Object.hasOwn(parameters, name.trim()) && draft.way.of !== name.trim();
  const rename = ({ target }) => {
    draft.name = target.value;
    store.draw();
  };
  return form(
    ({ name }) => act(() => draft && bind(name.trim(), done)),
    { key: place, class: "card", onkeydown: ({ key }) => void (key === "Escape" && cancel()) },
    h("h2", null, `${label || "No label"}: ${text}`),
    hint(place, formula && ", the result of a formula"),
    field(
      "Name",
      required("name", { value: name, list: "asked", "data-focus": true, oninput: rename }),
      asked.includes(name) ? "The model reads this name." : asked.length > 0 && "Use the name that the model reads.",
    ),
    suggestions("asked", asked.filter((name) => !Object.hasOwn(parameters, name))),
    h(
      "div.pair",
      null,
      field("Kind", choice(Object.entries(KINDS), kind, setter("kind"))),
      !unitless && field("Unit", choice([["", "Choose…"], ...units], unit, setter("unit"), { required: true })),
    ),
    kind === "text" && field("The words, with commas between", entry(words, setter("words"))),
    ways.length > 1 && h("fieldset", null, h("legend", null, "Read from"), ways.map((way) => radio("way", way.title, way === draft.way, () => setter("way")(way)))),
    (unit || unitless) && outcome(),
    replaces && h("p.problem", { key: "replaces" }, `${name} is bound already, to ${store.state.parameters[name.trim()].places[0] ?? "no cell"}.`),
    h("p.actions", { key: "actions" }, submit(replaces ? "Replace" : "Bind"), button("Cancel", cancel)),
  );
}
