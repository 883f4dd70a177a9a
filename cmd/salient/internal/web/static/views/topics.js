// Topics: sets of words that tend to occur together, their rise and fall, and their typical passages.

import { figure } from "../chart.js";
import { checkbox, field, folded, select, toolbar } from "../controls.js";
import { shortName } from "../documents.js";
import { h, percent } from "../dom.js";
import { axesOf, grouping, isOrdered, stepsOf } from "../fields.js";
import { foot } from "../foot.js";
import { docLink, passageURL, termLink } from "../links.js";
import { notes } from "../messages.js";
import { heading, highlighted, pageOfList, rowsBy } from "../parts.js";
import { get, has, pick, viewURL, without } from "../state.js";
import { bar } from "../table.js";

// The parameters that decide which topics are found.
const model = () => pick("topics", "seed");

export const topicURL = (topic, params = model()) => viewURL("topics", { ...params, topic });

export const topics = {
  name: "topics",
  title: "Topics",
  redrawOn: ["by", "topic"],

  controls(corpus) {
    if (has("topic")) return null;
    const axes = axesOf(corpus).filter((axis) => isOrdered(axis) || axis.distinct <= 50);
    const steps = stepsOf(axes.find(({ name }) => name === get("by")) ?? {});
    const along = [["", "Nothing"], ...axes.map(({ name }) => name)];
    return [
      heading(
        "Topics",
        "Sets of words that tend to occur together. Read a topic's passages before you give it a name.",
      ),
      toolbar(
        select("topics", "How many", [["", "Automatic"], "5", "10", "20", "30", "50"]),
        axes.length > 0 && select("by", "Follow along", along, without("step")),
        steps.length > 0 && select("step", "Step", [["", "Automatic"], ...steps]),
        folded(
          "Method",
          ["seed", "stability"],
          field("seed", "Seed", "0"),
          checkbox("stability", "Try four other seeds"),
        ),
      ),
    ];
  },

  async results(ask, corpus) {
    const params = { ...model(), ...pick("stability"), n: 10 };
    const answer = await ask.table("topics", params);
    const lists = rowsBy("topic", answer.rows);
    if (has("topic")) return passages(ask, corpus, lists);
    if (has("by")) return alongField(ask);
    const cards = lists.map((rows) => card(rows, lists[0][0].share));
    return [
      h("div.cards.topics", {}, cards),
      notes(answer.notes),
      foot(
        "topics",
        answer,
        { label: "Save the topics", table: params, chart: { ...model(), n: 10 } },
        { label: "Save each document's topics", table: { ...model(), documents: true } },
      ),
    ];
  },
};

const wordList = (rows) =>
  h(
    "p.wordlist",
    {},
    rows.map((row) => [termLink(row.term), " "]),
  );

function card(rows, largest) {
  const [{ topic, share, typical, coherence, stability }] = rows;
  const quality = `coherence ${coherence.toFixed(2)}${stability === undefined ? "" : `, stability ${stability.toFixed(2)}`}`;
  return h(
    "section",
    {},
    h("h2", {}, h("a", { href: topicURL(topic) }, `Topic ${topic}`), bar(share / largest, percent(share))),
    wordList(rows),
    h("p.facts", {}, typical && h("span", {}, h("span", {}, "typical "), docLink(typical)), h("span", {}, quality)),
  );
}

async function alongField(ask) {
  const params = { ...model(), ...pick("by", "step") };
  const [answer, svg] = await Promise.all([ask.table("topics", params), ask.chart("topics", params)]);
  return [
    figure(svg, ({ term }) => term && topicURL(term.match(/\d+/)[0])),
    notes(answer.notes),
    foot("topics", answer, { label: "Save these shares", table: params, chart: params }),
  ];
}

async function passages(ask, corpus, lists) {
  const params = { ...model(), ...pick("topic") };
  const { answer, items, pages } = await pageOfList(ask, "topics", params, { size: 10, noun: "Passages" });
  const rows = lists[get("topic") - 1];
  const step = (topic, text) => lists[topic - 1] && h("a.button", { href: topicURL(topic) }, text);
  const [{ topic, share }] = rows;
  const passage = ({ doc, offset, end, share, text }) => {
    const href = passageURL({ [grouping(corpus) ? "source" : "doc"]: doc, offset, length: end - offset });
    return h(
      "li",
      {},
      h("h2", {}, h("a", { href }, shortName(doc))),
      h("p.snippet", { dir: "auto" }, highlighted(text)),
      h("p.facts", {}, `${percent(share)} of this stretch is the topic's`),
    );
  };
  return [
    heading(
      `Topic ${topic}`,
      `${percent(share)} of the corpus. These are its likeliest words, and its most typical passages.`,
    ),
    wordList(rows),
    h(
      "p.pager",
      {},
      h("a.button", { href: topicURL("") }, "All topics"),
      step(topic - 1, "← Larger"),
      step(topic + 1, "Smaller →"),
    ),
    h("ol.hits", {}, items.map(passage)),
    pages,
    foot("topics", answer, {
      label: `Save the first ${answer.rows.length} passages`,
      table: { ...params, n: answer.rows.length },
    }),
  ];
}
