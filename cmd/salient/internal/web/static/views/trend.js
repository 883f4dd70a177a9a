// How often a word or phrase occurs along a field.

import { figure, figures } from "../chart.js";
import { field, select } from "../controls.js";
import { all, both, condition, meeting, toAddress } from "../documents.js";
import { h } from "../dom.js";
import { axesOf, isOrdered, stepsOf } from "../fields.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { pager, rowsBy, skipped } from "../parts.js";
import { get, pick, viewURL, without } from "../state.js";
import { table } from "../table.js";
import { absent, wordView } from "./word.js";

const pageRows = 250;
const mostLines = 28;

const axes = (corpus) => [...axesOf(corpus), { name: "doc", label: "document" }];

function chosenAxis(corpus) {
  if (!get("by")) return axes(corpus)[0];
  return axes(corpus).find(({ name }) => name === get("by")) ?? { name: get("by") };
}

// The fields with few enough values to draw a line for each.
const lineFields = (corpus) =>
  axesOf(corpus).filter((field) => field !== chosenAxis(corpus) && field.distinct <= mostLines && field.counts[0] > 1);

// What the chart may call a row's line.
const lineNames = ({ query, line }) => (line === undefined ? [query] : [String(line), `${query} (${line})`]);

export const trend = wordView({
  name: "trend",
  title: "Trend",
  purpose: "Its trend is how often it occurs from year to year, or along any other field.",
  redrawOn: ["by"],

  controls(corpus) {
    const along = axes(corpus).map(({ name, label }, i) => [i > 0 ? name : "", label ?? name]);
    const steps = stepsOf(chosenAxis(corpus));
    const lines = lineFields(corpus).map(({ name }) => name);
    return [
      select("by", "Along", along, without("step", "lines", "smooth")),
      steps.length > 0 && select("step", "Step", [["", "Automatic"], ...steps]),
      steps.length > 0 &&
        select("smooth", "Smoothing", [
          ["", "None"],
          ["3", "3 points"],
          ["5", "5 points"],
          ["11", "11 points"],
        ]),
      lines.length > 0 && select("lines", "A line for each", [["", "Nothing"], ...lines]),
      field("query", "Beside", "another word"),
    ];
  },

  async results(ask, corpus, word) {
    const axis = chosenAxis(corpus);
    const params = {
      ...word,
      ...pick("query", "lines"),
      ...(isOrdered(axis) && pick("step", "smooth")),
      by: axis.name,
    };
    const [answer, svg] = await Promise.all([ask.table("trend", params), ask.chart("trend", params)]);
    if (!answer.rows.some((row) => row.count)) return absent(answer);
    const slice = slicer(axis, answer.rows);
    const linesURL = ({ query, value, line }) => {
      const ofLine = line === undefined ? all : meeting(condition(get("lines"), "=", String(line)));
      return viewURL("kwic", { ...word, q: query, ...toAddress(both(slice(String(value)), ofLine)) });
    };
    const points = rowsBy("value", answer.rows);
    const slices = new Map(points.map((rows) => [String(rows[0].value), rows]));
    // A point has its line's name and its slice, and a bar only its slice.
    const markURL = ({ term, value }) => {
      const row = value ? slices.get(value)?.find((row) => lineNames(row).includes(term)) : slices.get(term)?.[0];
      return row?.count > 0 && linesURL(row);
    };
    const counted = (row) => (row.count ? h("a", { href: linesURL(row) }, row.count) : 0);
    const rows = answer.rows.slice(skipped(), skipped() + pageRows);
    return [
      notes(answer.notes),
      figure(svg, markURL),
      figures(
        table({ ...answer, rows }, { names: { value: axis.name, line: get("lines") }, cells: { count: counted } }),
        pager(pageRows, answer.rows.length, "Rows"),
      ),
      foot("trend", answer, { label: "Save the whole trend", table: params, chart: params }),
    ];
  },
});

// Returns a function that gives the documents of a slice, by its label. A slice of
// dates or numbers runs from its label up to the next one, unless each value has its own.
function slicer(axis, rows) {
  const labels = [...new Set(rows.map((row) => String(row.value)))];
  const places = new Map(labels.map((label, i) => [label, i]));
  const exact = !isOrdered(axis) || (labels.length === axis.distinct && places.has(axis.values[0]));
  return (label) => {
    if (exact) return meeting(condition(axis.name, "=", label));
    const next = labels[places.get(label) + 1];
    const from = condition(axis.name, ">=", label);
    return next ? meeting(from, condition(axis.name, "<", next)) : meeting(from);
  };
}
