// One document: its text, top terms, summary and neighbours.

import { cite } from "../cite.js";
import { condition, meeting, named, shortName, toAddress } from "../documents.js";
import { h, plural } from "../dom.js";
import { foot, handOver } from "../foot.js";
import { docLink, listURL, passageURL, termLinks, termURL } from "../links.js";
import { withMarks } from "../marks/marking.js";
import { notes } from "../messages.js";
import { empty, section } from "../parts.js";
import { reader, placeNames, queryNames } from "../reader.js";
import { get, groupingNames, has, pick, viewURL, without } from "../state.js";
import { table } from "../table.js";

export const documentView = {
  name: "document",
  title: "Document",
  unlisted: true,

  async results(ask, corpus) {
    // A member of a group is read as the document that it is, while the grouping waits for the next view.
    const member = has("ungrouped");
    const which = { doc: get("doc"), ...(member && { ungrouped: true, ...without(...groupingNames) }) };
    const questions = {
      terms: { ...which, n: 15 },
      summary: { ...which, n: 3, fields: "offset" },
      similar: { ...which, n: 6 },
    };
    const [text, terms, summary, similar] = await Promise.all([
      ask.json("text", { ...which, ...pick(...placeNames, ...queryNames) }),
      ...Object.entries(questions).map(([name, params]) => ask.table(name, params)),
    ]);
    const title = text.title || shortName(text.id);
    const these = (...ids) => (member ? meeting(condition("doc", "=", ids[0])) : named(...ids));
    const here = these(text.id);
    const at = (passage) => passageURL({ source: member ? text.id : undefined, ...passage }, pick(...queryNames));

    const part = (label, question, answer, body) => {
      const own = answer.notes.filter((note) => answer === terms || !terms.notes.includes(note));
      const params = questions[question];
      const saves = { label: "Save", table: params, chart: question !== "summary" && params };
      const more = h("details", {}, h("summary", {}, "Data and method"), foot(question, answer, saves));
      return section(label, answer.rows.length > 0 && body, notes(own), more);
    };
    const sentence = (row) => {
      const place = row.source ? shortName(row.source) : "in the text";
      return h(
        "blockquote",
        { dir: "auto" },
        h("a", { href: at(row) }, row.sentence, " ", h("cite", {}, `→ ${place}`)),
      );
    };
    const neighbour = (row) => {
      const link = member
        ? h("a", { href: passageURL({ source: row.other }) }, shortName(row.other))
        : docLink(row.other);
      const head = h("div", {}, link, h("span", {}, row.score.toFixed(2)));
      return h("li", {}, head, h("p", {}, termLinks(row.shared, these(row.other, text.id))));
    };
    const linesOf = (row) => termURL(row.term, here);
    const margin = h(
      "details.margin",
      { open: document.querySelector("main").clientWidth > 740 },
      h("summary", {}, "Top terms, summary and similar documents"),
      part("Top terms", "terms", terms, table(terms, { corpus, linesOf, only: ["term", "score", "count"] })),
      part("Summary", "summary", summary, summary.rows.map(sentence)),
      part("Similar documents", "similar", similar, h("ol.neighbours", {}, similar.rows.map(neighbour))),
    );
    const article = text.size && reader(text, title, here, cite({ doc: text.id, page: text.page }, corpus));
    return [
      h("header.heading", {}, h("h1", { dir: "auto" }, title), facts(text, title, member)),
      h(
        "div.document",
        {},
        margin,
        article ? await withMarks(ask, corpus, text, article) : empty("This document is empty"),
      ),
      h("div.sources", {}, handOver("show", which)),
    ];
  },
};

function facts(text, title, member) {
  const fact = ([name, value]) => {
    const link = value.length < 80 && h("a.quiet", { href: listURL(meeting(condition(name, "=", value))) }, value);
    return h("span", {}, h("span", {}, name), " ", link || value);
  };
  const alone = { ...toAddress(named(text.id)), ...(member && without(...groupingNames)) };
  return h(
    "p.facts",
    {},
    text.members > 0 && h("span", {}, `A group of ${plural(text.members, "document")}`),
    !text.members && title !== text.id && h("span", {}, text.id),
    text.fields.filter(([name]) => name !== "file" && name !== "folder").map(fact),
    h("a", { href: viewURL("cloud", alone) }, "Cloud"),
    h("a", { href: viewURL("compare", alone) }, "Compare with the rest"),
    h("a", { href: viewURL("style", alone) }, "Alike in style"),
    h("a", { href: viewURL("reuse", alone) }, "Shared passages"),
  );
}
