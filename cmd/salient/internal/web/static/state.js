// The state of a page is its URL, and nothing else.

import { encode } from "./api.js";

// These parameters go with the user from view to view, and with every question.
export const settingNames = [
  "like",
  "lang",
  "words",
  "case",
  "accents",
  "numbers",
  "stop",
  "exclude",
  "min-length",
  "stem",
  "ngram",
  "min-df",
  "max-df",
  "max-terms",
  "tf",
  "idf",
  "norm",
  "log-base",
  "k1",
  "b",
  "title-weight",
  "where",
  "matching",
  "group-by",
  "top-groups",
  "merge",
];

const params = () => new URLSearchParams(location.search);
export const has = (name) => params().has(name);
export const get = (name) => params().get(name) ?? "";
export const getAll = (name) => params().getAll(name);
export const getNumber = (name, standard) => (/^\d+$/.test(get(name)) ? Number(get(name)) : standard);

// Returns some parameters, in the shape that encode takes.
export const pick = (...names) => Object.fromEntries(names.filter(has).map((name) => [name, getAll(name)]));

export const settings = () => pick(...settingNames);

// The address of another view, under the same settings.
export const viewURL = (view, own = {}) => address({ view: view === "search" ? "" : view, ...own, ...settings() });

// The address of this view, with some changes.
export function changedURL(changes) {
  const all = { ...pick(...params().keys()), ...changes };
  if ("group-by" in changes && !changes["group-by"].length) all["top-groups"] = ""; // alone, it would be an error
  return address(all);
}

function address(all) {
  const query = encode(all);
  return location.pathname + (query && `?${query}`);
}

let listener;
let typingIn = null;

// Has onChange called after each change of state, with how it came about:
// "link", "edit" or "history".
export function watch(onChange) {
  listener = onChange;
  addEventListener("popstate", () => {
    typingIn = null;
    listener("history");
  });
}

// Moves to an address. Keystrokes in one field make one step for Back.
export function go(url, how = "edit", field = null) {
  const sameStep = (field !== null && field === typingIn) || url === location.pathname + location.search;
  if (sameStep) history.replaceState(null, "", url);
  else {
    history.replaceState({ scroll: scrollY }, "");
    history.pushState(null, "", url);
  }
  typingIn = field;
  listener(how);
}

export const change = (changes, field = null) => go(changedURL(changes), "edit", field);
