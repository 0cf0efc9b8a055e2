// Step 4: choosing a picture, and working on it. This step is never sent the model's geometry.

import { anchorMarks, anchorTool } from "./anchors.js";
import { h } from "./dom.js";
import { roleMarks, roleTool } from "./roles.js";
import { act, change, edit, request, store, told } from "./store.js";
import { Viewer } from "./viewer.js";
import { button, choice, field, freeName, hint, problem, remove } from "./widgets.js";

export const title = "Drawing";

const REACH_SCREEN_PX = 10;

const board = {
  name: null,
  view: null,
  get key() {
    return ["drawings", this.name];
  },
  focus: () => viewer.element.focus({ focusVisible: usesKeyboard }),
  redraw: () => viewer.draw(),
  async snap(click, event, toCrossing) {
    usesKeyboard = event instanceof KeyboardEvent;
    if (event.altKey) return { pixel: click.map((place) => Math.round(place * 10) / 10), onto: "paper" };
    const reach = Math.min(100, Math.max(3, REACH_SCREEN_PX / viewer.scale));
    return request("snap", { ...this.view.picture, click, reach_px: reach, to_crossing: toCrossing });
  },
};
const tools = [anchorTool(board), roleTool(board)];
const viewer = new Viewer(
  () => tool,
  () => board.view && [roleMarks(board.view, viewer.scale), anchorMarks(board.view, viewer.scale), tool.marks(viewer.scale)],
);
let [tool] = tools;
let usesKeyboard = false;
let adding = false;
let pictures = null; // only while one is being chosen
let failure = "";

export const canUndo = () => tool.isBusy();

export function undo() {
  const wasBusy = tool.isBusy();
  tool.undo();
  return wasBusy;
}

export async function load() {
  const names = Object.keys(store.state.terms.drawings);
  if (!names.includes(board.name)) open(names[0]);
  pictures = adding || !names.length ? await request("pictures") : null;
  if (pictures) return;
  try {
    board.view = await request("drawing", { name: board.name });
    viewer.show(board.view);
  } catch (error) {
    [board.view, failure] = [null, told(error)];
  }
}

function open(name) {
  tool.reset();
  [board.name, tool] = [name, tools[0]];
}

const reload = (task) =>
  act(() => {
    task();
    return load();
  });

const use = (image) =>
  act(async () => {
    const { terms, frames } = store.state;
    const frame = frames.length > 1 ? (frames.find((name) => [name, name.replace(/\.[^.]*$/, "")].some((sheet) => image.includes(`:${sheet}#`))) ?? frames[0]) : undefined;
    adding = false;
    open(freeName("section", terms.drawings));
    await change([board.key, { image, frame }]);
  });

function titled(image) {
  const [, source, name, number] = image.match(/^(?:([^:]+):)?(.*)#(\d+)$/) ?? [];
  if (!number) return image;
  return source ? `Sheet ${name}, picture ${number}` : `${name}, page ${number}`;
}

function picker() {
  const onerror = ({ target }) => (target.alt = "No preview. Pick it to see why.");
  const card = (image) =>
    button([h("img", { src: `thumbnail?${new URLSearchParams({ image })}`, alt: "", loading: "lazy", onerror }), h("span", null, titled(image))], () => use(image), { key: image });
  return h(
    "div.page",
    { key: "picker" },
    h("h2", null, "Which picture shows the section?"),
    hint(
      pictures.length
        ? "A drawing catches what the workbook and the model both get wrong. A gate can do without one."
        : `There is no picture or PDF in ${store.state.folder} or in the workbook. Copy one there, or go on without.`,
    ),
    h("div.pictures", null, pictures.map(card)),
    adding && button("Cancel", () => reload(() => (adding = false))),
  );
}

function bar() {
  const names = Object.keys(store.state.terms.drawings);
  const tab = (name) => button(name, () => reload(() => open(name)), { role: "tab", "aria-selected": String(name === board.name) });
  return h(
    "div.bar",
    null,
    h("div.tabs", { role: "tablist", "aria-label": "Drawings" }, names.map(tab)),
    button("Add a drawing", () => reload(() => (adding = true))),
    button("−", () => viewer.zoom(1 / 1.5), { "aria-label": "Zoom out", "data-repeats": true }),
    button("+", () => viewer.zoom(1.5), { "aria-label": "Zoom in", "data-repeats": true }),
    button("Fit", () => viewer.fit()),
  );
}

export function view() {
  if (pictures) return picker();
  const { terms, frames } = store.state;
  const { image, frame } = terms.drawings[board.name];
  const takeUp = (other) =>
    act(() => {
      tool.reset();
      tool = other;
    });
  const tab = (other) => button(other.title, () => takeUp(other), { role: "tab", "aria-selected": String(other === tool) });
  viewer.draw();
  return [
    h(
      "section.work",
      null,
      bar(),
      board.view ? [viewer.element, h("small.foot", null, "Drag to pan, and turn the wheel to zoom. Hold Alt to click without snapping.")] : problem(failure),
    ),
    h(
      "aside",
      null,
      h("p.row", null, h("b.grow", null, titled(String(image))), remove(`drawing ${board.name}`, () => edit(board.key, null))),
      frames.length > 1 && field("Frame that it shows", choice([["", "Choose…"], ...frames], frame ?? "", (name) => edit([...board.key, "frame"], name || null))),
      board.view && [
        problem(board.view.notes.join(" ")),
        h("div.tabs", { role: "tablist", "aria-label": "Tools" }, tools.map(tab)),
        h("div", { key: tool.title }, tool.panel()),
      ],
    ),
  ];
}
