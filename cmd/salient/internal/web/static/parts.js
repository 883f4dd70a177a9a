// Small pieces that several views have.

import { describe, toAddress } from "./documents.js";
import { count, fill, h } from "./dom.js";
import { message } from "./messages.js";
import { changedURL, getNumber } from "./state.js";

// A cell with highlights is a list, in which every second string is one.
export const highlighted = (cell) =>
  Array.isArray(cell) ? cell.map((text, i) => (i % 2 ? h("mark", {}, text) : text)) : cell;

export const heading = (title, lede) => h("header.heading", {}, h("h1", {}, title), lede && h("p", {}, lede));
export const section = (label, ...content) => h("section", {}, h("h2.label", {}, label), content);
export const tally = (...text) => h("p.tally", {}, text);

export function empty(title, ...advice) {
  const lines = advice.map((line) => line && h("p", {}, line));
  return h("div.state", {}, h("h2", {}, title), lines);
}

// Says which documents a view is narrowed to, with a way to widen it.
export function narrowed(documents, lead) {
  const words = describe(documents);
  const widen = h("a", { href: changedURL({ ...toAddress({}), skip: "" }) }, "Widen to all documents");
  return words && h("p.narrowed", {}, `${lead} ${words}. `, widen);
}

// Stands in for content that is slow to come, so that the rest of a view need not wait.
export function later(promise) {
  const region = h("div.later", { "aria-busy": "true" }, h("p.progress", {}, "Working…"));
  promise
    .catch((error) => h("p.method", {}, message(error.message)))
    .then((content) => fill(region, content).setAttribute("aria-busy", "false"));
  return region;
}

// Folds away content that is fetched only when the reader first opens it.
export function unfolding(summary, fetchContent, ...known) {
  const fold = h("details.figures", {}, h("summary", {}, summary), known);
  fold.addEventListener("toggle", () => fold.append(later(fetchContent())), { once: true });
  return fold;
}

// How many rows come before the page that the address names.
export const skipped = () => getNumber("skip", 0);

// Leads to the pages of a list before and after this one.
export function pager(size, total, noun) {
  const skip = skipped();
  if (skip === 0 && total <= size) return null;
  const step = (to, text) => h("a.button", { href: changedURL({ skip: to }) }, text);
  return h(
    "div.pager",
    {},
    skip > 0 && step(Math.max(0, Math.min(skip, total) - size), "← Previous"),
    skip + size < total && step(skip + size, "Next →"),
    `${noun} ${count(Math.min(skip + 1, total))}–${count(Math.min(skip + size, total))} of ${count(total)}`,
  );
}

// Returns one page of a ranked list, and its pager. The server ranks as far as the page's end.
// itemsOf turns the rows into the things that are counted, where several rows make one.
export async function pageOfList(ask, question, params, { size, noun, itemsOf = (rows) => rows }) {
  const answer = await ask.table(question, { ...params, n: skipped() + size });
  const items = itemsOf(answer.rows);
  const total = answer.total ?? items.length;
  return { answer, total, items: items.slice(skipped()), pages: pager(size, total, noun) };
}

// Returns the rows in lists, one for each value of a column.
export function rowsBy(column, rows) {
  const lists = new Map();
  for (const row of rows) {
    if (!lists.has(row[column])) lists.set(row[column], []);
    lists.get(row[column]).push(row);
  }
  return [...lists.values()];
}

// Returns the page of documents that the address names, and the parameter that
// chooses them, which a corpus of one page has no need of.
export async function pageOfDocuments(ask, size) {
  const { documents, total } = await ask.json("documents", { n: size, skip: skipped() });
  const chosen = total > documents.length ? { doc: documents.map(({ id }) => id) } : {};
  return { documents, total, chosen };
}
