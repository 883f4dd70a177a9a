// Says where a passage is in its source, in the terms by which it would be cited.

import { apiURL } from "./api.js";
import { h } from "./dom.js";

// The fields that a question has to add to its rows, for cite.
export const citingFields = ["page", "time"];

// A table's own field of that name is no place in a recording.
const timePattern = /^(?:00:)?(\d+(?::\d\d){1,2})\.\d{3}$/;

// Returns a row's page or time, if it has one. A page of a PDF opens the original there.
export function cite({ doc, source, page, time }, corpus) {
  const clock = timePattern.exec(time ?? "")?.[1];
  if (clock) return h("span.cite", {}, `at ${clock}`);
  if (!page) return null;
  const id = source ?? doc;
  const isPDF = /\.pdf(:\d+)?$/i.test(id) && !/(\.(zip|tar|t?gz|eml|mbox)|:\d+)\//i.test(id);
  if (!isPDF || !corpus.owner) return h("span.cite", {}, `page ${page}`);
  const href = `${apiURL("original", { doc: id })}#page=${page}`;
  const label = `Open page ${page} of the PDF, in a new tab`;
  return h("a.cite", { href, target: "_blank", title: label, "aria-label": label }, `page ${page} ↗`);
}
