// What is drawn over a picture. Marks keep their size on the screen at any zoom.

import { h } from "./dom.js";

export const line = (kind, points) => h("polyline", { class: kind, points: points.join(" ") });

export const outline = ([left, top, right, bottom]) => [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];

/** Its children are drawn in screen pixels around `pixel`. */
export const pin = (kind, pixel, scale, ...children) =>
  h("g", { class: kind, transform: `translate(${pixel.join(" ")}) scale(${1 / scale})` }, children);

export const label = (text) => h("text", { x: 10, y: -10 }, text);

export const cross = () => [h("circle", { r: 7 }), h("path", { d: "M-14 0h10m8 0h10M0 -14v10m0 8v10" })];
