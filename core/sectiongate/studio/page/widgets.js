// The controls that every step uses.

import { element, h } from "./dom.js";

export const field = (label, control, hint) =>
  h("div.field", { key: label }, h("label", null, h("span", null, label), control), hint && h("small", null, hint));

export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);

export const submit = (label, props) => h("button.primary", { key: "submit", ...props }, label);

export const remove = (what, onclick) =>
  button("✕", onclick, { class: "quiet", "aria-label": `Remove ${what}`, title: `Remove ${what}` });

export const problem = (text) => text && h("p.problem", { key: "problem" }, text);

export const hint = (...text) => h("p.aside", { key: "hint" }, text);

/** Hands over its text on Enter or on leaving. If `accept` gives false, the text stays and is marked. */
export const entry = (value, accept, props) =>
  h("input", {
    value: String(value ?? ""),
    autocomplete: "off",
    spellcheck: "false",
    onchange: async ({ target }) => target.setAttribute("aria-invalid", (await accept(target.value.trim())) === false),
    ...props,
  });

export const tick = (label, checked, accept, props) =>
  h(
    "label.tick",
    null,
    h("input", { type: "checkbox", checked, onchange: ({ target }) => accept(target.checked), ...props }),
    h("span", null, label),
  );

export const radio = (name, label, checked, accept) => tick(label, checked, accept, { type: "radio", name });

/** Each option is a value, or a value and its label. */
export const choice = (options, value, accept, props) =>
  h(
    "select",
    { value, onchange: ({ target }) => accept(target.value), ...props },
    options.map((option) => [option].flat()).map(([value, label]) => h("option", { value }, label ?? value)),
  );

export const suggestions = (id, names) => h("datalist", { id }, names.map((value) => h("option", { value })));

/** `accept` gets the values of the named controls, and the form. */
export const form = (accept, props, ...children) =>
  h(
    "form",
    {
      autocomplete: "off",
      onsubmit(event) {
        event.preventDefault();
        accept(Object.fromEntries(new FormData(event.target)), event.target);
      },
      ...props,
    },
    children,
  );

export const required = (name, props) => h("input", { name, required: true, pattern: ".*\\S.*", ...props });

/** Gives the values of the dialog's controls, or null if it is cancelled. */
export function ask(title, body, action) {
  return new Promise((resolve) => {
    let answer = null;
    const accept = (values) => {
      answer = values;
      dialog.close();
    };
    const onclose = () => {
      dialog.remove();
      resolve(answer);
    };
    const actions = h("p.actions", null, submit(action), button("Cancel", () => dialog.close()));
    const dialog = element(h("dialog", { onclose, "aria-label": title }, form(accept, null, h("h2", null, title), body, actions)));
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** `stem`, or the first of stem2, stem3 and so on that the table does not have. */
export function freeName(stem, table) {
  let name = stem;
  for (let number = 2; Object.hasOwn(table, name); number++) name = `${stem}${number}`;
  return name;
}

export const isTyping = ({ target }) => target.matches("textarea, input:not([type=checkbox], [type=radio])");
