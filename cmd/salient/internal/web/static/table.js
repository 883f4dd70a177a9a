// Shows an answer as a table.

import { count, h } from "./dom.js";
import { excludeButton } from "./exclude.js";
import { docLink, termLink, termURL } from "./links.js";
import { highlighted } from "./parts.js";

const headings = {
  doc: "Document",
  df: "Documents",
  docs: "Documents",
  idf: "idf",
  mean: "Mean weight",
  log_dice: "logDice",
  mi: "MI",
  g2: "G²",
  dp: "Unevenness",
  part: "Adds",
};
const headingOf = (name) => headings[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

// Returns a function that rounds all of some numbers alike, to suit the largest.
export function rounding(values) {
  const magnitude = Math.floor(Math.log10(largest(values) || 1));
  const digits = Math.min(8, Math.max(1, 2 - magnitude));
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (value) => format.format(value).replace("-", "−");
}

export const bar = (share, text) =>
  h(
    "span.measure",
    {},
    h(share < 0 ? "span.bar.negative" : "span.bar", { "--share": Math.abs(share) }),
    h("span", {}, text),
  );

// only lists the columns to show, names renames them, and cells draws them. linesOf gives the
// address of a row's term. With corpus, a term can be excluded. bare hides the headings.
export function table(answer, { corpus, only, names = {}, cells = {}, linesOf = (row) => termURL(row.term), bare }) {
  const draw = {
    term: (row) => h("span.excludable", {}, termLink(row.term, linesOf(row)), excludeButton(corpus, row.term)),
    doc: (row) => docLink(row.doc),
    other: (row) => docLink(row.other),
    ...cells,
  };
  const named = (name) => answer.columns.find((column) => column.name === name) ?? [];
  const shown = only?.flatMap(named) ?? answer.columns.filter((column) => !column.quiet);
  const columns = shown.map((column) => ({
    name: column.name,
    look: { class: column.kind + (column.bar ? " barred" : "") },
    cell: draw[column.name] ?? cellOf(column, answer.rows),
  }));
  const head = columns.map(({ name, look }) => h("th", { scope: "col", ...look }, names[name] ?? headingOf(name)));
  const cellsOf = (row) => columns.map(({ name, look, cell }) => h("td", look, row[name] !== null && cell(row)));
  const body = answer.rows.map((row) => h("tr", {}, cellsOf(row)));
  const thead = h(bare ? "thead.unseen" : "thead", {}, h("tr", {}, head));
  return h("div.scroll", {}, h("table.data", {}, thead, h("tbody", {}, body)));
}

function cellOf(column, rows) {
  const { name, kind } = column;
  if (kind !== "int" && kind !== "float") return (row) => highlighted(row[name]);
  const values = rows.map((row) => row[name]);
  const format = kind === "int" ? count : rounding(values);
  if (!column.bar) return (row) => format(row[name]);
  const most = largest(values) || 1;
  return (row) => bar(row[name] / most, format(row[name]));
}
