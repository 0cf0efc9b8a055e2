// Step 1: the scope, the workbooks and the model.

import { h } from "./dom.js";
import { act, change, edit, request, store } from "./store.js";
import { choice, entry, field, freeName, hint, radio, tick } from "./widgets.js";

export const title = "Project";

const KINDS = {
  python: "a Python function",
  snapshot: "exported geometry",
  dxf: "a part for each layer",
  command: "a program",
  host: "checked from there, or from its recording",
};
const HOSTS = { dynamo: "A Dynamo graph", revit: "A Revit document" };

let files;

export async function load() {
  files = await request("files");
}

const pathOf = (source) => String(source?.path ?? source).replaceAll("\\", "/");
const kindOf = (model) => Object.keys(KINDS).find((kind) => kind in model);

function workbooks() {
  const named = Object.values(store.state.terms.sources).map(pathOf);
  const sourceOf = (path) => Object.entries(store.state.terms.sources).find(([, source]) => pathOf(source) === path)?.[0];
  const use = (path, used) =>
    act(() => change([["sources", sourceOf(path) ?? freeName("book", store.state.terms.sources)], used ? path : null]));
  const paths = [...new Set([...files.workbooks, ...named.filter((path) => !/\.dxf$/i.test(path))])];
  if (!paths.length) return hint(`There is no workbook in ${store.state.folder}. Copy one there, and it appears here.`);
  return paths.map((path) => tick(path, named.includes(path), (used) => use(path, used)));
}

function models() {
  const { geometry } = store.state.terms;
  const kind = kindOf(geometry);
  const isChosen = (model) => kind && String(model[kind]) === String(geometry[kind]);
  const offered = !kind || files.models.some(isChosen) ? files.models : [geometry, ...files.models];
  return offered.map((model) => {
    const named = [model[kindOf(model)]].flat().join(" ");
    const label = [model.host ? (HOSTS[named] ?? named) : named, " ", h("small", null, KINDS[kindOf(model)])];
    const cleared = Object.fromEntries([...Object.keys(KINDS), "unit"].map((key) => [key, null]));
    const changes = Object.entries({ ...cleared, ...model }).map(([key, value]) => [["geometry", key], value]);
    return radio("model", label, Boolean(isChosen(model)), () => act(() => change(...changes)));
  });
}

export function view() {
  const { scope, draft, geometry, mutation } = store.state.terms;
  const lengths = [["", "Choose…"], "mm", "cm", "m", "in", "ft"];
  return h(
    "div.page",
    null,
    h("h2", null, "What does this gate check?"),
    field(
      "Scope",
      entry(scope, (text) => edit(["scope"], text || null), { placeholder: "Inner profile of the tunnel, one 2D section" }),
      "Printed on every verdict, so that nobody takes a pass for more than it is.",
    ),
    draft && tick("I have confirmed this drafted contract against the design", false, () => edit(["draft"], null)),
    h("fieldset", null, h("legend", null, "Which workbook holds the dimensions?"), workbooks()),
    h("fieldset", null, h("legend", null, "What makes the geometry?"), models()),
    geometry.dxf && field("Unit of the DXF file", choice(lengths, geometry.unit ?? "", (unit) => edit(["geometry", "unit"], unit || null))),
    (geometry.dxf || geometry.snapshot || mutation.skip) &&
      field(
        "If the geometry cannot be regenerated, say why",
        entry(mutation.skip, (skip) => edit(["mutation"], skip ? { skip } : null)),
        "Then nothing proves that it follows the workbook, and every verdict says so.",
      ),
  );
}
