// How often a word or phrase occurs along a field.

import { figure, figures } from "../chart.js";
import { field, select } from "../controls.js";
import { condition, meeting, toAddress } from "../documents.js";
import { h } from "../dom.js";
import { axesOf, isOrdered, stepsOf } from "../fields.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { pager, skipped } from "../parts.js";
import { get, pick, viewURL, without } from "../state.js";
import { table } from "../table.js";
import { absent, wordView } from "./word.js";

const pageRows = 250;

const axes = (corpus) => [...axesOf(corpus), { name: "doc", label: "document" }];

function chosenAxis(corpus) {
  if (!get("by")) return axes(corpus)[0];
  return axes(corpus).find(({ name }) => name === get("by")) ?? { name: get("by") };
}

export const trend = wordView({
  name: "trend",
  title: "Trend",
  purpose: "Its trend is how often it occurs from year to year, or along any other field.",
  redrawOn: ["by"],

  controls(corpus) {
    const along = axes(corpus).map(({ name, label }, i) => [i > 0 ? name : "", label ?? name]);
    const steps = stepsOf(chosenAxis(corpus));
    return [
      select("by", "Along", along, without("step")),
      steps.length > 0 && select("step", "Step", [["", "Automatic"], ...steps]),
      field("query", "Beside", "another word"),
    ];
  },

  async results(ask, corpus, word) {
    const axis = chosenAxis(corpus);
    const params = { ...word, ...pick("query"), ...(isOrdered(axis) && pick("step")), by: axis.name };
    const [answer, svg] = await Promise.all([ask.table("trend", params), ask.chart("trend", params)]);
    if (!answer.rows.some((row) => row.count)) return absent(answer);
    const slice = slicer(axis, answer.rows);
    const linesURL = (q, value) => viewURL("kwic", { ...word, q, ...toAddress(slice(String(value))) });
    const markURL = ({ term, value }) => (value ? linesURL(term, value) : slice(term) && linesURL(get("q"), term));
    const counted = (row) => (row.count ? h("a", { href: linesURL(row.query, row.value) }, row.count) : 0);
    const rows = answer.rows.slice(skipped(), skipped() + pageRows);
    return [
      notes(answer.notes),
      figure(svg, markURL),
      figures(
        table({ ...answer, rows }, { names: { value: axis.name }, cells: { count: counted } }),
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
    if (!places.has(label)) return null;
    if (exact) return meeting(condition(axis.name, "=", label));
    const next = labels[places.get(label) + 1];
    const from = condition(axis.name, ">=", label);
    return next ? meeting(from, condition(axis.name, "<", next)) : meeting(from);
  };
}
