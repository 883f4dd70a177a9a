// Builds elements. A string always becomes text, never markup.

// h("a.quiet", {href, onclick}, ...children) makes an element with classes,
// attributes and listeners. Children may be nested lists, and false or null.
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (value === true) element.setAttribute(key, "");
    else if (present(value)) element.setAttribute(key, value);
  }
  return fill(element, children);
}

// Replaces an element's children.
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (present(child)) element.append(child);
  return element;
}

const present = (value) => value !== false && value !== null && value !== undefined;

export const byId = (id) => document.getElementById(id);

// Says whether a key press is meant for a field, or for the browser.
export const isTyping = (event) =>
  event.ctrlKey ||
  event.metaKey ||
  event.altKey ||
  event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");

export const failure = (reason, ...more) =>
  h("div.state.error", { role: "alert" }, h("h2", {}, "That did not work"), h("p", {}, reason), more);

// Gives one of the server's messages a capital and a full stop. A first word
// that may be a file's name, or a parameter's, stays as it is.
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/[^.?!]$/u, "$&.");
}

export const count = (n) => n.toLocaleString("en");
export const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function corpusName({ name, sample, sources }) {
  if (name) return name;
  if (sample) return "The built-in sample";
  return sources.slice(0, 3).join(", ") + (sources.length > 3 ? ", …" : "") || "This corpus";
}
