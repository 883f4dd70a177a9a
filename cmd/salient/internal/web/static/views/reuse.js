// The passages that documents share, side by side.

import { figure } from "../chart.js";
import { select, toolbar } from "../controls.js";
import { fromAddress, shortName } from "../documents.js";
import { count, h, percent, plural } from "../dom.js";
import { usefulFields } from "../fields.js";
import { foot } from "../foot.js";
import { passageURL } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, highlighted, narrowed, pageOfList, rowsBy, tally, unfolding } from "../parts.js";
import { changedURL, has, pick } from "../state.js";

const mostCopies = 20; // of one passage that are shown

export const reuse = {
  name: "reuse",
  title: "Shared passages",

  controls(corpus) {
    const fields = usefulFields(corpus).map(({ name }) => name);
    const lengths = ["8", "12", "", "50", "100"].map((words) => [words, `${words || 20} words`]);
    return [
      heading("Shared passages", "Quotations, borrowings and formulas, through changed words. What differs is marked."),
      toolbar(
        select("min-words", "At least", lengths),
        fields.length > 0 && select("across", "Between texts that differ in", [["", "Anything"], ...fields]),
      ),
    ];
  },

  async results(ask) {
    const params = pick("min-words", "across", "doc");
    const paging = { size: 10, noun: "Passages", itemsOf: (rows) => rowsBy("group", rows) };
    const { answer, items, total, pages } = await pageOfList(ask, "reuse", params, paging);
    const scope = narrowed(fromAddress(), "Only the passages");
    if (!total) return [scope, empty("No passage is shared", "Try a shorter length."), notes(answer.notes)];
    const markURL = ({ doc }) => doc && !has("across") && changedURL({ doc, skip: "" });
    const chart = async () => figure(await ask.chart("reuse", params), markURL);
    return [
      scope,
      tally(`${plural(total, "passage")} in more than one place`),
      notes(answer.notes),
      unfolding("Who borrows from whom", chart),
      h("ol.hits.wide", {}, items.map(group)),
      pages,
      foot("reuse", answer, { label: `Save all ${count(total)}`, table: params, chart: params }),
    ];
  },
};

function group([first, ...others]) {
  const unshown = others.length - mostCopies;
  const rest = [
    others.slice(0, mostCopies).map(pair),
    unshown > 0 && h("p.method", {}, `A saved table has ${count(unshown)} more.`),
  ];
  const more = h("details", {}, h("summary", {}, `${plural(others.length, "more pair")} with this passage`), rest);
  return h("li", {}, pair(first), others.length > 0 && more);
}

// The earlier text stands on the left.
function pair(row) {
  const side = (doc, source, offset, end, text) => {
    const href = passageURL({ doc, source, offset, length: end - offset });
    const quotation = h("blockquote", { dir: "auto", tabindex: "0" }, highlighted(text));
    return h("div", {}, h("h2", {}, h("a", { href }, shortName(source ?? doc))), quotation);
  };
  return h(
    "div.pair",
    {},
    side(row.other, row.other_source, row.other_offset, row.other_end, row.other_text),
    side(row.doc, row.source, row.offset, row.end, row.text),
    h("p.facts", {}, `${plural(row.words, "word")}, ${percent(row.score)} alike`),
  );
}
