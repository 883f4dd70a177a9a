// Ranked documents, with snippets and the arithmetic of each score.

import { cite, citingFields } from "../cite.js";
import { checkbox, folded, queryBox, segments, toolbar } from "../controls.js";
import { condition, named, shortName } from "../documents.js";
import { count, h, plural } from "../dom.js";
import { addFilter, briefFields, filterForm, unitName } from "../fields.js";
import { foot } from "../foot.js";
import { passageURL, termLink, termURL } from "../links.js";
import { notes } from "../messages.js";
import { empty, highlighted, pageOfList, rowsBy, section, tally } from "../parts.js";
import { get, pick } from "../state.js";
import { rounding, table } from "../table.js";

const pageHits = 10;

const byMeaning = () => get("rank") === "meaning";

export const search = {
  name: "search",
  title: "Search",
  takesQuery: true,

  controls(corpus) {
    const filter = filterForm(corpus, "search-values");
    const rankers = [
      ["", "BM25"],
      ["cosine", "Cosine"],
      ["match", "Matching score"],
    ];
    // Where there is a model, the choice changes what is found, so it is not folded away.
    const ranking = corpus.meaning
      ? segments("rank", "Ranking", [...rankers, ["meaning", "Meaning"]])
      : folded("Method", ["rank"], segments("rank", "Ranking", rankers));
    return [
      h("h1.unseen", {}, "Search"),
      queryBox("Search the texts"),
      toolbar(checkbox("expand", "Add related words"), filter && folded("Filter", [], filter), ranking),
    ];
  },

  async results(ask, corpus) {
    if (!get("q").trim()) return waysToAsk();
    const fields = briefFields(corpus)
      .slice(0, 3)
      .map((field) => field.name);
    const params = { ...pick("q", "rank", "expand"), fields: [...fields, "line", "offset"].join(",") };
    const cited = { fields: [params.fields, ...citingFields].join(",") };
    const paging = { size: pageHits, noun: "Hits", itemsOf: (rows) => rowsBy("rank", rows) };
    const { answer, items, total, pages } = await pageOfList(
      ask,
      "search",
      { ...params, ...cited, explain: true },
      paging,
    );
    if (!total) {
      const advice = "Try other words, or end one with * for any ending, or ~ for near spellings.";
      return [
        empty("No document matches", advice),
        notes(answer.notes.filter((note) => note !== "no document matches")),
      ];
    }
    const format = rounding(answer.rows.map((row) => row.score));
    const found = byMeaning() ? ", closest first" : ` ${total === 1 ? "matches" : "match"}`;
    return [
      tally(plural(total, unitName(corpus)) + found),
      notes(answer.notes),
      h(
        "ol.hits",
        {},
        items.map((rows) => hit({ ...answer, rows }, fields, format, corpus)),
      ),
      pages,
      foot(
        "search",
        { ...answer, params: { ...params, n: answer.params.n } },
        {
          label: total > 1 ? `Save all ${count(total)} hits` : "Save the hit",
          table: { ...params, n: "0" },
        },
      ),
    ];
  },
};

// Draws one hit, from a row for each part of its score.
function hit(answer, fields, format, corpus) {
  const [row] = answer.rows;
  const matched = byMeaning() || Array.isArray(row.snippet); // if only the title matches, the text opens at its top
  const href = passageURL({ doc: row.doc, source: row.source, offset: matched && row.offset }, pick("q", "expand"));
  const doc = row.source ?? row.doc;
  return h(
    "li",
    {},
    h("h2", {}, h("a", { href, dir: "auto" }, highlighted(row.title) || shortName(row.doc))),
    h("p.snippet", { dir: "auto" }, highlighted(row.snippet)),
    h(
      "div.facts",
      {},
      Boolean(row.title || row.source) && h("span", {}, shortName(doc)),
      cite(row, corpus) ?? (row.line > 1 && !doc.endsWith(`:${row.line}`) && h("span", {}, `line ${row.line}`)),
      fields.map((name) => facet(name, row[name])),
      arithmetic(answer, format(row.score)),
    ),
  );
}

function facet(name, value) {
  const onclick = () => addFilter(condition(name, "=", value));
  const title = `Keep where ${name} is ${value}`;
  return value && h("button.link", { type: "button", title, onclick }, h("span", {}, name), ` ${value}`);
}

function arithmetic(answer, score) {
  const isWord = (row) => !row.term.includes(" in ") && row.term !== "(meaning)";
  const term = (row) => (isWord(row) ? termLink(row.term, termURL(row.term, named(row.doc))) : row.term);
  const only = ["term", "count", "length", "df", "idf", "cosine", "part"];
  return h(
    "details",
    {},
    h("summary", {}, `score ${score}`),
    table(answer, { only, cells: { term } }),
    h("p.method", {}, answer.caption),
  );
}

const syntax = [
  ["stunt reporter", "any of the words, in any inflection"],
  ["+asylum -island", "must have, must not have"],
  ['"king of spain"', "these very words, in this order"],
  ['"bly asylum"~10', "within ten words of each other"],
  ["journal*", "any ending"],
  ['"a * nation"', "any one word between"],
  ['"free trade|labor"', "either word"],
  ["cholera~", "one slip away, for scanning errors"],
  ["(tea OR rum) AND NOT tax", "Boolean, in capitals"],
];

function waysToAsk() {
  const way = ([form, meaning]) => [h("dt", {}, h("code", {}, form)), h("dd", {}, meaning)];
  return section("Ways to ask", h("dl.syntax", {}, syntax.map(way)));
}
