// The terms of the whole corpus.

import { checkbox, segments, toolbar } from "../controls.js";
import { count } from "../dom.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { empty, heading, pageOfList } from "../parts.js";
import { pick } from "../state.js";
import { table } from "../table.js";

export const vocab = {
  name: "vocab",
  title: "Vocabulary",

  controls: () => [
    heading("Vocabulary", "Every term of the corpus. The × beside a word excludes it from every view."),
    toolbar(
      segments("sort", "Order", [
        ["", "Count"],
        ["df", "Documents"],
        ["idf", "idf"],
        ["mean", "Mean weight"],
        ["dp", "Unevenness"],
      ]),
      checkbox("reverse", "Lowest first"),
    ),
  ],

  async results(ask, corpus) {
    const params = pick("sort", "reverse");
    const { answer, items, total, pages } = await pageOfList(ask, "vocab", params, { size: 50, noun: "Terms" });
    return [
      notes(answer.notes),
      total ? table({ ...answer, rows: items }, { corpus }) : empty("There are no terms"),
      pages,
      foot("vocab", answer, { label: `Save all ${count(total)} terms`, table: params }),
    ];
  },
};
