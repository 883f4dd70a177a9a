// Where in each text a word or phrase occurs.

import { figure } from "../chart.js";
import { select } from "../controls.js";
import { fromAddress, named, toAddress, toQuestion } from "../documents.js";
import { foot } from "../foot.js";
import { notes } from "../messages.js";
import { narrowed, tally } from "../parts.js";
import { getNumber, viewURL } from "../state.js";
import { absent, wordView } from "./word.js";

export const dispersion = wordView({
  name: "dispersion",
  title: "Where in the text",
  purpose: "A strip for each text shows where it occurs. Put | between words, as in love|money, for a colour each.",

  controls: () => select("n", "Most texts", ["20", ["", "60"], "200", "400"]),

  async results(ask, _corpus, word) {
    const documents = fromAddress();
    const params = { ...word, ...toQuestion(documents) };
    const chart = { ...params, n: getNumber("n", 60) };
    const [answer, svg, command] = await Promise.all([
      ask.table("kwic", { ...params, n: 1 }),
      ask.chart("kwic", chart),
      ask.command("kwic", { ...chart, format: "svg" }),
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
        { ...answer, caption: "", command, params: chart },
        { label: "Save every place", table: params, chart },
      ),
    ];
  },
});
