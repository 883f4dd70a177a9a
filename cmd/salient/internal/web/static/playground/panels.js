// The playground's three panels. Every number in them is the server's.

import { h, plural, sentence } from "../dom.js";

const names = ["D1", "D2", "D3"];
const tag = (i) => h(`span.d${i + 1}`, {}, h("b", {}, names[i]));
const panel = (id, title, ...content) => h("section", { id }, h("h2", {}, title), content);

export function words({ texts }) {
  const word = ({ text, term, dropped }) =>
    dropped ? [h("s", {}, text), " "] : term && [h("span.word", {}, term), " "];
  const line = (pieces, i) =>
    h(
      `div.bag.d${i + 1}`,
      {},
      tag(i),
      h(
        "p",
        { dir: "auto" },
        pieces.some((piece) => piece.term || piece.dropped) ? pieces.map(word) : h("i", {}, "no words"),
      ),
    );
  return panel(
    "words",
    "Word by word",
    texts.map(line),
    h("p.method", {}, "Capitals and punctuation go, and stop words are struck out."),
  );
}

export function termTable({ terms }, weighted) {
  if (!terms.length)
    return panel("terms", "The document-term table", h("p.remark", {}, "There are no terms to count yet."));
  const figure = (value) => (weighted ? value.toFixed(2) : value);
  const cell = (term, i) => {
    if (!term.counts[i]) return h("td.absent", {}, "0");
    const title = weighted && `${term.counts[i]} × ln(3/${term.df})`;
    return h(term.weights[i] ? "td.present" : "td", { title }, figure(term.weights[i]));
  };
  const row = (label, cells, i) =>
    h(i === undefined ? "tr" : `tr.d${i + 1}`, {}, h("th", { scope: "row" }, label), cells);
  return panel(
    "terms",
    "The document-term table",
    h(
      "div.scroll",
      {},
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            h("td"),
            terms.map((term) => h(weighted && !term.idf ? "th.weightless" : "th", { scope: "col" }, term.term)),
          ),
        ),
        h(
          "tbody",
          {},
          names.map((_, i) =>
            row(
              tag(i),
              terms.map((term) => cell(term, i)),
              i,
            ),
          ),
        ),
        weighted &&
          h(
            "tfoot",
            {},
            row(
              "df",
              terms.map((term) => h("td", {}, term.df)),
            ),
            row(
              "idf",
              terms.map((term) => h("td", {}, figure(term.idf))),
            ),
          ),
      ),
    ),
    h(
      "p.method",
      {},
      `${plural(terms.length, "term")}. `,
      weighted
        ? "Each weight is count × idf, where idf = ln(3/df) and df is how many texts hold the term."
        : "Each figure is how often a text uses a term.",
    ),
  );
}

export function cosines({ cosines: scores, remarks }) {
  const cell = (score) => h(score > 0.55 ? "td.strong" : "td", { "--share": score }, score.toFixed(2));
  return panel(
    "cosines",
    "How alike they are",
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          names.map((_, i) => h("th", { scope: "col" }, tag(i))),
        ),
      ),
      h(
        "tbody",
        {},
        scores.map((row, i) => h("tr", {}, h("th", { scope: "row" }, tag(i)), row.map(cell))),
      ),
    ),
    h("p.remark", {}, remarks.map(sentence).join(" ")),
    h("p.method", {}, "The cosine of each pair of rows: 1 is the same proportions, 0 is nothing shared."),
  );
}
