// The settings panel, and the chips that show which settings are in force.

import { field, labelled, plainText, select } from "./controls.js";
import { h } from "./dom.js";
import { filterForm, groupSelect, usefulFields } from "./fields.js";
import { change, getAll, has, settingNames, settings } from "./state.js";

const choose = (name, label, list, standard = "Default") => select(name, label, [["", standard], ...list]);
const group = (legend, ...controls) => h("fieldset", {}, h("legend", {}, legend), h("div.grid", {}, controls));
const wide = (control) => control && h("div.wide", {}, control);

export function settingsPanel(corpus) {
  const word = h("input", { placeholder: "mr, mrs", required: true, ...plainText });
  const onsubmit = (event) => {
    event.preventDefault();
    exclude(corpus, ...split([word.value]));
    word.value = "";
  };
  return [
    wide(
      choose(
        "like",
        "Preset",
        [
          ["textbook", "Textbook"],
          ["sklearn", "scikit-learn"],
          ["tidytext", "R's tidytext"],
          ["sheets", "Spreadsheet recipe"],
        ],
        "None",
      ),
    ),
    group(
      "Words",
      choose("stop", "Stop words", [
        ["none", "None"],
        ["english", "English"],
        ["french", "French"],
        ["german", "German"],
        ["spanish", "Spanish"],
      ]),
      choose("stem", "Stemming", [
        ["snowball", "Snowball"],
        ["porter", "Porter"],
        ["lemma", "Lemmas"],
        ["none", "None"],
      ]),
      choose("ngram", "N-grams", [
        ["1", "Single words"],
        ["2", "Pairs"],
        ["3", "Triples"],
        ["1-2", "1 or 2 words"],
        ["1-3", "1 to 3 words"],
      ]),
      choose("numbers", "Numbers", [
        ["keep", "Keep"],
        ["drop", "Drop"],
        ["words", "Spell out"],
      ]),
      field("min-df", "In at least", "1 document"),
      field("max-df", "In at most", "100%"),
      wide(h("form.filter", { onsubmit }, labelled("Exclude words", word), h("button", {}, "Add"))),
    ),
    group(
      "Weights",
      choose("tf", "Term frequency", [
        ["count", "Count"],
        ["share", "Share"],
        ["log", "Logarithm"],
        ["binary", "Binary"],
      ]),
      choose("idf", "Rarity (idf)", [
        ["plain", "Plain"],
        ["smooth", "Smooth"],
        ["shifted", "Shifted"],
        ["plus-one", "Plus one"],
        ["none", "None"],
      ]),
      choose("norm", "Norm", [
        ["none", "None"],
        ["l1", "L1"],
        ["l2", "L2"],
      ]),
      choose("log-base", "Log base", ["e", "2", "10"]),
    ),
    group(
      "Documents",
      groupSelect(corpus),
      usefulFields(corpus).length > 0 && field("top-groups", "Largest groups", "all"),
      wide(field("matching", "Keep those that match", "a query")),
      wide(filterForm(corpus, "settings-values")),
    ),
  ];
}

const split = (lists) =>
  lists
    .flatMap((list) => list.split(","))
    .map((word) => word.trim())
    .filter(Boolean);

// The URL's list replaces the index's own, and so does a preset.
const excluded = (corpus) => (has("exclude") || has("like") ? split(getAll("exclude")) : corpus.exclude);

function setExcluded(corpus, words) {
  change({ exclude: words.length || corpus.exclude.length ? [[...new Set(words)].join(",")] : "" });
}

export const exclude = (corpus, ...words) => setExcluded(corpus, [...excluded(corpus), ...words]);

export function appliedSettings(corpus) {
  const chip = (name, value, onclick) =>
    h(
      "button.chip",
      { type: "button", onclick, "aria-label": `Undo ${name} ${value}` },
      h("span", {}, name),
      " ",
      value,
    );
  const chips = Object.entries(settings())
    .filter(([name]) => name !== "exclude")
    .flatMap(([name, values]) =>
      values.map((value) =>
        chip(name.replace("-", " "), value, () =>
          change({ [name]: values.filter((other) => other !== value), skip: "" }),
        ),
      ),
    );
  const words = excluded(corpus);
  if (has("exclude")) {
    chips.push(
      ...words.map((word) =>
        chip("without", word, () =>
          setExcluded(
            corpus,
            words.filter((other) => other !== word),
          ),
        ),
      ),
    );
  }
  const reset = () => change(Object.fromEntries([...settingNames, "skip"].map((name) => [name, ""])));
  return [chips, chips.length > 1 && h("button.link", { type: "button", onclick: reset }, "Clear all")];
}
