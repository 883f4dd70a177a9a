// What the page makes of a corpus's fields.

import { labelled, options, plainText, select } from "./controls.js";
import { condition, parseCondition, tests } from "./documents.js";
import { fill, h } from "./dom.js";
import { change, get, getAll, has } from "./state.js";

// The fields that tell documents apart without merely naming them.
export const usefulFields = (corpus) => corpus.fields.filter((field) => field.distinct > 1 && field.name !== "file");

// A field with one of these names would be taken for a column of an answer.
const columnNames = new Set([
  ...["folder", "line", "offset", "length", "page", "rank", "doc", "source", "score", "title", "snippet", "term"],
  ...["count", "df", "idf", "part", "left", "match", "right", "start", "end"],
]);

// The fields that are brief enough to show beside a hit.
export function briefFields(corpus) {
  const isBrief = (field) => field.values.slice(0, 5).every((value) => value.length < 40);
  return usefulFields(corpus).filter(
    (field) => isBrief(field) && !columnNames.has(field.name) && !/[,"]/.test(field.name),
  );
}

export const isOrdered = (field) => field.quartiles !== undefined;
export const isDate = (field) => isOrdered(field) && field.quartiles.every((value) => /^[12]\d{3}($|-)/.test(value));

// The fields to follow something along: dates, then numbers, then the rest.
export function axesOf(corpus) {
  const fields = usefulFields(corpus);
  return [...new Set([...fields.filter(isDate), ...fields.filter(isOrdered), ...fields])];
}

// The steps that a field's values are fine enough for.
export function stepsOf(field) {
  if (!isOrdered(field)) return [];
  if (!isDate(field)) return ["5", "10", "100", "1000"];
  const finest = Math.min(...field.quartiles.map((value) => value.length));
  const years = [
    ["25", "25 years"],
    ["50", "50 years"],
    ["100", "century"],
  ];
  return [finest >= 10 && "day", finest >= 7 && "month", "year", "decade", ...years].filter(Boolean);
}

export const grouping = (corpus) => !has("ungrouped") && (get("group-by") || corpus.group_by);
export const unitName = (corpus) => (grouping(corpus) ? "group" : "document");

export function groupSelect(corpus) {
  const names = usefulFields(corpus).map((field) => field.name);
  const hasDecades = usefulFields(corpus).some((field) => /^(year|date)$/i.test(field.name) && isDate(field));
  if (hasDecades && !names.includes("decade")) names.push("decade");
  return names.length > 0 && select("group-by", "Group by", [["", corpus.group_by || "Nothing"], ...names]);
}

export const addFilter = (text) => change({ where: [...new Set([...getAll("where"), text])] });

// Three controls that make a condition: a field, a test and a value. The reader never types its syntax.
// id tells its list of suggestions from another's. kinds are choices besides the fields, each with
// a name and a label, and with values if it takes one.
export function conditionPicker(corpus, id, label, kinds = []) {
  const fields = [...new Set([...usefulFields(corpus), ...corpus.fields])];
  const choices = [...kinds.filter((kind) => !kind.values), ...fields, ...kinds.filter((kind) => kind.values)];
  const chosen = () => choices[name.selectedIndex];
  const name = h("select", {}, options(choices.map((choice) => [choice.name, choice.label ?? choice.name])));
  const test = h("select", { "aria-label": `${label}: test` }, options(Object.entries(tests)));
  const value = h("input", { list: id, required: true, "aria-label": `${label}: value`, ...plainText });
  const suggestions = h("datalist", { id });

  function adapt() {
    const { values, label: isKind } = chosen();
    test.hidden = Boolean(isKind);
    value.hidden = !values;
    value.disabled = !values;
    value.placeholder = values?.[0] ?? "";
    fill(suggestions, options(values ?? []));
  }
  name.addEventListener("change", () => {
    test.value = "=";
    value.value = "";
    adapt();
  });
  adapt();

  return {
    controls: [labelled(label, name), test, value, suggestions],
    kind: () => chosen().label && chosen().name,
    value: () => value.value.trim(),
    condition() {
      const typed = value.value.trim();
      const isList = typed.split(",").every((part) => part.includes("*") || chosen().values.includes(part.trim()));
      const asTyped = isList && !chosen().values.includes(typed); // as in r,d or Marge*
      return asTyped ? chosen().name + test.value + typed : condition(chosen().name, test.value, typed);
    },
    show(text) {
      const parsed = parseCondition(text);
      name.selectedIndex = Math.max(
        0,
        choices.findIndex((choice) => choice.name === parsed.field),
      );
      test.value = parsed.test;
      value.value = parsed.value;
      adapt();
    },
  };
}

// A form that adds a condition to the settings.
export function filterForm(corpus, id) {
  if (!corpus.fields.length) return null;
  const picker = conditionPicker(corpus, id, "Keep where");
  const onsubmit = (event) => {
    event.preventDefault();
    addFilter(picker.condition());
    picker.show("");
  };
  const attributes = { onsubmit, "data-flag": "where", "data-label": "Keep where" };
  return h("form.filter", attributes, picker.controls, h("button", {}, "Add"));
}
