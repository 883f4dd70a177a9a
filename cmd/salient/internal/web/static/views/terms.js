// The most distinctive terms: of each document or group, and as a cloud.

import { field, select, toolbar } from "../controls.js";
import { h } from "../dom.js";
import { grouping, groupSelect } from "../fields.js";
import { docLink, empty, heading, notes, pager, sources } from "../parts.js";
import { get, getNumber, pick } from "../state.js";
import { figure, table } from "../table.js";

const pageDocuments = 24;

// Returns the page of documents that the URL names, and the parameter that
// chooses them, which a corpus of one page has no need of.
export async function pageOf(ask, size) {
  const { documents, total } = await ask.json("documents", { n: size, skip: getNumber("skip", 0) });
  return { documents, total, chosen: total > documents.length ? { doc: documents.map(({ id }) => id) } : {} };
}

export const terms = {
  tab: "Top terms",

  controls: (corpus) => [
    heading("Top terms", "The words that each document uses often, and the others seldom."),
    toolbar(groupSelect(corpus), select("n", "Terms", ["5", ["", "10"], "20", "50"])),
  ],

  async results(ask, corpus) {
    const { documents, total, chosen } = await pageOf(ask, pageDocuments);
    const pages = () => pager(pageDocuments, total, grouping(corpus) ? "Groups" : "Documents");
    if (!documents.length) return [empty("There are no documents here"), pages()];
    const params = pick("n");
    const [answer, command] = await Promise.all([
      ask.table("terms", { ...params, ...chosen }),
      ask.command("terms", params),
    ]);
    const card = ({ id, title }) => {
      const rows = answer.rows.filter((row) => row.doc === id);
      return h(
        "section",
        {},
        h("h2", {}, docLink(id, title)),
        rows.length
          ? table({ ...answer, rows }, { corpus, only: ["term", "score"], bare: true })
          : h("p.method", {}, "No term sets it apart."),
      );
    };
    return [
      notes(answer.notes),
      h("div.cards", {}, documents.map(card)),
      pages(),
      sources({ question: "terms", command, method: answer.caption, data: params, chart: { ...params, ...chosen } }),
    ];
  },
};

export const cloud = {
  tab: "Cloud",

  controls: () => [
    heading("Cloud", "The most distinctive terms of all, sized by weight. Each leads to its concordance."),
    toolbar(field("doc", "Of", "all documents"), select("n", "Terms", ["50", ["", "100"], "200"])),
  ],

  async results(ask) {
    const params = { doc: get("doc"), overall: true, n: getNumber("n", 100) };
    const chart = { ...params, chart: "cloud" };
    const [svg, command] = await Promise.all([
      ask.chart("terms", chart),
      ask.command("terms", { ...chart, format: "svg" }),
    ]);
    return [figure(svg), sources({ question: "terms", command, data: params, chart })];
  },
};
