// Shows the server's notes and errors so that their advice can be followed on the page.
//
// A message is worded for the command line, in clauses with semicolons between. Here a flag becomes its
// control, a suggestion becomes a link, and advice about a flag that the page lacks is left out.

import { parseCondition } from "./documents.js";
import { h, sentence } from "./dom.js";
import { changedURL, everything, get, getAll, viewURL } from "./state.js";

// A flag, and the word after it, which may be its value.
const flagPattern = /(?<![^\s(])--([a-z][a-z0-9-]*)(?: ('[^']+'|[^\s,;)]+))?/g;

// A remark in brackets that starts with a flag.
const asidePattern = / \(--[^)]*\)/g;

// Another command, with any flags of its own, and the view that does its work.
const commandPattern = /(run )?salient (compare|similar|reuse)\b( --[a-z-]+ [^\s;]*[^\s;.])*/g;
const viewsOfCommands = {
  compare: ["compare", "Compare"],
  similar: ["heatmap", "Similar"],
  reuse: ["reuse", "Shared passages"],
};

// Advice to change a word of the question. Each has the words to make a link of, and what the word should become.
const rewritings = [
  [/(?<=did you mean )(?:"([^"]+)"|(\S+))(?=\?)/g, (match) => match[1] ?? match[2]],
  [/(?<=, write )-\S+(?=\.$)/g, (match) => match[0]],
  [/\bin quotes(?=, )/g, (_, word) => `"${word}"`],
];

export const notes = (list) =>
  list.length > 0 &&
  h(
    "ul.notes",
    {},
    list.map((note) => h("li", {}, message(note))),
  );

export function message(text) {
  const plain = text
    .replace(asidePattern, (aside) => (canBeFollowed(aside) ? aside : ""))
    .replace(/(?<=has no effect )on \w+$/, "here"); // in place of the command's name
  const [first, ...advice] = plain.split("; ");
  const kept = sentence([first, ...advice.filter(canBeFollowed)].join("; "));
  let parts = replaceIn([kept], commandPattern, viewLink);
  parts = replaceIn(parts, flagPattern, flag);
  const wrong = wordComplainedOf(text);
  for (const [pattern, rewrite] of rewritings) {
    parts = replaceIn(parts, pattern, (match) => suggestion(match[0], wrong, rewrite(match, wrong)));
  }
  return parts;
}

// That is the first word in quotes, or else a condition's value, or else the very first.
function wordComplainedOf(text) {
  const [complaint] = text.split("did you mean");
  const [, quoted, value] = complaint.match(/"([^"]+)"|=(\S+)/) ?? [];
  return quoted ?? value ?? text.split(" ")[0];
}

// Replaces what a pattern matches in the strings among some parts.
function replaceIn(parts, pattern, replace) {
  return parts.flatMap((part) => {
    if (typeof part !== "string") return [part];
    const pieces = [];
    let done = 0;
    for (const match of part.matchAll(pattern)) {
      pieces.push(part.slice(done, match.index), ...[replace(match)].flat());
      done = match.index + match[0].length;
    }
    return [...pieces, part.slice(done)];
  });
}

const controlOf = (name) =>
  document.querySelector(`:is(#controls, #settings) :is([name="${name}"], [data-flag="${name}"])`);

function canBeFollowed(clause) {
  const flags = [...clause.replace(commandPattern, "").matchAll(flagPattern)].map((match) => match[1]);
  const aboutTheShell = /(^| )-[a-zA-Z] [\dA-Z]|\bthe flag\b|\bin quotes if\b/.test(clause);
  return !aboutTheShell && flags.every(controlOf);
}

function viewLink([, run, command]) {
  const [view, title] = viewsOfCommands[command];
  return [run ? "use " : "", h("a", { href: viewURL(view) }, `“${title}”`)];
}

function labelOf(control) {
  return control.closest("[data-label]")?.dataset.label ?? control.closest("label")?.firstChild.textContent;
}

function flag([, name, next]) {
  const control = controlOf(name);
  const placeholder = /^[A-Z]+(=[A-Z]+)?\.?$/.test(next ?? ""); // as in --group-by FIELD
  const after = next === undefined || placeholder ? (next?.endsWith(".") ? "." : "") : ` ${next}`;
  if (!control) return name.replaceAll("-", " ") + after;
  const label = labelOf(control);
  const stop = after.endsWith(".") ? "." : "";
  const value = after.slice(1, after.length - stop.length).replace(/^'(.*)'$/, "$1");
  const setting = (text, to) => h("a", { href: changedURL({ [name]: to, skip: "" }) }, text);
  if (control.type === "checkbox" && !control.checked) return [setting(`“${label}”`, true), after];
  if (name === "where" && parseCondition(value).field) {
    return [setting(`the filter ${value}`, [...getAll("where"), value]), stop];
  }
  if (takes(control, value) && get(name) !== value) return [setting(`“${label}: ${value}”`, value), stop];
  return [h("button.link", { type: "button", onclick: () => reveal(name) }, `“${label}”`), after];
}

function takes(control, value) {
  if (control.tagName === "SELECT") return [...control.options].some((option) => value && option.value === value);
  return /^\d+%?$/.test(value);
}

function reveal(name) {
  const control = controlOf(name);
  if (control.closest("[hidden]")) document.getElementById("settings-button").click();
  control.closest("details")?.setAttribute("open", "");
  (control.elements?.[0] ?? control).focus();
}

// A link to this view with the right word in place of the wrong one, wherever the address has that.
function suggestion(text, wrong, right) {
  const escaped = wrong.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
  const holdsIt = ([name, values]) => name !== "view" && values.some((value) => whole.test(value));
  const [name, values] = Object.entries(everything()).find(holdsIt) ?? [];
  if (!name) return text;
  const mended = values.map((value) => value.replace(whole, () => right));
  return h("a", { href: changedURL({ [name]: mended, skip: "" }) }, text.replaceAll('"', ""));
}
