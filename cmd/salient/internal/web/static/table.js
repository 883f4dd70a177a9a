// Shows an answer as a table, or as a chart whose terms are links.

import { h } from "./dom.js";
import { docLink, excludableTerm, highlighted, termURL } from "./parts.js";
import { has } from "./state.js";

const headings = {
  doc: "Document",
  df: "Documents",
  docs: "Documents",
  idf: "idf",
  mean: "Mean weight",
  log_dice: "logDice",
  mi: "MI",
  g2: "G²",
  part: "Adds",
};
const headingOf = (name) => headings[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

// Returns a function that rounds all of some numbers alike, to suit the largest.
export function rounding(values) {
  const digits = Math.min(8, Math.max(1, 2 - Math.floor(Math.log10(largest(values) || 1))));
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (value) => format.format(value).replace("-", "−");
}

// only lists the columns to show, names renames them, and cells draws them.
export function table(answer, { corpus, only, names = {}, cells = {}, bare }) {
  const draw = {
    term: (row) => excludableTerm(corpus, row.term),
    doc: (row) => docLink(row.doc),
    other: (row) => docLink(row.other),
    ...cells,
  };
  const shown =
    only?.map((name) => answer.columns.find((column) => column.name === name)) ??
    answer.columns.filter((column) => !column.quiet);
  const columns = shown.map((column) => ({ ...column, cell: draw[column.name] ?? cellOf(column, answer.rows) }));
  const look = (column) => ({ class: column.kind + (column.bar ? " barred" : "") });
  return h(
    "div.scroll",
    {},
    h(
      "table.data",
      {},
      h(
        bare ? "thead.unseen" : "thead",
        {},
        h(
          "tr",
          {},
          columns.map((column) =>
            h("th", { scope: "col", ...look(column) }, names[column.name] ?? headingOf(column.name)),
          ),
        ),
      ),
      h(
        "tbody",
        {},
        answer.rows.map((row) =>
          h(
            "tr",
            {},
            columns.map((column) => h("td", look(column), row[column.name] !== null && column.cell(row))),
          ),
        ),
      ),
    ),
  );
}

function cellOf({ name, kind, bar }, rows) {
  if (kind !== "int" && kind !== "float") return (row) => highlighted(row[name]);
  const values = rows.map((row) => row[name]);
  const format = kind === "int" ? (value) => value.toLocaleString("en") : rounding(values);
  const most = largest(values) || 1;
  if (!bar) return (row) => format(row[name]);
  return (row) =>
    h(
      "span.measure",
      {},
      h(row[name] < 0 ? "span.bar.negative" : "span.bar", { "--share": Math.abs(row[name]) / most }),
      h("span", {}, format(row[name])),
    );
}

// Folds away a chart's table, unless it is being paged or the chart is too small to read.
export const figures = (...content) =>
  h("details", { open: has("skip") || innerWidth < 640 }, h("summary", {}, "The figures"), content);

// urlOf gives the address that a mark leads to, if any, from its data attributes.
export function figure(svg, urlOf = (data) => data.term && termURL(data.term.replace(/\*$/, ""))) {
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", svg.querySelector("title").textContent);
  svg.querySelector("title").remove(); // or it would be a tooltip everywhere
  for (const mark of svg.querySelectorAll(".mark")) {
    const url = urlOf(mark.dataset);
    if (!url) continue;
    const link = document.createElementNS(svg.namespaceURI, "a");
    link.setAttribute("href", url);
    if (mark.dataset.other) link.setAttribute("tabindex", "-1"); // a heat map has too many to step through
    mark.replaceWith(link);
    link.append(mark);
  }
  return h("figure.scroll", { "--width": `${svg.getAttribute("width")}px` }, svg);
}
