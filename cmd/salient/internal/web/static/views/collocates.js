// The words that keep company with a word or phrase.

import { figure, figures } from "../chart.js";
import { field, folded, select } from "../controls.js";
import { count } from "../dom.js";
import { foot } from "../foot.js";
import { termQuery } from "../links.js";
import { notes } from "../messages.js";
import { empty, pageOfList } from "../parts.js";
import { get, has, pick, viewURL } from "../state.js";
import { table } from "../table.js";
import { wordView } from "./word.js";

const pageTerms = 25;

export const collocates = wordView({
  name: "collocates",
  title: "Collocates",
  purpose: "Its collocates are the words that keep company with it.",

  redrawOn: ["against"],

  controls: () => [
    select("window", "Window", [
      ["1", "1 word"],
      ["2", "2 words"],
      ["", "5 words"],
      ["10", "10 words"],
      ["25", "25 words"],
      ["1,0", "the word before"],
      ["0,1", "the word after"],
      ["3,0", "3 words before"],
      ["0,3", "3 words after"],
    ]),
    field("against", "Against", "another word"),
    folded(
      "Method",
      ["sort", "min-count"],
      !has("against") &&
        select("sort", "Order", [
          ["", "logDice"],
          ["mi", "Mutual information"],
          ["together", "Times together"],
        ]),
      field("min-count", "Fewest times together", "3"),
    ),
  ],

  async results(ask, corpus, word) {
    if (has("against")) return contrast(ask, corpus, word);
    const params = { ...word, ...pick("sort", "window", "min-count") };
    const { answer, items, total, pages } = await pageOfList(ask, "collocates", params, {
      size: pageTerms,
      noun: "Terms",
    });
    if (!total) return [empty("No word keeps company with it"), notes(answer.notes)];
    const linesOf = (row) => linesURL(word, row.term);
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

const linesURL = (word, term) => viewURL("kwic", { ...word, near: termQuery(term), ...pick("window") });

// The company that each of two words keeps more than the other.
async function contrast(ask, corpus, word) {
  const params = { ...word, ...pick("against", "window", "min-count"), n: 30 };
  const [answer, svg] = await Promise.all([ask.table("collocates", params), ask.chart("collocates", params)]);
  if (!answer.rows.length) return [empty("No word sets the two apart"), notes(answer.notes)];
  const linesOf = (row) => linesURL(row.g2 < 0 ? { ...word, q: get("against") } : word, row.term);
  const names = { together: `With ${get("q")}`, other_together: `With ${get("against")}` };
  return [
    notes(answer.notes),
    figure(svg, ({ term }) => term && linesOf(answer.rows.find((row) => row.term === term) ?? { term })),
    figures(table(answer, { corpus, linesOf, names })),
    foot("collocates", answer, { label: `Save the ${answer.rows.length} terms shown`, table: params, chart: params }),
  ];
}
