// Shows a part of a document's text, with ways to step through its matches and to jump to any other part.
//
// The element .passage holds exactly as many characters as the text, from the offset in its data-offset.

import { options } from "./controls.js";
import { count, h } from "./dom.js";
import { termURL } from "./links.js";
import { changedURL, get, go, without } from "./state.js";

// The parameters that say where in the text the reader is, and which words are marked.
export const placeNames = ["part", "match", "offset", "length", "start", "end"];
export const queryNames = ["q", "expand", "phrase", "all-forms"];

const placeURL = (place) => changedURL({ ...without(...placeNames), ...place });

// text is the answer of /api/text. Its terms lead to their lines in documents.
export function reader(text, title, documents, citation) {
  const prose = isHardWrapped(text.pieces.map((piece) => piece.text).join(""));
  const word = (piece) => {
    // The margin has the same links, so the keyboard need not step through these.
    if (piece.term) return h("a.telling", { href: termURL(piece.term, documents), tabindex: "-1" }, piece.text);
    return withLineBreaks(piece.text, prose);
  };
  const matches = (pieces) =>
    runs(pieces, "match").map((run) => (run[0].match ? h("mark", {}, run.map(word)) : run.map(word)));
  const content = runs(text.pieces, "here").map((run) =>
    run[0].here ? h("mark.here", { tabindex: "-1" }, matches(run)) : matches(run),
  );
  const turn = (part, label) => part >= 1 && part <= text.parts && h("a.button", { href: placeURL({ part }) }, label);
  const previous = turn(text.part - 1, "← Earlier");
  return h(
    "article",
    {},
    h("div.reading", {}, h("b", { dir: "auto" }, title), citation, stepper(text), contents(text)),
    previous && h("p.pager", {}, previous),
    h(prose ? "div.passage.prose" : "div.passage", { dir: "auto", "data-offset": text.offset }, content),
    text.parts > 1 && h("p.pager", {}, turn(text.part + 1, "Read on →"), `Part ${text.part} of ${text.parts}`),
  );
}

// Cuts pieces into runs that agree in a property.
function runs(pieces, property) {
  const all = [];
  for (const piece of pieces) {
    if (all.length > 0 && all.at(-1)[0][property] === piece[property]) all.at(-1).push(piece);
    else all.push([piece]);
  }
  return all;
}

// Leads to the query's next and previous match, going round at the ends.
function stepper({ matches, passed, pieces }) {
  const query = get("q") || get("phrase");
  if (!query) return null;
  if (!matches) return h("span.stepper", {}, "No match in this text");
  const onMatch = pieces.some((piece) => piece.here && piece.match === passed);
  const step = (match, label, sign) =>
    h("a.button", { href: placeURL({ match }), "aria-label": label, title: label, "data-slide": true }, sign);
  return h(
    "span.stepper",
    { title: query },
    onMatch
      ? `Match ${count(passed)} of ${count(matches)}`
      : `${count(matches)} ${matches === 1 ? "match" : "matches"}`,
    step((onMatch ? passed - 1 : passed) || matches, "Previous match", "↑"),
    step((passed % matches) + 1, "Next match", "↓"),
  );
}

// A long text has a list of its headings, if it has any, and of its parts.
function contents({ part, parts, headings }) {
  if (parts === 1) return null;
  const chapters = headings.map(({ text, offset, length }) => [placeURL({ offset: [offset], length }), text]);
  const numbered = Array.from({ length: parts }, (_, i) => [placeURL({ part: i + 1 }), `Part ${i + 1} of ${parts}`]);
  const select = h(
    "select",
    { "aria-label": "Go to", onchange: () => go(select.value, "link", "contents") },
    chapters.length > 1 && h("optgroup", { label: "Headings" }, options(chapters)),
    h("optgroup", { label: "Parts" }, options(numbered)),
  );
  select.value = placeURL({ offset: [get("offset")], length: get("length") });
  if (!select.value) select.value = placeURL({ part });
  return select;
}

// Makes every kind of line end a new line or, within a paragraph of prose, a space. The length stays the same.
function withLineBreaks(text, prose) {
  const lines = text.replaceAll("\r\n", " \n").replace(/[\r\f]/g, "\n");
  return prose ? lines.replace(/\n\s*/g, (gap) => (gap === "\n" ? " " : gap)) : lines;
}

// Says whether line breaks only keep the text to a typewriter's width. Verse has shorter lines.
function isHardWrapped(text) {
  const lengths = text
    .split(/\r\n?|\n/)
    .map((line) => line.length)
    .filter(Boolean);
  const full = lengths.filter((length) => length >= 58 && length <= 82);
  return /\n\s*\n/.test(text) && full.length > 0.55 * lengths.length;
}
