// What the Marks view and a document's page share.

import { h } from "../dom.js";
import { groupingNames, viewURL, without } from "../state.js";
import { editMark, tagsOf } from "./editor.js";

// A mark is on one document, however the page groups them.
export const ungrouped = { ungrouped: true, ...without(...groupingNames) };

export const tagLinks = (mark) =>
  tagsOf(mark).map((tag) => h("a.tag", { href: viewURL("marks", { tag }), dir: "auto" }, tag));

export const noteOf = (mark) => Boolean(mark.note) && h("p.note", { dir: "auto" }, mark.note);

export function editButton(corpus, mark) {
  const label = `Edit the mark ${mark.tag || mark.note.slice(0, 30)}`;
  const attributes = { type: "button", "aria-label": label, onclick: () => editMark(corpus, mark) };
  return corpus.owner && h("button.link", attributes, "Edit");
}
