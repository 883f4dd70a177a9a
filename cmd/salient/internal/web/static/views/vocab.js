// The terms of the whole corpus.

import { checkbox, segments, toolbar } from "../controls.js";
import { empty, heading, more, notes, sources } from "../parts.js";
import { getNumber, pick } from "../state.js";
import { table } from "../table.js";

export const vocab = {
  tab: "Vocabulary",

  controls: () => [
    heading("Vocabulary", "Every term of the corpus. The × beside a word excludes it from every view."),
    toolbar(
      segments("sort", "Order", [
        ["", "Count"],
        ["df", "Documents"],
        ["idf", "idf"],
        ["mean", "Mean weight"],
      ]),
      checkbox("reverse", "Lowest first"),
    ),
  ],

  async results(ask, corpus) {
    const params = pick("sort", "reverse");
    const n = getNumber("n", 50);
    const answer = await ask.table("vocab", { ...params, n });
    return [
      answer.rows.length ? table(answer, { corpus }) : empty("There are no terms"),
      notes(answer.notes),
      more(answer, n),
      sources({
        question: "vocab",
        command: answer.command,
        method: answer.caption,
        data: params,
        label: "Download every term",
      }),
    ];
  },
};
