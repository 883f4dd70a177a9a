// Form controls, each tied to the address's parameter of the same name.

import { h } from "./dom.js";
import { change, get, has } from "./state.js";

export const plainText = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

export const labelled = (label, ...control) => h("label.control", {}, h("span", {}, label), control);

// Options are values, or pairs of a value and its label.
export function options(list) {
  return list.map((one) => {
    const [value, label = value] = [one].flat();
    return h("option", { value }, label);
  });
}

// resets has the changes that go with any choice, such as dropping a step that may no longer fit.
export function select(name, label, list, resets = {}) {
  const onchange = (event) => change({ [name]: event.target.value, ...resets });
  return labelled(label, h("select", { name, onchange }, options(list)));
}

export function checkbox(name, label) {
  const onchange = (event) => change({ [name]: event.target.checked });
  return h("label.check", { "data-label": label }, h("input", { type: "checkbox", name, onchange }), label);
}

// A field that takes effect on Enter, or on leaving it.
export function field(name, label, placeholder, suggestions) {
  const list = suggestions && `${name}-suggestions`;
  const onchange = (event) => change({ [name]: event.target.value.trim() });
  const input = h("input", { name, placeholder, list, ...plainText, onchange });
  return labelled(label, input, list && h("datalist", { id: list }, options(suggestions)));
}

// A row of radio buttons, of which the first is the default.
export function segments(name, label, list) {
  const radio = ([value, text]) => {
    const input = h("input", { type: "radio", name, value, onchange: () => change({ [name]: value }) });
    return h("label", {}, input, h("span", {}, text));
  };
  return h("div.segments", { role: "radiogroup", "aria-label": label, "data-label": label }, list.map(radio));
}

// The large field for a query, which takes effect as one types.
export function queryBox(placeholder) {
  let timer;
  const send = (step) => {
    clearTimeout(timer);
    if (input.isConnected) change({ q: input.value }, step);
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

// Folds away controls that most readers leave alone. It starts open if the address sets one of the parameters.
export const folded = (summary, parameters, ...controls) =>
  h("details.folded", { open: parameters.some(has) }, h("summary", {}, summary), h("div.toolbar", {}, controls));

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
