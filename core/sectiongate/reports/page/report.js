"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const rings = all(".ring");
let current = -1;

function zoom(svg, factor, about) {
  const box = svg.viewBox.baseVal;
  const { x, y } = about ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const view = [x + (box.x - x) * factor, y + (box.y - y) * factor, box.width * factor, box.height * factor];
  svg.setAttribute("viewBox", view.join(" "));
}

function pan(svg, screenX, screenY) {
  const scale = svg.getScreenCTM().a;
  svg.viewBox.baseVal.x += screenX / scale;
  svg.viewBox.baseVal.y += screenY / scale;
}

function reveal(mark) {
  const drawing = mark.closest("details");
  drawing.open = true;
  drawing.style.scrollMarginTop = `${document.querySelector(".tools").offsetHeight}px`;
  drawing.scrollIntoView();
}

function showFault(position) {
  if (!rings.length) return;
  current = (position + rings.length) % rings.length;
  const ring = rings[current];
  const [x, y, radius] = [ring.cx, ring.cy, ring.r].map((length) => length.baseVal.value);
  const half = Math.max(2 * radius, 150);
  reveal(ring);
  ring.ownerSVGElement.setAttribute("viewBox", [x - half, y - half, 2 * half, 2 * half].join(" "));
  // A button that is pressed again and again must keep the focus.
  if (!document.activeElement.closest(".tools")) ring.ownerSVGElement.focus({ preventScroll: true });
  document.getElementById("fault-label").value = `Fault ${current + 1} of ${rings.length}. ${ring.textContent}`;
}

const nextFault = () => showFault(current + 1);
const previousFault = () => showFault(Math.max(current, 0) - 1);

for (const svg of all("svg")) {
  const whole = svg.getAttribute("viewBox");
  const keys = {
    "+": () => zoom(svg, 0.7),
    "=": () => zoom(svg, 0.7),
    "-": () => zoom(svg, 1 / 0.7),
    0: () => svg.setAttribute("viewBox", whole),
    n: nextFault,
    p: previousFault,
    arrowleft: () => pan(svg, -60, 0),
    arrowright: () => pan(svg, 60, 0),
    arrowup: () => pan(svg, 0, -60),
    arrowdown: () => pan(svg, 0, 60),
  };
  svg.onkeydown = (event) => {
    const action = event.ctrlKey || event.metaKey ? null : keys[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  };
  svg.ondblclick = keys[0];
  const buttons = svg.previousElementSibling;
  buttons.hidden = false;
  for (const button of buttons.children) button.onclick = keys[button.dataset.key];
  addEventListener("beforeprint", keys[0]);
  svg.onpointerdown = (event) => svg.setPointerCapture(event.pointerId);
  svg.onpointermove = (event) => {
    if (event.buttons) pan(svg, -event.movementX, -event.movementY);
  };
  svg.onwheel = (event) => {
    // The wheel alone must still scroll the page past a picture that fills it.
    if (!event.ctrlKey) return;
    event.preventDefault();
    const about = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    zoom(svg, Math.exp(event.deltaY / 400), about);
  };
}

for (const box of all("[data-layer]")) {
  box.onchange = () => all(`svg .${box.dataset.layer}`).forEach((layer) => layer.toggleAttribute("hidden", !box.checked));
  box.onchange();
}
for (const button of all("[data-fault]")) {
  button.hidden = false;
  button.onclick = () => showFault(Number(button.dataset.fault));
}
for (const button of all("[data-unclaimed]")) {
  const strokes = document.querySelector('svg .unclaimed:not([d=""])');
  const box = document.querySelector("[data-layer=unclaimed]");
  button.hidden = !strokes;
  button.onclick = () => {
    if (!box.checked) box.click();
    reveal(strokes);
  };
}
for (const tools of all(".tools")) {
  const [previous, next] = tools.querySelectorAll("button");
  tools.hidden = false;
  previous.hidden = next.hidden = !rings.length;
  previous.onclick = previousFault;
  next.onclick = nextFault;
}

// Paper cannot be unfolded, so it gets every drawing.
addEventListener("beforeprint", () => {
  const folded = all(".drawing:not([open])");
  for (const drawing of folded) drawing.open = true;
  addEventListener("afterprint", () => folded.forEach((drawing) => (drawing.open = false)), { once: true });
});
