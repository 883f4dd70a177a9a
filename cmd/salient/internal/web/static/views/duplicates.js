// Groups of documents that are nearly the same, and how their members differ.

import { select, toolbar } from "../controls.js";
import { count, h, plural } from "../dom.js";
import { foot } from "../foot.js";
import { docLink } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, highlighted, pageOfList, rowsBy, skipped } from "../parts.js";
import { pick } from "../state.js";

const mostCompared = 5; // of a group's members, with its first
const mostListed = 40;

export const duplicates = {
  name: "duplicates",
  title: "Duplicates",

  controls: () => [
    heading("Duplicates", "Reprints, form letters and other documents that are nearly the same, largest group first."),
    toolbar(
      select("threshold", "Least overlap", [
        ["1", "100%"],
        ["0.9", "90%"],
        ["", "70%"],
        ["0.5", "50%"],
        ["0.3", "30%"],
      ]),
    ),
  ],

  async results(ask) {
    const params = pick("threshold");
    const paging = { size: 10, noun: "Groups", itemsOf: (rows) => rowsBy("group", rows) };
    const { answer, items, total, pages } = await pageOfList(ask, "duplicates", params, paging);
    if (!total) return [empty("No two documents are so alike", "Try a smaller overlap."), notes(answer.notes)];
    const groups = await Promise.all(items.map((rows) => group(ask, rows)));
    return [
      notes(answer.notes),
      h("ol.hits", { start: skipped() + 1 }, groups),
      pages,
      foot("duplicates", answer, { label: `Save all ${plural(total, "group")}`, table: params }),
    ];
  },
};

async function group(ask, [first, ...copies]) {
  // The least alike have most to show.
  const ranked = copies.toSorted((a, b) => a.score - b.score);
  const compared = ranked.slice(0, mostCompared);
  const others = ranked.slice(mostCompared);
  const texts = await ask.json("differences", { doc: [first, ...compared].map((row) => row.doc) });
  const unlisted = others.length - mostListed;
  const more = h("p.facts", {}, others.slice(0, mostListed).map(member), unlisted > 0 && `and ${count(unlisted)} more`);
  return h(
    "li",
    {},
    h("h2", {}, plural(copies.length + 1, "document")),
    h("p.facts", {}, h("span", {}, docLink(first.doc))),
    h("p.snippet", { dir: "auto" }, texts.opening),
    h(
      "ul.copies",
      {},
      compared.map((row, i) => copy(row, texts.copies[i])),
    ),
    others.length > 0 && h("details", {}, h("summary", {}, `${count(others.length)} more`), more),
  );
}

const member = (row) => h("span", {}, docLink(row.doc), ` ${Math.floor(100 * row.score)}%`);

function copy(row, { adds, lacks }) {
  const excerpt = (label, cell) =>
    cell && h(`p.snippet.${label}`, { dir: "auto" }, h("small", {}, `${label} `), highlighted(cell));
  const same = !adds && !lacks && h("span", {}, "the same text");
  return h("li", {}, h("p.facts", {}, member(row), same), excerpt("has", adds), excerpt("lacks", lacks));
}
