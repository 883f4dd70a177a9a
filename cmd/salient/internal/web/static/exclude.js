// The words that the reader has excluded. Each value of the parameter is one thing that she did, and can undo.

import { asker } from "./ask.js";
import { h } from "./dom.js";
import { labelParts, termQuery } from "./links.js";
import { change, filterNames, getAll, groupingNames, has, without } from "./state.js";

// The address's list replaces the index's own, and so does a preset.
export function excluded(corpus) {
  return has("exclude") || has("like") ? getAll("exclude").filter(Boolean) : corpus.exclude;
}

export function setExcluded(corpus, entries) {
  const none = corpus.exclude.length > 0 ? [""] : []; // an empty value sets the index's list aside
  change({ exclude: entries.length > 0 ? [...new Set(entries)] : none, skip: getAll("skip") });
}

export const exclude = (corpus, entry) => setExcluded(corpus, [...excluded(corpus), entry]);

// Returns the words, anywhere in the corpus, that count as a term.
export async function formsOf(ask, term) {
  const everywhere = without(...filterNames, ...groupingNames);
  const answer = await ask.table("kwic", { q: termQuery(term), "all-forms": true, tally: true, n: "0", ...everywhere });
  return [...new Set(answer.rows.map((row) => row.match.toLowerCase()))];
}

// A term goes only when all its forms do, or the next commonest would take its place.
export function excludeButton(corpus, term) {
  if (!corpus || term.includes(" ")) return null;
  const onclick = async () => {
    const forms = await formsOf(asker(), term).catch(() => []); // the view that follows will tell what is wrong
    exclude(corpus, [...new Set([...labelParts(term), ...forms])].join(", "));
  };
  const label = `Exclude “${term}”`;
  return h("button.exclude", { type: "button", title: label, "aria-label": label, onclick }, "×");
}
