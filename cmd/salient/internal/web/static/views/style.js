// Which documents are written alike, and who may have written one.

import { figure } from "../chart.js";
import { folded, segments, select, toolbar } from "../controls.js";
import { condition, meeting, named, shortName } from "../documents.js";
import { h } from "../dom.js";
import { isOrdered, usefulFields } from "../fields.js";
import { foot } from "../foot.js";
import { docLink, docURL, listURL, termLink, wordURL } from "../links.js";
import { message, notes } from "../messages.js";
import { heading, pageOfDocuments, pager, rowsBy, section, skipped } from "../parts.js";
import { changedURL, get, has, pick } from "../state.js";
import { table } from "../table.js";

const pageDocuments = 25;
const mostInTree = 500;

export const style = {
  name: "style",
  title: "Style",

  controls(corpus) {
    const fields = usefulFields(corpus).filter((field) => !isOrdered(field) && field.counts[0] > 1);
    const deltas = [
      ["", "Cosine Delta"],
      ["burrows", "Burrows's Delta"],
    ];
    return [
      heading(
        "Alike in style",
        "Texts compared by their use of the commonest words, which tell more of a writer than of a subject.",
      ),
      toolbar(
        fields.length > 0 && select("by", "The author is in", [["", "No field"], ...fields.map(({ name }) => name)]),
        folded("Method", ["delta"], segments("delta", "Distance", deltas)),
      ),
    ];
  },

  async results(ask) {
    const params = pick("by", "delta", "doc");
    const { total, chosen } = await pageOfDocuments(ask, pageDocuments);
    const drawn = has("doc") || total <= mostInTree;
    const [list, tree] = await Promise.all([
      listFor(ask, params, { total, chosen }),
      drawn && ask.chart("style", params),
    ]);
    return [
      has("doc") && oneText(),
      list.content,
      tree ? figure(tree, ({ doc }) => doc && styleURL(doc)) : h("p.method", {}, message(tooMany)),
      foot("style", list.answer ?? {}, list.saves, tree && { label: "Save the tree", chart: params }),
    ];
  },
};

const tooMany = `a tree holds up to ${mostInTree} documents; use --group-by or --where to have fewer`;

function oneText() {
  const whole = h("a", { href: styleURL("") }, "Widen to all documents");
  return h("p.narrowed", {}, "The style of ", h("a", { href: docURL(get("doc")) }, shortName(get("doc"))), ". ", whole);
}

const styleURL = (doc) => changedURL({ doc, skip: "" });
const styleLink = (doc) => h("a.doc", { href: styleURL(doc), title: doc }, shortName(doc));
const valueLink = (value) => h("a.doc", { href: listURL(meeting(condition(get("by"), "=", value))) }, value);

function listFor(ask, params, page) {
  if (has("doc")) return explained(ask, params);
  return has("by") ? candidates(ask, params) : neighbours(ask, params, page);
}

async function neighbours(ask, params, { total, chosen }) {
  const shown = { ...params, ...chosen, n: 1 };
  const answer = await ask.table("style", shown);
  const look = {
    only: ["doc", "other", "distance"],
    names: { other: "Nearest" },
    cells: { doc: (row) => styleLink(row.doc) },
  };
  const list = [table(answer, look), pager(pageDocuments, total, "Documents")];
  const open = has("skip") || total > mostInTree;
  return {
    answer,
    content: [
      notes(answer.notes),
      h("details.figures", { open }, h("summary", {}, "Each one's nearest neighbour"), list),
    ],
    saves: { label: "Save every document's nearest neighbour", table: { ...params, n: 1 } },
  };
}

// Ranks the candidates for each document that has no author. If all have one, the tree still has their colours.
async function candidates(ask, params) {
  const shown = { ...params, n: 3 };
  const answer = await ask.table("style", shown).catch((error) => ({ error }));
  if (answer.error) return { content: notes([answer.error.message]) };
  const lists = rowsBy("doc", answer.rows);
  const candidate = (row) => h("td.text", {}, valueLink(row.value), h("small", {}, ` ${row.distance.toFixed(2)}`));
  const line = (rows) => h("tr", {}, h("td", {}, styleLink(rows[0].doc)), rows.map(candidate));
  const headings = ["Document", "Nearest, and its distance", "Second", "Third"].slice(0, 1 + (lists[0]?.length ?? 0));
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  const body = h("tbody", {}, lists.slice(skipped(), skipped() + pageDocuments).map(line));
  const verdicts = [
    h("div.scroll", {}, h("table.data", {}, head, body)),
    pager(pageDocuments, lists.length, "Documents"),
  ];
  return {
    answer,
    content: [
      notes(answer.notes),
      lists.length > 0 && section(`Candidates for the documents with no ${get("by")}`, verdicts),
    ],
    saves: lists.length > 0 && { label: "Save all the candidates", table: shown },
  };
}

async function explained(ask, params) {
  const shown = { ...params, n: 5, explain: true };
  const answer = await ask.table("style", shown);
  const entry = (rows) => {
    const [{ doc, other, value, distance }] = rows;
    const words = (effect, lead) => {
      const links = rows
        .filter((row) => row.effect === effect)
        .map(({ word }) => termLink(word, wordURL(word, named(doc))));
      return (
        links.length > 0 &&
        h(
          "p.wordlist",
          {},
          h("small", {}, `${lead} `),
          links.map((link) => [link, " "]),
        )
      );
    };
    return h(
      "li",
      {},
      h("h2", {}, other ? docLink(other) : valueLink(value)),
      h("p.facts", {}, `distance ${distance.toFixed(3)}`),
      words("together", "alike in"),
      words("apart", "unlike in"),
    );
  };
  const entries = rowsBy(
    "rank",
    answer.rows.filter((row) => row.doc === answer.rows[0].doc),
  ).map(entry);
  return {
    answer,
    content: [notes(answer.notes), section("Nearest in style", h("ol.hits", {}, entries))],
    saves: { label: "Save these, with their words", table: shown },
  };
}
