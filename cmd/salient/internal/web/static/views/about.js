// What the corpus holds, and a statement of method.

import { h } from "../dom.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { heading, section } from "../parts.js";

const titles = {
  corpus: "Counts",
  sources: "Sources",
  fields: "Fields, and how many values each has",
  settings: "Settings",
};
const counts = { kept: "words counted as terms", terms: "distinct terms", bytes: "bytes in the index" };

export const about = {
  name: "about",
  title: "Sources and method",

  controls: () =>
    heading(
      "Sources and method",
      "Where the texts came from, and how figures are reckoned under the present settings.",
    ),

  async results(ask, corpus) {
    const answer = await ask.table("info", {});
    const facts = ([id, title]) => {
      const fact = ({ name, value }) => [
        h("dt", {}, (id === "corpus" && counts[name]) || name),
        h("dd", {}, value.toLocaleString("en")),
      ];
      const rows = answer.rows.filter((row) => row.section === id);
      return rows.length > 0 && section(title, h("dl.syntax", {}, rows.map(fact)));
    };
    const statement = answer.rows.find((row) => row.section === "method" && row.name === "statement").value;
    const command = h("code", {}, "salient index --sample");
    return [
      corpus.sample &&
        !corpus.name &&
        h("p.notice", {}, "To try this page's commands on the sample, first run ", command, "."),
      notes(answer.notes),
      h(
        "div.columns",
        {},
        h("div", {}, Object.entries(titles).map(facts)),
        section("A statement of method, to quote", h("blockquote", {}, statement)),
      ),
      foot("info", answer, { label: "Save all of this", table: {} }),
    ];
  },
};
