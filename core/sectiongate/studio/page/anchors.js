// Anchors: points of the picture whose place in the model is known.

import { h } from "./dom.js";
import { cross, label, pin } from "./marks.js";
import { act, change, partNames, request, setMember, store } from "./store.js";
import { button, entry, field, form, hint, problem, remove, required, submit, tick } from "./widgets.js";

const SNAPPED = {
  crossing: "On a corner or crossing.",
  line: "On a line, but at no corner. Zoom in and click again if it should be.",
  paper: "Exactly where you clicked.",
};

const millimetres = (text) => request("millimetres", { text });

/** `board` has the open drawing: its key in the contract, its view, and snap(). */
export function anchorTool(board) {
  let pending = null;
  const key = (...rest) => [...board.key, "anchors", ...rest];
  const cancel = () => act(() => (pending = null));

  const add = ({ x, y }) =>
    act(async () => {
      if (!pending) return;
      const at = [await millimetres(x), await millimetres(y)];
      await change([key(board.view.anchors.length), { pixel: pending.pixel, at }]);
      pending = null;
      board.focus();
    });

  const exaggerate = (text) =>
    act(() => {
      const times = Number(text.replace(",", ".") || 1);
      if (!(times > 0 && times < 1000)) throw new Error(`"${text}" is no exaggeration. Write it like 10 or 2.5.`);
      return change([[...board.key, "exaggeration"], times === 1 ? null : times]);
    });

  function row({ at }, index) {
    const residual = board.view.calibration?.residualsPx[index];
    const place = (axis) =>
      entry(at[axis], (text) => act(async () => change([key(index, "at", axis), await millimetres(text)])), { "aria-label": `${"xy"[axis]} of anchor ${index + 1}` });
    return h(
      "tr",
      { key: index },
      h("th", { scope: "row" }, index + 1),
      h("td", null, place(0)),
      h("td", null, place(1)),
      h("td.figure", null, residual === undefined ? "" : `${residual.toFixed(1)} px`),
      h("td", null, remove(`anchor ${index + 1}`, () => act(() => change([key(index), null])))),
    );
  }

  function scale() {
    const { calibration, anchors } = board.view;
    if (board.view.problem || !calibration) return problem(board.view.problem);
    const { mmPerPx, anisotropy, rotationDeg, mirrored } = calibration;
    const caveat = {
      2: "Two anchors cannot show a mistake. Add a third, well off their line.",
      3: "Three anchors always fit exactly, so a wrong one shows only as unequal scales. A fourth gives residuals.",
    }[anchors.length];
    return [
      h("p.fine", { role: "status" }, `${mmPerPx[0].toPrecision(4)} mm per pixel. The two scales differ by ${(100 * anisotropy).toFixed(1)} %, and the page is turned by ${rotationDeg.toFixed(1)}°.`),
      mirrored && problem("These anchors make the picture a mirror image. Unless it is one, check their signs: y runs up."),
      caveat && h("small", null, caveat),
    ];
  }

  function calibrationParts() {
    const chosen = board.view.calibrationParts;
    const names = [...new Set([...partNames(), ...chosen])];
    return h(
      "fieldset",
      null,
      h("legend", null, "Calibration part"),
      h("small", null, "If two anchors are corners of one part, tick it. It fits by construction, so it is not scored."),
      h("div.chips", null, names.map((name) => tick(name, chosen.includes(name), (on) => setMember([...board.key, "calibration"], name, on)))),
      !names.length && hint("List the model's parts under ", h("a", { href: "#parts" }, "Parts"), " first."),
    );
  }

  return {
    title: "Anchors",
    isBusy: () => Boolean(pending),
    undo: () => (pending = null),
    reset: () => (pending = null),
    key: (key) => key === "Escape" && cancel(),
    click: (pixel, event) =>
      act(async () => {
        store.notice = null;
        pending = await board.snap(pixel, event, true);
      }),
    marks: (scale) => pending && pin("pending", pending.pixel, scale, cross()),
    panel: () => [
      pending
        ? form(
            add,
            { key: String(pending.pixel), class: "card", onkeydown: ({ key }) => void (key === "Escape" && cancel()) },
            h("h3", null, "Where is this in the model?"),
            hint(SNAPPED[pending.onto]),
            h("div.pair", null, field("x, right (mm)", required("x", { "data-focus": true })), field("y, up (mm)", required("y"))),
            h("p.actions", null, submit("Add anchor"), button("Cancel", cancel)),
          )
        : hint("Click a corner or crossing whose position the drawing states. Take three or four, far apart."),
      board.view.anchors.length > 0 &&
        h(
          "table.anchors",
          null,
          h("thead", null, h("tr", null, ["", "x (mm)", "y (mm)", "Residual", ""].map((text) => h("th", { scope: "col" }, text)))),
          h("tbody", null, board.view.anchors.map(row)),
        ),
      scale(),
      calibrationParts(),
      h(
        "details",
        { key: "more", open: board.view.exaggeration !== 1 },
        h("summary", null, "The sheet has two scales"),
        field("Vertical exaggeration", entry(board.view.exaggeration, exaggerate), "10 for 1:1000 along and 1:100 up."),
      ),
    ],
  };
}

export const anchorMarks = ({ anchors }, scale) => anchors.map(({ pixel }, index) => pin("anchor", pixel, scale, cross(), label(index + 1)));
