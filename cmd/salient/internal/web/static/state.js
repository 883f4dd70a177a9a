// The state of a page is its URL. Only the reader's place in a view is kept beside it, in the history.

import { encode, inCorpus } from "./api.js";

export const groupingNames = ["group-by", "top-groups", "merge"];
export const filterNames = ["where", "matching"];

// These parameters go with the user from view to view, and with every question.
export const settingNames = [
  ...["like", "lang", "words", "case", "accents", "numbers", "stop", "exclude", "min-length", "stem", "ngram"],
  ...["names", "min-df", "max-df", "max-terms", "tf", "idf", "norm", "log-base", "k1", "b", "title-weight"],
  ...filterNames,
  ...groupingNames,
];

const params = () => new URLSearchParams(location.search);
export const has = (name) => params().has(name);
export const get = (name) => params().get(name) ?? "";
export const getAll = (name) => params().getAll(name);
export const getNumber = (name, standard) => (/^\d+$/.test(get(name)) ? Number(get(name)) : standard);

// Returns some parameters, in the shape that encode takes.
export const pick = (...names) => Object.fromEntries(names.filter(has).map((name) => [name, getAll(name)]));
export const everything = () => pick(...params().keys());
export const settings = () => pick(...settingNames);

// Returns the changes that take some parameters away.
export const without = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

// The address of another view, under the same settings unless it has its own.
export function viewURL(view, own = {}) {
  return address({ view, ...own, ...settings(), ...own }); // its own come first in the address, and win
}

// The address of this view, with some changes.
export function changedURL(changes) {
  const all = { ...everything(), ...changes };
  if ("group-by" in changes && !changes["group-by"].length) all["top-groups"] = ""; // alone, it would be an error
  return address(all);
}

function address(all) {
  const query = encode({ ...inCorpus(), ...all });
  return location.pathname + (query && `?${query}`);
}

let listener;
let placeOf;
let typingIn = null;

// Has onChange called after each change of state, with how it came about: "link", "edit" or "history".
// findPlace returns the reader's place, which is in history.state when she comes back or reloads.
export function watch(onChange, findPlace = () => null) {
  listener = onChange;
  placeOf = findPlace;
  addEventListener("popstate", () => {
    typingIn = null;
    listener("history");
  });
}

export function keepPlace() {
  const place = placeOf();
  if (place) history.replaceState(place, "");
}

// Moves to an address. Moves that name the same step in a row, such as keystrokes in a field, are one step for Back.
export function go(url, how = "edit", step = null) {
  const sameStep = (step !== null && step === typingIn) || url === location.pathname + location.search;
  if (sameStep) {
    history.replaceState(null, "", url);
  } else {
    keepPlace();
    history.pushState(null, "", url);
  }
  typingIn = step;
  listener(how);
}

// Moves within a view, in a way that Back should pass over.
export function slide(url) {
  history.replaceState(null, "", url);
  listener("link");
}

// Changes this view. A list then starts again from its first page.
export const change = (changes, step = null) => go(changedURL({ skip: "", ...changes }), "edit", step);
