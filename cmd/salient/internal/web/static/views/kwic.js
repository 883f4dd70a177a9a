// A concordance: each occurrence of a word or phrase, with the words on either side.

import { cite, citingFields } from "../cite.js";
import { select } from "../controls.js";
import { fromAddress, shortName, toQuestion } from "../documents.js";
import { count, h, plural } from "../dom.js";
import { formsOf } from "../exclude.js";
import { briefFields } from "../fields.js";
import { foot } from "../foot.js";
import { passageURL, termURL } from "../links.js";
import { notes } from "../messages.js";
import { narrowed, pager, skipped, tally } from "../parts.js";
import { changedURL, get, has, pick, without } from "../state.js";
import { absent, wordView } from "./word.js";

const pageLines = 100;

export const kwic = wordView({
  name: "kwic",
  title: "Concordance",
  purpose: "A concordance shows each place where it occurs, with the words on either side.",

  controls: () =>
    select("sort", "Order", [
      ["", "As in the texts"],
      ["left", "By the words before"],
      ["right", "By the words after"],
    ]),

  async results(ask, corpus, word) {
    const documents = fromAddress();
    const label = briefFields(corpus)[0]?.name;
    const params = { ...word, ...pick("sort", "near", "window"), ...toQuestion(documents), width: 70, fields: label };
    const page = { ...params, n: pageLines, skip: skipped() };
    const cited = { ...page, fields: [label, ...citingFields].filter(Boolean).join(",") };
    const [answer, company] = await Promise.all([ask.table("kwic", cited), has("near") && formsOf(ask, get("near"))]);
    const total = answer.total ?? answer.rows.length;
    const scope = [narrowed(documents, "Only the lines"), has("near") && nearness()];
    if (!total) return [scope, absent(answer)];
    const query = { phrase: get("q"), ...pick("all-forms") };
    const lines = answer.rows.map((row) => line(row, row[label], query, company, cite(row, corpus)));
    return [
      scope,
      tally(answer.caption),
      notes(answer.notes),
      h("ol.concordance", {}, lines),
      pager(pageLines, total, "Lines"),
      foot("kwic", { ...answer, caption: "" }, total > pageLines && { label: "Save these lines", table: page }, {
        label: total > 1 ? `Save all ${count(total)} lines` : "Save the line",
        table: params,
      }),
    ];
  },
});

// A window is one number, or those on the left and on the right.
function describeWindow(window) {
  const [left, right = left] = window.split(",").map(Number);
  if (left === right) return plural(left, "word");
  return [left && `${plural(left, "word")} before`, right && `${plural(right, "word")} after`]
    .filter(Boolean)
    .join(" or ");
}

function nearness() {
  return h(
    "p.narrowed",
    {},
    `Only the lines with “${get("near")}” within ${describeWindow(get("window") || "5")}. `,
    h("a", { href: changedURL(without("near", "window", "skip")) }, `Widen to every “${get("q")}”`),
    " · ",
    h("a", { href: termURL(get("near")) }, `See every “${get("near")}”`),
  );
}

// A row of a table is better known by a field, such as its speaker, than by its number.
function line(row, label, query, company, citation) {
  const doc = row.source ?? row.doc;
  const close = /^[.,;:!?)’”]/.test(row.right);
  const context = h(
    "span.context",
    { dir: "auto" },
    h("span.before", {}, h("span", {}, stressed(row.left, company))),
    " ",
    h("mark", {}, row.match),
    !close && " ",
    h(close ? "span.after.close" : "span.after", {}, stressed(row.right, company)),
  );
  const where = h("span.where", {}, (/:\d+$/.test(doc) && label) || shortName(doc));
  return h("li", {}, h("a", { href: passageURL(row, query), title: doc }, where, context), citation);
}

// Sets some words of a text in bold.
function stressed(text, words) {
  if (!words) return text;
  const parts = text.split(/([\p{L}\p{M}\p{N}]+(?:['’.,][\p{L}\p{N}]+)*)/u);
  return parts.map((part) => (words.includes(part.toLowerCase()) ? h("strong", {}, part) : part));
}
