// The settings panel, and the chips that show which settings are in force.

import { field, labelled, plainText, select } from "./controls.js";
import { describeCondition } from "./documents.js";
import { h } from "./dom.js";
import { exclude, excluded, setExcluded } from "./exclude.js";
import { filterForm, groupSelect, usefulFields } from "./fields.js";
import { change, settingNames, settings, without } from "./state.js";

const choose = (name, label, list, standard = "Default") => select(name, label, [["", standard], ...list]);
const group = (legend, ...controls) => h("fieldset", {}, h("legend", {}, legend), h("div.grid", {}, controls));
const wide = (control) => control && h("div.wide", {}, control);

export function settingsPanel(corpus) {
  const word = h("input", { placeholder: "mr, mrs", required: true, ...plainText });
  const onsubmit = (event) => {
    event.preventDefault();
    exclude(corpus, word.value.trim());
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
        ["snowball", "Snowball's list"],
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
      wide(
        choose("names", "Names of people and places", [
          ["keep", "Keep"],
          ["drop", "Drop"],
        ]),
      ),
      field("min-df", "In at least", "1 document"),
      field("max-df", "In at most", "100%"),
      wide(
        h(
          "form.filter",
          { onsubmit, "data-flag": "exclude", "data-label": "Exclude words" },
          labelled("Exclude words", word),
          h("button", {}, "Add"),
        ),
      ),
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

// A chip for each setting in force, which undoes it.
export function appliedSettings(corpus) {
  const chips = [];
  const addChip = (name, value, onclick, title) => {
    const attributes = { type: "button", onclick, title, "aria-label": `Undo ${name} ${value}` };
    chips.push(h("button.chip", attributes, h("span", {}, name), " ", value));
  };
  const allBut = (values, value) => values.filter((other) => other !== value);
  for (const [name, values] of Object.entries(settings())) {
    for (const value of values.filter(Boolean)) {
      const undo = () => change({ [name]: allBut(values, value) });
      if (name === "exclude") {
        const [word, ...forms] = value.split(", ");
        const restore = () => setExcluded(corpus, allBut(excluded(corpus), value));
        addChip("without", forms.length > 0 ? `${word} +${forms.length}` : word, restore, value);
      } else {
        addChip(name.replace("-", " "), name === "where" ? describeCondition(value) : value, undo);
      }
    }
  }
  const reset = () => change(without(...settingNames));
  return [chips, chips.length > 1 && h("button.link", { type: "button", onclick: reset }, "Clear all")];
}
