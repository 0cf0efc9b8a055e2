// Roles: the ink that stands for each part, picked by a trace or a box.

import { h } from "./dom.js";
import { label, line, outline, pin } from "./marks.js";
import { act, change, edit, partNames, request, store } from "./store.js";
import { button, choice, entry, field, freeName, hint, problem, radio, remove, tick } from "./widgets.js";

const DIFFERENCE = "NUMERIC_AUTHORITY_DIFF";

/** `board` has the open drawing: its key in the contract, its view, and snap(). */
export function roleTool(board) {
  let chosenPart = "";
  let boxing = false;
  // A leg for each click: the path that leads to it, and whether ink runs along that.
  let legs = [];
  let box = null;

  const key = (...rest) => [...board.key, "roles", ...rest];
  const scoredParts = () => partNames().filter((name) => !board.view.calibrationParts.includes(name));

  function part() {
    const drawn = Object.values(board.view.roles).map(({ terms }) => terms.part);
    const names = scoredParts();
    return names.includes(chosenPart) ? chosenPart : (names.find((name) => !drawn.includes(name)) ?? "");
  }

  async function add(selection) {
    if (!part()) throw new Error("Choose the part that this ink stands for.");
    const name = freeName(part(), board.view.roles);
    await change([key(name), name === part() ? selection : { part: part(), ...selection }]);
    [legs, box, chosenPart] = [[], null, ""];
    board.focus();
  }

  const finish = () => act(() => legs.length > 1 && add({ trace: legs.flatMap(({ path }, index) => path.slice(index ? 1 : 0)) }));
  const reset = () => ([legs, box] = [[], null]);
  const cancel = () => act(reset);

  function drag(from, to, ended) {
    box = [...from, ...to].map(Math.round);
    if (ended) act(() => add({ box }).finally(reset));
    else board.redraw();
  }

  async function extend(click, event) {
    store.notice = null;
    const { pixel } = await board.snap(click, event, false);
    const start = legs.at(-1)?.path.at(-1);
    if (!start) legs.push({ path: [pixel], inked: true });
    else if (String(start) === String(pixel)) return;
    else if (event.altKey) legs.push({ path: [start, pixel], inked: true });
    else legs.push(await request("follow", { ...board.view.picture, start, end: pixel }));
  }

  function click(pixel, event) {
    if (!boxing) return act(() => extend(pixel, event));
    // Two clicks make a box too, which is the keyboard's way.
    if (box) return drag(box.slice(0, 2), pixel, true);
    return drag(pixel, pixel, false);
  }

  function item([name, { terms, problem: fault }]) {
    const isCalibration = board.view.calibrationParts.includes(terms.part);
    const use = terms.invalid ? "ruled invalid" : isCalibration ? "calibration" : terms.class && "to be decided";
    const classify = (reason) => act(() => change([key(name, "reason"), reason || null], [key(name, "class"), reason ? DIFFERENCE : null]));
    return h(
      "li",
      { key: name },
      h(
        "details",
        { "aria-label": name },
        h("summary", null, h("b", null, name), terms.part !== name && h("small", null, ` for ${terms.part}`), " ", use && h("span.tag", null, use)),
        tick("The drawing shows only some of this part", terms.partial, (on) => edit(key(name, "partial"), on || null)),
        field("The stated figure overrules this stroke, because", entry(terms.class ? terms.reason : "", classify), "Whoever approves must then decide it."),
      ),
      remove(`role ${name}`, () => edit(key(name), null)),
      problem(fault),
    );
  }

  function instructions() {
    if (boxing) return hint("Drag a box round the part's ink and no other. The right button pans.");
    if (!legs.length) return hint("Click the line where the part begins, then where it ends. The trace follows the ink between them.");
    return [
      legs.every(({ inked }) => inked)
        ? hint("Click on along the line, or finish. If the trace went astray, undo and click nearer.")
        : problem("No ink was found along the red stretch. Undo, and click nearer or at each corner."),
      h("p.actions", null, button("Finish trace", finish, { class: "primary", disabled: legs.length < 2, title: "Enter" }), button("Cancel", cancel, { title: "Esc" })),
    ];
  }

  const setBoxing = (wanted) => () =>
    act(() => {
      reset();
      boxing = wanted;
    });

  return {
    title: "Roles",
    isBusy: () => legs.length > 0,
    undo: () => legs.pop(),
    reset,
    click,
    get drag() {
      return boxing && drag;
    },
    key: (key) => ({ Enter: finish, Escape: cancel, Backspace: () => act(() => legs.pop()) })[key]?.(),
    marks: (scale) => [
      box && line("pending", outline(box)),
      legs.map(({ path, inked }) => [line(inked ? "pending" : "astray", path), pin("pending", path.at(-1), scale, h("circle", { r: 4 }))]),
    ],
    panel: () => [
      h(
        "div.card",
        null,
        field("Part", choice([["", "Choose…"], ...scoredParts()], part(), (name) => act(() => (chosenPart = name)))),
        h("div.chips", null, radio("way", "Trace", !boxing, setBoxing(false)), radio("way", "Box", boxing, setBoxing(true))),
        partNames().length ? instructions() : hint("List the model's parts under ", h("a", { href: "#parts" }, "Parts"), " first."),
      ),
      h("ul.items.roles", null, Object.entries(board.view.roles).map(item)),
      h("small", null, h("i.key.ink"), "The ink that will be scored. The model is not shown here, so that it cannot sway you."),
    ],
  };
}

export function roleMarks({ roles }, scale) {
  const labelled = [];
  // Neighbouring strokes often share their middle, so a label moves along until it is clear of the others.
  const isClear = ([x, y]) => labelled.every(([otherX, otherY]) => Math.abs(x - otherX) * scale > 90 || Math.abs(y - otherY) * scale > 18);
  return Object.entries(roles).map(([name, { terms, lines }]) => {
    const region = terms.box ? outline(terms.box) : (terms.trace ?? []);
    const longest = lines.reduce((best, points) => (points.length > best.length ? points : best), lines[0] ?? region);
    const places = longest.length ? [0.5, 0.3, 0.7, 0.15, 0.85].map((share) => longest[Math.floor(longest.length * share)]) : [];
    const place = places.find(isClear) ?? places[0];
    if (place) labelled.push(place);
    return [
      (terms.box || !lines.length) && line(lines.length ? "region" : "astray", region),
      lines.map((points) => line("ink", points)),
      place && pin("role", place, scale, label(name)),
    ];
  });
}
