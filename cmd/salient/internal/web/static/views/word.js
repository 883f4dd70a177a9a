// Three views of one word or phrase: its concordance, collocates and trend.

import { checkbox, field, queryBox, select, toolbar } from "../controls.js";
import { h } from "../dom.js";
import { briefFields, grouping, isOrdered, usefulFields } from "../fields.js";
import { docURL, empty, more, notes, pager, shortName, sources, tally } from "../parts.js";
import { get, getNumber, pick, viewURL } from "../state.js";
import { figure, figures, table } from "../table.js";

const titles = { kwic: "Concordance", collocates: "Collocates", trend: "Trend" };

function wordView(name, purpose, controls, results) {
  return {
    title: titles[name],
    under: "kwic",
    controls: (corpus) => [
      h("h1.unseen", {}, titles[name]),
      queryBox("A word or a phrase"),
      toolbar(controls(corpus), checkbox("all-forms", "All its forms")),
    ],
    async results(ask, corpus) {
      const word = pick("q", "all-forms");
      const tab = ([id, title]) => h("a", { href: viewURL(id, word), "aria-current": id === name && "page" }, title);
      return [
        h("nav.tabs.inner", { "aria-label": "Views of this word" }, Object.entries(titles).map(tab)),
        get("q").trim() ? await results(ask, corpus, word) : empty("Type a word or a phrase", purpose),
      ];
    },
  };
}

const absent = (answer) => [
  empty(
    `“${get("q")}” does not occur`,
    "Words match as they are written. Tick “All its forms”, or end a word with * for any ending.",
  ),
  notes(answer.notes),
];

const pageLines = 100;

export const kwic = {
  ...wordView(
    "kwic",
    "A concordance shows each place where it occurs, with the words on either side.",
    () =>
      select("sort", "Order", [
        ["", "As in the texts"],
        ["left", "By the words before"],
        ["right", "By the words after"],
      ]),
    async (ask, corpus, word) => {
      const label = !grouping(corpus) && briefFields(corpus)[0]?.name;
      const params = { ...word, ...pick("sort"), width: 70, fields: label };
      const answer = await ask.table("kwic", { ...params, n: pageLines, skip: getNumber("skip", 0) });
      const total = Number.parseInt(answer.caption.replaceAll(",", ""), 10);
      if (!total) return absent(answer);
      return [
        tally(answer.caption),
        notes(answer.notes),
        h(
          "ol.concordance",
          {},
          answer.rows.map((row) => line(row, row[label])),
        ),
        pager(pageLines, total, "Lines"),
        sources({ question: "kwic", command: answer.command, data: params, label: "Download every line" }),
      ];
    },
  ),
  tab: "Concordance",
};

// A row of a table is better known by a field, such as its speaker, than by its number.
function line({ doc, left, match, right, start, end }, label) {
  const href = docURL(doc, start === null ? {} : { start: [start], end });
  const close = /^[.,;:!?)’”]/.test(right);
  return h(
    "li",
    {},
    h(
      "a",
      { href, title: doc },
      h("span.where", {}, (/:\d+$/.test(doc) && label) || shortName(doc)),
      h(
        "span.context",
        { dir: "auto" },
        h("span.before", {}, h("span", {}, left)),
        " ",
        h("mark", {}, match),
        !close && " ",
        h(close ? "span.after.close" : "span.after", {}, right),
      ),
    ),
  );
}

export const collocates = wordView(
  "collocates",
  "Its collocates are the words that keep company with it.",
  () => [
    select("sort", "Order", [
      ["", "logDice"],
      ["mi", "Mutual information"],
      ["together", "Times together"],
    ]),
    select("window", "Window", [
      ["1", "1 word"],
      ["2", "2 words"],
      ["", "5 words"],
      ["10", "10 words"],
      ["25", "25 words"],
    ]),
  ],
  async (ask, corpus, word) => {
    const params = { ...word, ...pick("sort", "window"), n: getNumber("n", 25) };
    const answer = await ask.table("collocates", params);
    if (!answer.rows.length)
      return [empty("No word keeps company with it", "Try a wider window, or all its forms."), notes(answer.notes)];
    return [
      notes(answer.notes),
      table(answer, { corpus, names: { count: "In all" } }),
      more(answer, params.n),
      sources({ question: "collocates", command: answer.command, method: answer.caption, data: params, chart: params }),
    ];
  },
);

// The fields to follow a word along, dates and numbers first.
function axes(corpus) {
  const fields = usefulFields(corpus);
  return [...new Set([...fields.filter(isOrdered), ...fields].map((one) => one.name)), "doc"];
}

const pageSlices = 250;

export const trend = wordView(
  "trend",
  "Its trend is how often it occurs from year to year, or along any other field.",
  (corpus) => [
    select(
      "by",
      "Along",
      axes(corpus).map((name, i) => [i ? name : "", name === "doc" ? "document" : name]),
    ),
    select("step", "Step", [["", "Automatic"], "day", "month", "year", "decade", "25", "50", "100"]),
    field("query", "Beside", "another word"),
  ],
  async (ask, corpus, word) => {
    const params = { ...word, ...pick("step", "query"), by: get("by") || axes(corpus)[0] };
    const [answer, svg] = await Promise.all([ask.table("trend", params), ask.chart("trend", params)]);
    if (!answer.rows.some((row) => row.count)) return absent(answer);
    const skip = getNumber("skip", 0);
    return [
      notes(answer.notes),
      figure(svg, () => null),
      figures(
        table({ ...answer, rows: answer.rows.slice(skip, skip + pageSlices) }, { names: { value: params.by } }),
        pager(pageSlices, answer.rows.length, "Rows"),
      ),
      sources({ question: "trend", command: answer.command, data: params, chart: params }),
    ];
  },
);
