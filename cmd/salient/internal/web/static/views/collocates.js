// The words that keep company with a word or phrase.

import { field, folded, select } from "../controls.js";
import { count } from "../dom.js";
import { foot } from "../foot.js";
import { termQuery } from "../links.js";
import { notes } from "../messages.js";
import { empty, pageOfList } from "../parts.js";
import { pick, viewURL } from "../state.js";
import { table } from "../table.js";
import { wordView } from "./word.js";

const pageTerms = 25;

export const collocates = wordView({
  name: "collocates",
  title: "Collocates",
  purpose: "Its collocates are the words that keep company with it.",

  controls: () => [
    select("window", "Window", [
      ["1", "1 word"],
      ["2", "2 words"],
      ["", "5 words"],
      ["10", "10 words"],
      ["25", "25 words"],
    ]),
    folded(
      "Method",
      ["sort", "min-count"],
      select("sort", "Order", [
        ["", "logDice"],
        ["mi", "Mutual information"],
        ["together", "Times together"],
      ]),
      field("min-count", "Fewest times together", "3"),
    ),
  ],

  async results(ask, corpus, word) {
    const params = { ...word, ...pick("sort", "window", "min-count") };
    const { answer, items, total, pages } = await pageOfList(ask, "collocates", params, {
      size: pageTerms,
      noun: "Terms",
    });
    if (!total) return [empty("No word keeps company with it"), notes(answer.notes)];
    const linesOf = (row) => viewURL("kwic", { ...word, near: termQuery(row.term), ...pick("window") });
    return [
      notes(answer.notes),
      table({ ...answer, rows: items }, { corpus, linesOf, names: { count: "In all" } }),
      pages,
      foot(
        "collocates",
        answer,
        { label: `Save all ${count(total)} terms`, table: { ...params, n: "0" } },
        { label: `Save the first ${Math.min(total, pageTerms)}`, chart: { ...params, n: pageTerms } },
      ),
    ];
  },
});
