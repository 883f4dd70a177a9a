// What the page makes of a corpus's fields.

import { labelled, options, plainText, select } from "./controls.js";
import { fill, h } from "./dom.js";
import { change, get, getAll } from "./state.js";

// The fields that tell documents apart without merely naming them.
export const usefulFields = (corpus) => corpus.fields.filter((field) => field.distinct > 1 && field.name !== "file");

// Those that are brief enough to show beside a hit.
export const briefFields = (corpus) =>
  usefulFields(corpus).filter(
    (field) =>
      !/[,"]|^(folder|line|offset|page|rank|doc|score|title|snippet|term|count|df|idf|part|left|match|right|start|end)$/.test(
        field.name,
      ) && field.values.slice(0, 5).every((value) => value.length < 40),
  );

export const isOrdered = (field) => field.values.every((value) => /^-?\d[\d.:T -]*$/.test(value));

export const grouping = (corpus) => get("group-by") || corpus.group_by;

export const groupSelect = (corpus) =>
  usefulFields(corpus).length > 0 &&
  select("group-by", "Group by", [
    ["", corpus.group_by || "Nothing"],
    ...usefulFields(corpus).map((field) => field.name),
  ]);

export const addFilter = (condition) => change({ where: [...new Set([...getAll("where"), condition])], skip: "" });

// A form that adds a condition on a field. id tells its list from another's.
export function filterForm(corpus, id) {
  const fields = [...new Set([...usefulFields(corpus), ...corpus.fields])];
  if (!fields.length) return null;
  const suggestions = h("datalist", { id });
  const suggest = () => fill(suggestions, options(fields[name.selectedIndex].values));
  const name = h("select", { onchange: suggest }, options(fields.map((field) => field.name)));
  const test = h(
    "select",
    { "aria-label": "Test" },
    options([
      ["=", "is"],
      ["!=", "is not"],
      [">=", "from"],
      ["<=", "up to"],
    ]),
  );
  const value = h("input", { list: id, required: true, placeholder: "value", "aria-label": "Value", ...plainText });
  suggest();
  const onsubmit = (event) => {
    event.preventDefault();
    addFilter(name.value + test.value + value.value);
    value.value = "";
  };
  return h("form.filter", { onsubmit }, labelled("Keep where", name), test, value, suggestions, h("button", {}, "Add"));
}
