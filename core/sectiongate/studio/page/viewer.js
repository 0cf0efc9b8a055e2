// A picture that pans and zooms. It fetches only the tiles in view, at the size that they are seen.

import { element, h, patch } from "./dom.js";

const DRAG_PX = 4;
const MOST_SCALE = 24;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewer {
  scale = 1; // screen pixels for each of the picture's
  #centre = [0, 0];
  #view = null;
  #fitting = true; // until the user pans or zooms
  #press = null;

  /**
   * `tool()` gives the tool in use: its click(pixel, event) and key(event), and drag(from, to, ended) if it
   * takes drags. `marks()` gives what to draw over the picture. Pixels count from the middle of the first.
   */
  constructor(tool, marks) {
    Object.assign(this, { tool, marks });
    this.element = element(
      h("svg.viewer", {
        tabindex: 0,
        role: "application",
        "aria-label": "The drawing. Arrow keys pan, + and − zoom, 0 fits, and Space clicks at the middle.",
        onpointerdown: (event) => this.#down(event),
        onpointermove: (event) => this.#move(event),
        onpointerup: (event) => this.#up(event),
        onpointercancel: () => (this.#press = null),
        oncontextmenu: (event) => event.preventDefault(),
        onkeydown: (event) => this.#key(event),
      }),
    );
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  show(view) {
    if (JSON.stringify(view.picture) !== JSON.stringify(this.#view?.picture)) this.#fitting = true;
    this.#view = view;
  }

  get #room() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  get #fittingScale() {
    return 0.98 * Math.min(...this.#room.map((side, axis) => side / this.#view.size[axis]));
  }

  fit() {
    this.#fitting = true;
    this.draw();
  }

  zoom(factor, about = this.#centre) {
    const scale = Math.min(MOST_SCALE, Math.max(this.#fittingScale / 2, this.scale * factor));
    this.#centre = this.#centre.map((place, axis) => about[axis] + ((place - about[axis]) * this.scale) / scale);
    [this.scale, this.#fitting] = [scale, false];
    this.draw();
  }

  #pan(step) {
    this.#fitting = false;
    this.#centre = this.#onPicture(this.#centre.map((place, axis) => place + step[axis] / this.scale));
    this.draw();
  }

  #onPicture(pixel) {
    return pixel.map((place, axis) => Math.max(0, Math.min(place, this.#view.size[axis] - 1)));
  }

  #pixel({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
    return [x, y];
  }

  #down(event) {
    this.element.setPointerCapture(event.pointerId);
    const drags = event.button === 0 && this.tool().drag;
    this.#press = { last: event, from: this.#onPicture(this.#pixel(event)), drags, moved: false };
  }

  #move(event) {
    const press = this.#press;
    if (!press) return;
    const step = [press.last.clientX - event.clientX, press.last.clientY - event.clientY];
    if (!press.moved && Math.hypot(...step) < DRAG_PX) return;
    Object.assign(press, { last: event, moved: true });
    if (press.drags) this.tool().drag(press.from, this.#onPicture(this.#pixel(event)), false);
    else this.#pan(step);
  }

  #up(event) {
    const press = this.#press;
    this.#press = null;
    if (press?.moved && press.drags) this.tool().drag(press.from, this.#onPicture(this.#pixel(event)), true);
    else if (press && !press.moved && event.button === 0) this.tool().click(press.from, event);
  }

  #wheel(event) {
    event.preventDefault();
    const lines = event.deltaMode ? 30 : 1;
    this.zoom(Math.exp(-0.002 * lines * event.deltaY), this.#pixel(event));
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey) return;
    const { key } = event;
    if (key in ARROWS) this.#pan(ARROWS[key].map((way) => way * (event.shiftKey ? 5 : 50)));
    else if (["+", "=", "-"].includes(key)) this.zoom(key === "-" ? 1 / 1.5 : 1.5);
    else if (key === "0") this.fit();
    else if (key === " ") this.tool().click(this.#onPicture(this.#centre), event);
    else if (!this.tool().key?.(key)) return;
    event.preventDefault();
  }

  #tiles(level, [left, top, width, height]) {
    const { picture, size, tilePx } = this.#view;
    const side = tilePx * 2 ** level;
    const tiles = [];
    for (let y = Math.max(0, Math.floor(top / side)); y * side < Math.min(top + height, size[1]); y++) {
      for (let x = Math.max(0, Math.floor(left / side)); x * side < Math.min(left + width, size[0]); x++) {
        const href = `tile?${new URLSearchParams({ ...picture, level, x, y })}`;
        tiles.push(h("image", { key: href, href, x: x * side - 0.5, y: y * side - 0.5, width: side, height: side }));
      }
    }
    return tiles;
  }

  draw() {
    if (!this.#view || !this.#room[0]) return;
    const { size, tilePx } = this.#view;
    if (this.#fitting) [this.scale, this.#centre] = [this.#fittingScale, size.map((side) => side / 2)];
    const [width, height] = this.#room.map((side) => side / this.scale);
    const [x, y] = this.#centre;
    const box = [x - width / 2, y - height / 2, width, height];
    this.element.setAttribute("viewBox", box.join(" "));
    const coarsest = Math.max(0, Math.ceil(Math.log2(Math.max(...size) / tilePx)));
    const level = Math.max(0, Math.min(coarsest, Math.floor(-Math.log2(this.scale * devicePixelRatio))));
    const arm = 14 / this.scale;
    patch(
      this.element,
      // The whole picture lies under the tiles, so that no paper is blank while they load.
      h("g", null, level < coarsest && this.#tiles(coarsest, box), this.#tiles(level, box)),
      h("g.marks", null, this.marks()),
      h("path.sight", { d: `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}` }),
    );
  }
}
