// A sheet's cells. Only those in view are fetched and drawn, so its size does not matter.

import { element, h, patch } from "./dom.js";
import { request, told } from "./store.js";

const ROW_PX = 26;
const COLUMN_PX = 160;
const NUMBERS_PX = 56;
// A small sheet is ruled on beyond its last cell, as in Excel.
const [LEAST_ROWS, LEAST_COLUMNS] = [40, 10];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-20, 0], PageDown: [20, 0] };

const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

export class Grid {
  cursor = [0, 0];
  #sheet = null;
  #marks = new Map();
  #shown = null;
  #fetching = null;
  #outdated = false;

  /** `pick` is told of each cell that is clicked, or on which Enter is pressed. */
  constructor(pick) {
    this.pick = pick;
    this.element = element(
      h("div.grid", {
        role: "grid",
        tabindex: 0,
        "aria-label": "Cells. Arrow keys move, and Enter picks one.",
        "aria-activedescendant": "cursor",
        onscroll: () => this.#fetch(),
        onkeydown: (event) => this.#press(event),
      }),
    );
    new ResizeObserver(() => this.#fetch()).observe(this.element);
  }

  /** `marks` has a name for each bound cell, by "row,column". */
  show(sheet, marks) {
    if (sheet.source !== this.#sheet?.source || sheet.sheet !== this.#sheet?.sheet) {
      [this.cursor, this.#shown] = [[0, 0], null];
      patch(this.element);
    }
    [this.#sheet, this.#marks] = [sheet, marks];
    return this.#fetch();
  }

  moveTo([row, column]) {
    this.cursor = [row, column];
    const { clientHeight, clientWidth, scrollTop, scrollLeft } = this.element;
    const within = (now, start, size, room) => Math.min(start, Math.max(now, start + size - room));
    this.element.scrollTo(
      within(scrollLeft, column * COLUMN_PX, COLUMN_PX, clientWidth - NUMBERS_PX),
      within(scrollTop, row * ROW_PX, ROW_PX, clientHeight - ROW_PX),
    );
    this.#draw();
  }

  #press(event) {
    const step = ARROWS[event.key];
    if (step && this.#shown) {
      const last = [this.#shown.rows - 1, this.#shown.columns - 1];
      this.moveTo(this.cursor.map((place, axis) => Math.max(0, Math.min(place + step[axis], last[axis]))));
    } else if (event.key === "Enter") this.pick(this.cursor);
    else return;
    event.preventDefault();
  }

  #fetch() {
    this.#outdated = true;
    this.#fetching ??= this.#catchUp().finally(() => (this.#fetching = null));
    return this.#fetching;
  }

  async #catchUp() {
    try {
      while (this.#outdated && this.#sheet) {
        this.#outdated = false;
        const { scrollTop, scrollLeft } = this.element;
        const corner = [Math.max(0, Math.floor(scrollTop / ROW_PX) - 10), Math.max(0, Math.floor(scrollLeft / COLUMN_PX) - 1)];
        const [rows, columns] = [Math.ceil(innerHeight / ROW_PX) + 20, Math.ceil(innerWidth / COLUMN_PX)];
        const sheet = this.#sheet;
        const shown = await request("window", { ...sheet, corner, rows, columns });
        if (sheet !== this.#sheet) continue;
        this.#shown = { ...shown, corner, height: rows };
        this.#draw();
      }
    } catch (error) {
      patch(this.element, h("p.problem", null, told(error)));
    }
  }

  #draw() {
    if (!this.#shown) return;
    const { rows, columns, letters, cells, corner, height } = this.#shown;
    const [top, left] = corner;
    const filled = new Map(cells.map(([row, column, ...rest]) => [`${row},${column}`, rest]));
    const across = range(left, Math.max(0, Math.min(letters.length, Math.max(columns, LEAST_COLUMNS) - left)));
    const at = (column) => `left: ${NUMBERS_PX + column * COLUMN_PX}px`;
    const cell = (row, column) => {
      const [text, isNumber] = filled.get(`${row},${column}`) ?? [""];
      const mark = this.#marks.get(`${row},${column}`);
      const isCursor = row === this.cursor[0] && column === this.cursor[1];
      const spills = text && !isNumber && !filled.has(`${row},${column + 1}`) && !mark;
      const onclick = () => {
        this.moveTo([row, column]);
        this.pick([row, column]);
      };
      const props = { role: "gridcell", key: column, id: isCursor && "cursor", style: at(column), title: text, onclick };
      const classes = [isNumber && "number", mark && "bound", spills && "spills"].filter(Boolean).join(" ");
      return h("div", { ...props, class: classes, "data-cell": `${letters[column - left]}${row + 1}` }, mark && h("small", null, mark), h("span", null, text));
    };
    const line = (row) =>
      h(
        "div",
        { role: "row", key: row, style: `top: ${(row + 1) * ROW_PX}px`, "aria-rowindex": row + 1 },
        h("div", { role: "rowheader" }, row + 1),
        across.map((column) => cell(row, column)),
      );
    const lastRow = Math.max(rows, LEAST_ROWS);
    patch(
      this.element,
      h(
        "div.sheet",
        { style: `width: ${NUMBERS_PX + Math.max(columns, LEAST_COLUMNS) * COLUMN_PX}px; height: ${(lastRow + 1) * ROW_PX}px` },
        h("div.letters", { role: "row" }, h("div", { role: "rowheader" }), across.map((column) => h("div", { role: "columnheader", key: column, style: at(column) }, letters[column - left]))),
        range(top, Math.max(0, Math.min(height, lastRow - top))).map(line),
      ),
    );
  }
}
