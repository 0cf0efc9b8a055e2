// The frame around the steps: their tabs, what is still to do, undo and save.

import * as cells from "./cells.js";
import * as check from "./check.js";
import { element, h, patch } from "./dom.js";
import * as drawing from "./drawing.js";
import * as parts from "./parts.js";
import * as project from "./project.js";
import { save } from "./saving.js";
import { act, request, store, told, update, watchJob } from "./store.js";
import * as text from "./text.js";
import { button, isTyping, problem } from "./widgets.js";

// A step has a title and view(), and may have load(), which fetches what only it shows, and undo().
const STEPS = { project, cells, parts, drawing, check, text };
const NUMBERED = ["project", "cells", "parts", "drawing", "check"];
const TABLES = { project: "geometry", cells: "parameters", parts: "parts", drawing: "drawings" };

const root = element(h("div.studio"));
const progress = element(h("dialog", { "aria-label": "Progress", oncancel: (event) => event.preventDefault() }));
let current = "project";
let failure = "";

store.refreshStep = async () => {
  if (store.state.broken) history.replaceState(null, "", "#text");
  const asked = location.hash.slice(1);
  current = Object.hasOwn(STEPS, asked) ? asked : "project";
  failure = await STEPS[current].load?.().then(() => "", told);
};

const needsOf = (step) => store.state.needs.filter((need) => need.step === step);
const begun = (step) => Object.keys(store.state.terms[TABLES[step]] ?? {}).length > 0;

function tab(name) {
  const done = begun(name) && !needsOf(name).length;
  const mark = NUMBERED.includes(name) && h("b", { class: done && "done", title: done && "Done" }, done ? "✓" : NUMBERED.indexOf(name) + 1);
  return h("a", { href: `#${name}`, "aria-current": name === current && "step" }, mark, STEPS[name].title);
}

function guide() {
  const next = NUMBERED[NUMBERED.indexOf(current) + 1];
  if (!next || current === "text") return null;
  const texts = needsOf(current).map((need) => need.text);
  return h(
    "div.guide",
    { key: "guide", class: texts.length > 0 && "open" },
    h("p", { role: "status", title: texts.join("\n") }, texts.length ? [h("b", null, "To do: "), texts.join(" ")] : begun(current) || current !== "drawing" ? "Nothing more is needed in this step." : "Pick a picture, or go on without one."),
    h("a.next", { href: `#${next}` }, `Next: ${STEPS[next].title} ›`),
  );
}

const undo = () => act(() => STEPS[current].undo?.() || update("undo"));
const redo = () => act(() => update("redo"));

function header() {
  const { name, unsaved, canUndo, canRedo } = store.state;
  return h(
    "header",
    null,
    h("h1", null, "sectiongate studio"),
    h("span.file", { title: store.state.folder }, name),
    h("span.saved", { role: "status" }, unsaved ? "Unsaved changes" : store.state.text && "Saved"),
    button("Undo", undo, { disabled: !canUndo && !STEPS[current].canUndo?.(), title: "Ctrl+Z", "data-repeats": true }),
    button("Redo", redo, { disabled: !canRedo, title: "Ctrl+Y", "data-repeats": true }),
    button("Save", () => act(save), { title: "Ctrl+S" }),
  );
}

function drawProgress() {
  if (!store.job) return progress.close();
  const { title, done, total, stopping } = store.job;
  const status = stopping ? "Stopping after this case." : done < total ? `Regenerating the model: case ${done + 1} of ${total}.` : total ? "Measuring." : "Starting.";
  patch(
    progress,
    h("h2", null, title),
    h("progress", done < total ? { key: "counted", max: total, value: done } : null),
    h("p", { role: "status" }, status),
    done < total && button("Stop", () => request("job", { stop: true }), { disabled: stopping }),
  );
  if (!progress.open) progress.showModal();
}

store.draw = () => {
  drawProgress();
  const dismiss = () => act(() => (store.notice = null));
  patch(
    root,
    store.state && [
      header(),
      h("nav", { "aria-label": "Steps" }, Object.keys(STEPS).map(tab)),
      store.state.recovered && h("p.recovered", { key: "recovered" }, "Your unsaved changes from last time are back. Save keeps them, and Undo drops them."),
      guide(),
      h("main", { key: current }, failure ? h("div.page", { key: "failure" }, problem(failure)) : STEPS[current].view()),
    ],
    !store.state && !store.notice && h("p.page.aside", { key: "opening" }, "Opening the project…"),
    store.notice && h("div.notice", { key: "notice", role: "alert" }, h("p", null, store.notice), button("Dismiss", dismiss)),
  );
  if (store.state) document.title = `${store.state.name} · sectiongate studio`;
  root.querySelector("[data-focus]:not([data-focused])")?.focus();
  for (const control of root.querySelectorAll("[data-focus]")) control.dataset.focused = "";
};

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  if (key === "s") {
    // Leaving a box hands over what was typed in it.
    if (isTyping(event)) event.target.blur();
    act(save);
  } else if (isTyping(event) || !["y", "z"].includes(key)) return;
  else if (key === "y" || event.shiftKey) redo();
  else undo();
  event.preventDefault();
});
// A double click must not remove two anchors, or approve twice.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not([data-repeats])")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
addEventListener("hashchange", () =>
  act(() => {
    store.notice = null;
    return update("state");
  }),
);
// The user may have been to Excel, or to an editor.
let wasInReport = false;
addEventListener("blur", () => (wasInReport = document.activeElement.matches("iframe")));
addEventListener("focus", () => wasInReport || act(() => update("state")));
addEventListener("beforeunload", (event) => store.state?.unsaved && event.preventDefault());

document.body.append(root, progress);
store.draw();
act(() => watchJob().finally(() => update("state")));
