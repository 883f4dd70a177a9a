// What the corpus holds, and a statement of method.

import { h } from "../dom.js";
import { heading, notes, sources } from "../parts.js";

const sections = {
  corpus: "Counts",
  sources: "Sources",
  fields: "Fields, and how many values each has",
  settings: "Settings",
};
const counts = { kept: "words counted as terms", terms: "distinct terms", bytes: "bytes in the index" };

export const about = {
  tab: "About",

  controls: () =>
    heading("About this corpus", "What it holds, and how its figures are reckoned under the present settings."),

  async results(ask, corpus) {
    const answer = await ask.table("info", {});
    const section = ([id, title]) => {
      const fact = ({ name, value }) => [
        h("dt", {}, (id === "corpus" && counts[name]) || name),
        h("dd", {}, value.toLocaleString("en")),
      ];
      const rows = answer.rows.filter((row) => row.section === id);
      return rows.length > 0 && h("section", {}, h("h2.label", {}, title), h("dl.syntax", {}, rows.map(fact)));
    };
    return [
      corpus.sample &&
        h(
          "p.notice",
          {},
          "The sample's texts are model-written, so do not cite them. To try this page's commands on it, first run ",
          h("code", {}, "salient index --sample"),
          ".",
        ),
      notes(answer.notes),
      h(
        "div.welcome",
        {},
        h("div", {}, Object.entries(sections).map(section)),
        h(
          "section",
          {},
          h("h2.label", {}, "A statement of method, to quote"),
          h("blockquote", {}, answer.rows.find((row) => row.section === "method" && row.name === "statement").value),
        ),
      ),
      sources({ question: "info", command: answer.command, data: {} }),
    ];
  },
};
