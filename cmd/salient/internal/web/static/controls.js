// Form controls, each tied to the URL's parameter of the same name.

import { h } from "./dom.js";
import { change, get, has } from "./state.js";

// Any change starts a list again from its first page.
const set = (name, value, field) => change({ [name]: value, skip: "" }, field);

export const labelled = (label, ...control) => h("label.control", {}, h("span", {}, label), control);

// Options are values, or pairs of a value and its label.
export const options = (list) => list.map((one) => h("option", { value: [one].flat()[0] }, [one].flat().at(-1)));

export const select = (name, label, list) =>
  labelled(label, h("select", { name, onchange: (event) => set(name, event.target.value) }, options(list)));

export const checkbox = (name, label) =>
  h(
    "label.check",
    {},
    h("input", { type: "checkbox", name, onchange: (event) => set(name, event.target.checked) }),
    label,
  );

// A field that takes effect on Enter, or on leaving it.
export function field(name, label, placeholder, suggestions) {
  const list = suggestions && `${name}-suggestions`;
  const input = h("input", { name, placeholder, list, ...plainText, onchange: () => set(name, input.value.trim()) });
  return labelled(label, input, list && h("datalist", { id: list }, options(suggestions)));
}

export const plainText = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

// A row of radio buttons, of which the first is the default.
export function segments(name, label, list) {
  const radio = ([value, text]) =>
    h("label", {}, h("input", { type: "radio", name, value, onchange: () => set(name, value) }), h("span", {}, text));
  return h("div.segments", { role: "radiogroup", "aria-label": label }, list.map(radio));
}

// The large field for a query, which takes effect as one types.
export function queryBox(placeholder) {
  let timer;
  const send = (field) => {
    clearTimeout(timer);
    if (input.isConnected) change({ q: input.value, skip: "", n: "" }, field);
  };
  const input = h("input.query", {
    type: "search",
    name: "q",
    placeholder,
    "aria-label": placeholder,
    dir: "auto",
    ...plainText,
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(send, 90, "q");
    },
    onkeydown(event) {
      if (event.key === "Enter") send(input.value === get("q") ? null : "q");
    },
  });
  return input;
}

export const toolbar = (...controls) => h("div.toolbar", {}, controls);

// Shows the URL's values in the controls. An edit leaves alone the field that it is being made in.
export function showState(root, how) {
  for (const control of root.querySelectorAll("[name]")) {
    const value = get(control.name);
    if (control.type === "checkbox") control.checked = has(control.name) && value !== "false";
    else if (control.type === "radio") control.checked = control.value === value;
    else if (control.tagName === "SELECT") showChoice(control, value);
    else if (how !== "edit" || control !== document.activeElement) control.value = value;
  }
}

function showChoice(control, value) {
  if (![...control.options].some((option) => option.value === value)) control.append(...options([value]));
  control.value = value;
}
