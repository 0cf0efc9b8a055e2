// The contract as it is written, for the terms that no step has a control for.

import { h } from "./dom.js";
import { act, store, update } from "./store.js";
import { hint, problem } from "./widgets.js";

export const title = "Contract text";

export function view() {
  const { text, broken } = store.state;
  const onchange = ({ target }) => act(() => update("rewrite", { text: target.value }));
  return h(
    "div.page.text",
    null,
    problem(broken) || hint("Everything that you click is written here. Relations, lofts and tolerances are typed here, or in any editor."),
    h("textarea", { value: text, onchange, spellcheck: "false", wrap: "off", "aria-label": "Contract text" }),
  );
}
