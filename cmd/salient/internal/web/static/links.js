// Where links lead. Every view makes its links to a passage, a document or a term here.

import { all, shortName, toAddress } from "./documents.js";
import { h } from "./dom.js";
import { viewURL } from "./state.js";

// "This passage of this document". offset and length count characters, as the column offset does. With no
// length it is the match or word at the offset, and with no offset the whole document. If doc is a group,
// source is its member that holds the passage. A row of search, kwic or summary is a passage as it stands.
//
// query has the words to mark: { q } as Search reads them, or { phrase } as the concordance does.
export function passageURL({ doc, source, offset, length }, query = {}) {
  const place = Number.isInteger(offset) && { offset: [offset], length };
  return viewURL("document", { doc: source ?? doc, ungrouped: Boolean(source), ...place, ...query });
}

export const docURL = (doc) => passageURL({ doc });
export const docLink = (doc, label) =>
  h("a.doc", { href: docURL(doc), title: doc, dir: "auto" }, label || shortName(doc));

// A label such as international/internal names several words of one stem. A web address is one word.
export const labelParts = (label) => (/:\/\/|^www\./.test(label) ? [label] : label.split("/"));

// The query that, in all its forms, finds a term.
export function termQuery(label) {
  const [words] = labelParts(label);
  return /\b(AND|OR|NOT)\b/.test(words) ? `"${words}"` : words;
}

// A term's lines in some documents.
export const termURL = (term, documents = all) =>
  viewURL("kwic", { q: termQuery(term), "all-forms": true, ...toAddress(documents) });

// The lines of a word or phrase just as it is written.
export const wordURL = (words, documents = all) => viewURL("kwic", { q: `"${words}"`, ...toAddress(documents) });

export const termLink = (term, href = termURL(term)) => h("a.term", { href, dir: "auto" }, term);

// Links for terms that an answer lists with commas between them.
export const termLinks = (list, documents) =>
  list.split(", ").map((term, i) => [i > 0 && ", ", termLink(term, termURL(term, documents))]);

export const listURL = (documents) => viewURL("documents", toAddress(documents));
