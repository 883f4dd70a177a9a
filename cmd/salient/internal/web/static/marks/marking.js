// Marks in a document's text: shows those that it has, and makes one of what the reader selects.

import { h, isTyping, plural } from "../dom.js";
import { passageURL } from "../links.js";
import { message } from "../messages.js";
import { filterNames, has, without } from "../state.js";
import { editMark, newMark } from "./editor.js";
import { editButton, noteOf, tagLinks, ungrouped } from "./list.js";

// Returns the article that reader drew, with its marks. A group has none, as it is no text of its own.
export async function withMarks(ask, corpus, text, article) {
  if (!corpus.marks || text.members > 0) return article;
  let marks = [];
  let problem;
  try {
    marks = (await ask.table("marks", { doc: text.id, ...ungrouped, ...without(...filterNames) })).rows;
  } catch (error) {
    problem = h("p.problem", {}, message(error.message));
  }
  const passage = article.querySelector(".passage");
  for (const mark of marks) if (mark.passage) underline(passage, mark, corpus);
  article.prepend(h("div.marking", {}, problem ?? listed(marks, corpus)));
  if (corpus.owner && !problem) {
    const shown = [...passage.textContent.trim().slice(0, 200)].slice(0, 60).join("");
    const onclick = () => newMark(corpus, text.id, selected(passage) ?? current(passage), shown);
    const onmousedown = (event) => event.preventDefault(); // which would end the selection
    const attributes = { id: "mark-button", type: "button", "aria-keyshortcuts": "m", onclick, onmousedown };
    article.firstChild.prepend(h("button", attributes, "Tag or note"));
  }
  return article;
}

function listed(marks, corpus) {
  const entry = (mark) => {
    const href = passageURL({ ...mark, source: has("ungrouped") ? mark.doc : undefined });
    const what = mark.passage
      ? h("a.excerpt", { href, dir: "auto" }, mark.passage)
      : h("span", {}, "The whole document");
    return h("li", {}, h("div.facts", {}, tagLinks(mark), what, editButton(corpus, mark)), noteOf(mark));
  };
  const summary = h("summary", {}, `${plural(marks.length, "mark")} in this document`);
  return marks.length > 0 && h("details", { open: marks.length <= 3 }, summary, h("ul.marks", {}, marks.map(entry)));
}

// Offsets count characters, where JavaScript counts an emoji as two.
const lengthOf = (text) => [...text].length;

// Wraps each piece of text that a mark covers. The elements around it stay as they are.
function underline(passage, mark, corpus) {
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  const covered = [];
  let offset = Number(passage.dataset.offset);
  if (mark.offset + mark.length < offset || mark.offset > offset + passage.textContent.length) return;
  while (offset < mark.offset + mark.length && walker.nextNode()) {
    const characters = [...walker.currentNode.data];
    const unitsBefore = (place) => characters.slice(0, Math.max(0, place - offset)).join("").length;
    const range = new Range();
    range.setStart(walker.currentNode, unitsBefore(mark.offset));
    range.setEnd(walker.currentNode, unitsBefore(mark.offset + mark.length));
    if (!range.collapsed) covered.push(range);
    offset += characters.length;
  }
  const onclick = (event) => {
    if (!corpus.owner || !getSelection().isCollapsed || event.target.closest("a")) return;
    event.stopPropagation(); // marks may overlap
    editMark(corpus, mark);
  };
  const title = [mark.tag, mark.note].filter(Boolean).join(": ");
  for (const range of covered) range.surroundContents(h("span.kept", { title, onclick }));
}

// Returns the part of the selection that is in the text, if any is.
function selected(passage) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(passage)) return null;
  const range = selection.getRangeAt(0).cloneRange();
  if (!passage.contains(range.startContainer)) range.setStart(passage, 0);
  if (!passage.contains(range.endContainer)) range.setEnd(passage, passage.childNodes.length);
  const before = textBefore(passage, range.startContainer, range.startOffset);
  const words = range.toString();
  if (!words.trim()) return null;
  const [start, end] = widened(passage, "word", before.length, before.length + words.trimEnd().length);
  return quote(passage, start, end);
}

// Returns a stretch of the text, taken out to whole words or sentences.
function widened(passage, granularity, start, end) {
  const segments = new Intl.Segmenter(undefined, { granularity }).segment(passage.textContent);
  const last = segments.containing(Math.max(start, end - 1));
  return [segments.containing(start).index, last.index + last.segment.length];
}

// Returns the passage that a link has led to, in whole sentences, so that a hit can be marked by keyboard.
function current(passage) {
  const here = passage.querySelector(".here");
  if (!here) return quote(passage, 0, 0);
  const start = textBefore(passage, here, 0).length;
  const end = start + here.textContent.length;
  const [from, to] = widened(passage, "sentence", start, end);
  const isUnpunctuated = to - from > end - start + 1500;
  return isUnpunctuated ? quote(passage, start, end) : quote(passage, from, to);
}

function textBefore(passage, node, offset) {
  const range = new Range();
  range.setStart(passage, 0);
  range.setEnd(node, offset);
  return range.toString();
}

function quote(passage, start, end) {
  const text = passage.textContent;
  const words = text.slice(start, end).trimStart();
  const offset = Number(passage.dataset.offset) + lengthOf(text.slice(0, end - words.length));
  return { passage: words.trim().replace(/\s+/g, " "), offset };
}

// The button comes to the foot of the screen while there is a selection, which may be far from the top.
document.addEventListener("selectionchange", () => {
  const button = document.getElementById("mark-button");
  if (!button || document.querySelector("dialog")) return;
  const selecting = Boolean(selected(document.querySelector(".passage")));
  button.classList.toggle("primary", selecting);
  button.textContent = selecting ? "Tag or note this passage" : "Tag or note";
});

addEventListener("keydown", (event) => {
  const button = document.getElementById("mark-button");
  if (event.key !== "m" || !button || isTyping(event) || document.querySelector("dialog")) return;
  event.preventDefault();
  button.click();
});
