// Ranked documents, with snippets and the arithmetic of each score.

import { checkbox, queryBox, segments, toolbar } from "../controls.js";
import { h, plural } from "../dom.js";
import { addFilter, briefFields, filterForm, grouping } from "../fields.js";
import { docLink, docURL, empty, highlighted, more, notes, shortName, sources, tally, termLink } from "../parts.js";
import { get, getNumber, pick, viewURL } from "../state.js";
import { rounding, table } from "../table.js";

export const search = {
  tab: "Search",

  controls(corpus) {
    const filter = filterForm(corpus, "search-values");
    return [
      h("h1.unseen", {}, "Search"),
      queryBox("Search the texts"),
      toolbar(
        segments("rank", "Ranking", [
          ["", "BM25"],
          ["cosine", "Cosine"],
          ["match", "Matching score"],
        ]),
        checkbox("expand", "Add related words"),
        filter && h("details.filters", {}, h("summary", {}, "Filter"), filter),
      ),
    ];
  },

  async results(ask, corpus) {
    if (!get("q").trim()) return welcome(ask, corpus);
    const n = getNumber("n", 10);
    const fields = briefFields(corpus)
      .slice(0, 3)
      .map((field) => field.name);
    const places = grouping(corpus) ? [] : ["line", "offset"];
    const params = { ...pick("q", "rank", "expand", "n"), fields: [...fields, ...places].join(",") };
    const answer = await ask.table("search", { ...params, explain: true });
    if (!answer.rows.length) {
      const reasons = answer.notes.filter((note) => note !== "no document matches");
      return [
        empty("No document matches", "Try other words, or end one with * for any ending, or ~ for near spellings."),
        notes(reasons),
      ];
    }
    const hits = new Map();
    for (const row of answer.rows) hits.set(row.rank, [...(hits.get(row.rank) ?? []), row]);
    const format = rounding(answer.rows.map((row) => row.score));
    return [
      tally(answer.cut ?? plural(hits.size, "hit")),
      notes(answer.notes),
      h(
        "ol.hits",
        {},
        [...hits.values()].map((rows) => hit({ ...answer, rows }, fields, format)),
      ),
      more(answer, n),
      sources({ question: "search", command: answer.command, method: answer.caption, data: params }),
    ];
  },
};

// Draws one hit, from a row for each part of its score.
function hit(answer, fields, format) {
  const [row] = answer.rows;
  const found = [row.snippet]
    .flat()
    .filter((_, i) => i % 2)
    .flatMap((text) => text.split(" "));
  const mark = [...new Set(found.map((word) => word.toLowerCase()))];
  const facet = (name) =>
    row[name] &&
    h(
      "button.link",
      { type: "button", title: `Keep where ${name} is ${row[name]}`, onclick: () => addFilter(`${name}=${row[name]}`) },
      h("span", {}, name),
      ` ${row[name]}`,
    );
  const term = ({ term }) => (term.includes(" in ") ? term : termLink(term));
  return h(
    "li",
    {},
    h("h2", {}, h("a", { href: docURL(row.doc, { mark }), dir: "auto" }, highlighted(row.title) || shortName(row.doc))),
    h("p.snippet", { dir: "auto" }, highlighted(row.snippet)),
    h(
      "div.facts",
      {},
      row.title ? h("span", {}, row.doc) : null,
      row.line > 0 &&
        !row.doc.endsWith(`:${row.line}`) &&
        h("a", { href: docURL(row.doc, { mark, offset: [row.offset] }) }, `open at line ${row.line}`),
      fields.map(facet),
      h(
        "details",
        {},
        h("summary", {}, `score ${format(row.score)}`),
        table(answer, { only: ["term", "count", "df", "idf", "part"], cells: { term } }),
        h("p.method", {}, answer.caption),
      ),
    ),
  );
}

const syntax = [
  ["stunt reporter", "any of the words, in any inflection"],
  ["+asylum -island", "must have, must not have"],
  ['"king of spain"', "these very words, in this order"],
  ['"bly asylum"~10', "within ten words of each other"],
  ["journal*", "any ending"],
  ["cholera~", "one slip away, for scanning errors"],
  ["(tea OR rum) AND NOT tax", "Boolean, in capitals"],
];

async function welcome(ask, corpus) {
  const { documents, total } = await ask.json("documents", { n: 8 });
  return [
    corpus.sample &&
      h(
        "p.notice",
        {},
        "This is the built-in sample: short, model-written lives of well-known people. For your own texts, run ",
        h("code", {}, "salient serve FOLDER"),
        ".",
      ),
    h(
      "div.welcome",
      {},
      h(
        "section",
        {},
        h("h2.label", {}, "Ways to ask"),
        h(
          "dl.syntax",
          {},
          syntax.map(([form, meaning]) => [h("dt", {}, h("code", {}, form)), h("dd", {}, meaning)]),
        ),
      ),
      h(
        "section",
        {},
        h("h2.label", {}, "Or start reading"),
        h(
          "ul.shelf",
          {},
          documents.map(({ id, title }) => h("li", {}, docLink(id, title))),
        ),
        h("a", { href: viewURL("terms") }, `Browse ${plural(total, grouping(corpus) ? "group" : "document")} →`),
      ),
    ),
  ];
}
