// The playground's three panels. Every number in them is the server's.

import { h, plural, sentence } from "../dom.js";

const names = ["D1", "D2", "D3"];
const tag = (i) => h(`span.d${i + 1}`, {}, h("b", {}, names[i]));
const panel = (id, title, ...content) => h("section", { id }, h("h2", {}, title), content);
const explanation = (...text) => h("p.method", {}, text);

// Rounds as the server's remarks do.
const twoPlaces = (value) => (Math.round(100 * value) / 100).toFixed(2);

export function words({ texts, terms }) {
  const known = new Set(terms.map(({ term }) => term));
  const line = (pieces, i) => {
    const chips = pieces.map((_, at) => chip(pieces, at, known)).filter(Boolean);
    const content = chips.length > 0 ? chips.map((one) => [one, " "]) : h("i", {}, "no words");
    return h(`div.bag.d${i + 1}`, {}, tag(i), h("p", { dir: "auto" }, content));
  };
  return panel(
    "words",
    "Word by word",
    texts.map(line),
    explanation("Capitals and punctuation go, and stop words are struck out."),
  );
}

// In a script without spaces, each character makes a term with the next one.
function chip(pieces, at, known) {
  const { text, term, dropped } = pieces[at];
  if (dropped) return h("s", {}, text);
  if (!term) return null;
  const pairFrom = (i) => pieces[i]?.term && pieces[i + 1]?.term && pieces[i].text + pieces[i + 1].text;
  if (known.has(pairFrom(at))) return h("span.word", {}, pairFrom(at));
  return !known.has(pairFrom(at - 1)) && h("span.word", {}, term);
}

export function termTable({ terms }, weighted) {
  const title = "The document-term table";
  if (!terms.length) return panel("terms", title, h("p.remark", {}, "There are no terms to count yet."));
  const figure = (value) => (weighted ? twoPlaces(value) : value);
  const cell = (term, i) => {
    if (!term.counts[i]) return h("td.absent", {}, "0");
    const sum = weighted && `${term.counts[i]} × ln(3/${term.df})`;
    return h(term.weights[i] ? "td.present" : "td", { title: sum }, figure(term.weights[i]));
  };
  const row = (name, label, cellOf) => h(name, {}, h("th", { scope: "row" }, label), terms.map(cellOf));
  const heading = (term) => h(weighted && !term.idf ? "th.weightless" : "th", { scope: "col" }, term.term);
  const counts = names.map((_, i) => row(`tr.d${i + 1}`, tag(i), (term) => cell(term, i)));
  const rarity = [
    row("tr", "df", (term) => h("td", {}, term.df)),
    row("tr", "idf", (term) => h("td", {}, figure(term.idf))),
  ];
  const head = h("thead", {}, h("tr", {}, h("td"), terms.map(heading)));
  const table = h("table", {}, head, h("tbody", {}, counts), weighted && h("tfoot", {}, rarity));
  const meaning = weighted
    ? "Each weight is count × idf, where idf = ln(3/df) and df is how many texts hold the term."
    : "Each figure is how often a text uses a term.";
  return panel(
    "terms",
    title,
    h("div.scroll", { tabindex: "0", role: "group", "aria-label": title }, table),
    h("p.sideways", { hidden: true }, "← Scroll sideways for more terms →"),
    explanation(`${plural(terms.length, "term")}. `, meaning),
  );
}

export function cosines({ cosines: scores, remarks }) {
  const cell = (score) => h("td", { "--share": score }, twoPlaces(score));
  const head = h(
    "tr",
    {},
    h("td"),
    names.map((_, i) => h("th", { scope: "col" }, tag(i))),
  );
  const rows = scores.map((row, i) => h("tr", {}, h("th", { scope: "row" }, tag(i)), row.map(cell)));
  return panel(
    "cosines",
    "How alike they are",
    h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
    h("p.remark", {}, remarks.map(sentence).join(" ")),
    explanation("The cosine of each pair of rows: 1 is the same proportions, 0 is nothing shared."),
  );
}
