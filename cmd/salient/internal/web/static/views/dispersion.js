// Where in each text a word or phrase occurs.

import { figure } from "../chart.js";
import { fromAddress, named, toAddress, toQuestion } from "../documents.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { narrowed, tally } from "../parts.js";
import { viewURL } from "../state.js";
import { absent, wordView } from "./word.js";

const pageLines = 60; // that a file to hand over lists

export const dispersion = wordView({
  name: "dispersion",
  title: "Where in the text",
  purpose: "A strip for each text shows where it occurs. Put | between words, as in love|money, for a colour each.",

  async results(ask, _corpus, word) {
    const documents = fromAddress();
    const params = { ...word, ...toQuestion(documents) };
    const [answer, svg, command] = await Promise.all([
      ask.table("kwic", { ...params, n: 1 }),
      ask.chart("kwic", params),
      ask.command("kwic", { ...params, format: "svg" }),
    ]);
    const scope = narrowed(documents, "Only the places");
    if (!answer.rows.length) return [scope, absent(answer)];
    return [
      scope,
      tally(answer.caption),
      notes(answer.notes),
      figure(svg, ({ doc, term }) => doc && viewURL("kwic", { ...word, q: term ?? word.q, ...toAddress(named(doc)) })),
      foot(
        "kwic",
        { ...answer, caption: "", command, params: { ...params, n: pageLines } },
        { label: "Save every place", table: params, chart: params },
      ),
    ];
  },
});
