// The first screen: what the corpus holds, with each fact a way in.

import { plainText } from "../controls.js";
import { condition, meeting, toQuestion } from "../documents.js";
import { corpusName, count, h, percent, plural } from "../dom.js";
import { isDate, isOrdered, unitName, usefulFields } from "../fields.js";
import { handOver } from "../foot.js";
import { docLink, listURL, termLink } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, later, rowsBy, section } from "../parts.js";
import { go, viewURL } from "../state.js";
import { bar } from "../table.js";
import { topicURL } from "./topics.js";

const mostFields = 6;
const mostValues = 6;
const mostTopics = 8;
const leastWordsForTopics = 2000;
// Beyond this, finding topics takes long enough that the reader should ask for it.
const mostWordsForTopics = 3_000_000;

export const overview = {
  name: "",
  title: "Overview",

  controls(corpus) {
    const label = "Search the texts";
    const box = h("input.query", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      dir: "auto",
      ...plainText,
    });
    const onsubmit = (event) => {
      event.preventDefault();
      go(viewURL("search", { q: box.value }), "link");
    };
    return [
      heading(
        corpusName(corpus),
        corpus.sample && "Short, model-written lives of well-known people. Do not cite them.",
      ),
      h("form.start", { onsubmit, role: "search" }, box, h("button.primary", {}, "Search")),
    ];
  },

  async results(ask, corpus) {
    const info = await ask.table("info", {});
    const size = Object.fromEntries(
      info.rows.filter((row) => row.section === "corpus").map((row) => [row.name, row.value]),
    );
    if (!size.documents) return [empty("There are no documents here"), notes(info.notes)];
    const fields = usefulFields(corpus).filter((field) => isOrdered(field) || field.counts[0] > 1);
    const time = fields.find(isDate);
    return [
      h(
        "div.sizes",
        {},
        figure(count(size.documents), `${unitName(corpus)}${size.documents === 1 ? "" : "s"}`, viewURL("documents")),
        figure(count(size.words), "words", viewURL("documents", { longest: true })),
        figure(count(size.terms), "distinct terms", viewURL("vocab")),
        time &&
          figure(span(time), time.name, viewURL("compare", { target: condition(time.name, ">=", time.quartiles[2]) })),
      ),
      notes(info.notes),
      h(
        "div.columns",
        {},
        h(
          "div",
          {},
          topicsSection(ask, size),
          section("Commonest terms", later(commonest(ask))),
          section("Notable documents", later(notable(ask, time))),
        ),
        h("div", {}, fields.slice(0, mostFields).map(fieldCard)),
      ),
      h("div.sources", {}, handOver("info", {})),
    ];
  },
};

const figure = (value, label, href) => h("a", { href }, h("b", {}, value), " ", h("span", {}, label));

// The years that a field of dates covers.
function span({ quartiles }) {
  const years = [quartiles[0], quartiles[4]].map((date) => date.slice(0, 4));
  return [...new Set(years)].join("–");
}

function fieldCard(field) {
  const title = `${field.name} · ${plural(field.distinct, "value")}`;
  return section(title, isOrdered(field) && field.distinct > mostValues ? quarters(field) : values(field));
}

function values({ name, values, counts }) {
  const row = (value, i) => {
    const link = h("a", { href: listURL(meeting(condition(name, "=", value))), dir: "auto" }, value);
    return h("li", {}, link, bar(counts[i] / counts[0], count(counts[i])));
  };
  return h("ul.values", {}, values.slice(0, mostValues).map(row));
}

// Ranges that each hold about a quarter of the documents.
function quarters({ name, quartiles }) {
  const starts = [...new Set(quartiles.slice(0, 4))];
  const link = (start, i) => {
    const next = starts[i + 1];
    const end = next ? condition(name, "<", next) : condition(name, "<=", quartiles[4]);
    const href = listURL(meeting(condition(name, ">=", start), end));
    return h("a", { href }, next ? `from ${start}` : `${start} to ${quartiles[4]}`);
  };
  return h("div.quarters", {}, starts.map(link));
}

const topicsLink = (text) => h("p", {}, h("a.more", { href: topicURL("", {}) }, `${text} →`));

function topicsSection(ask, { words }) {
  if (words < leastWordsForTopics) return null;
  return section("Topics", words <= mostWordsForTopics ? later(largestTopics(ask)) : topicsLink("Find the topics"));
}

async function largestTopics(ask) {
  const lists = rowsBy("topic", (await ask.table("topics", { n: 10 })).rows);
  const row = (rows) => {
    const [{ topic, share }] = rows;
    const words = rows.slice(0, 5).map(({ term }) => term);
    const link = h("a", { href: topicURL(topic, {}), dir: "auto" }, words.join(", "));
    return h("li", {}, link, bar(share / lists[0][0].share, percent(share)));
  };
  return [h("ul.values.wide", {}, lists.slice(0, mostTopics).map(row)), topicsLink(`All ${lists.length} topics`)];
}

async function commonest(ask) {
  const { rows } = await ask.table("vocab", { n: 24 });
  return h(
    "p.wordlist",
    {},
    rows.map((row) => [termLink(row.term), " "]),
  );
}

async function notable(ask, time) {
  const at = (value) => toQuestion(meeting(condition(time.name, "=", value)));
  const kinds = [
    time && ["Earliest", at(time.quartiles[0])],
    time && ["Latest", at(time.quartiles[4])],
    !time && ["First", {}],
    ["Longest", { longest: true }],
  ];
  const entry = async ([label, params]) => {
    const { documents } = await ask.json("documents", { ...params, n: 1, details: true });
    return documents.map(({ id, title, opening, words = 0 }) =>
      h(
        "li",
        {},
        h("p.facts", {}, h("span", {}, label), h("span", {}, plural(words, "word"))),
        h("h3", {}, docLink(id, title)),
        h("p.snippet", { dir: "auto" }, opening),
      ),
    );
  };
  return h("ul.notable", {}, await Promise.all(kinds.filter(Boolean).map(entry)));
}
