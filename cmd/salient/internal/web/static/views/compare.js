// The terms that set some documents apart from others.

import { field, select, toolbar } from "../controls.js";
import { h } from "../dom.js";
import { isOrdered, usefulFields } from "../fields.js";
import { empty, heading, notes, sources, tally } from "../parts.js";
import { getNumber, has, pick, viewURL } from "../state.js";
import { figure, figures, table } from "../table.js";

const targets = ["target", "target-matching", "doc"];

export const compare = {
  tab: "Compare",

  controls(corpus) {
    const conditions = usefulFields(corpus).flatMap(({ name, values }) => values.map((value) => `${name}=${value}`));
    return [
      heading("Compare", "The words that one part of the corpus uses more, and less, than another."),
      toolbar(
        conditions.length > 0 && field("target", "Documents where", "field=value", conditions),
        field("target-matching", "Those that match", "a query"),
        field("doc", "One document", "its name"),
        field("against", "Against", "the rest", conditions),
        select("n", "Terms", ["10", ["", "30"], "60", "120"]),
      ),
    ];
  },

  async results(ask, corpus) {
    if (!targets.some(has)) {
      const { documents, total } = await ask.json("documents", { n: 1 });
      if (total !== 2) return invitation(corpus, documents);
    }
    const params = { ...pick(...targets, "against"), n: getNumber("n", 30) };
    const [answer, svg] = await Promise.all([ask.table("compare", params), ask.chart("compare", params)]);
    const names = { count: "Uses", other_count: "Others' uses", other_docs: "Other documents" };
    return [
      tally(answer.caption.split("; ")[0]),
      notes(answer.notes),
      figure(svg),
      figures(table(answer, { corpus, names })),
      sources({ question: "compare", command: answer.command, data: params, chart: params }),
    ];
  },
};

function invitation(corpus, documents) {
  const ideas = usefulFields(corpus)
    .slice(0, 4)
    .map((one) => {
      const [first, second] = one.values;
      if (!isOrdered(one))
        return [`${first} against ${second}`, { target: `${one.name}=${first}`, against: `${one.name}=${second}` }];
      const middle = one.values.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }))[one.values.length >> 1];
      return [`${one.name} from ${middle} against earlier`, { target: `${one.name}>=${middle}` }];
    });
  ideas.push(...documents.map(({ id, title }) => [`${title || id} against the rest`, { doc: id }]));
  return empty(
    "Choose what to compare",
    "Fill in a field above, or try one of these.",
    ...ideas.map(([text, params]) => h("a", { href: viewURL("compare", params) }, text)),
  );
}
