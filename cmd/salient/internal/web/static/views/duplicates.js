// Groups of documents that are nearly the same.

import { select, toolbar } from "../controls.js";
import { h, plural } from "../dom.js";
import { docLink, empty, heading, more, notes, sources } from "../parts.js";
import { getNumber, pick } from "../state.js";

const mostListed = 40;

export const duplicates = {
  tab: "Duplicates",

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
    const n = getNumber("n", 20);
    const answer = await ask.table("duplicates", { ...params, n });
    const groups = [];
    for (const row of answer.rows) {
      groups[row.group - 1] ??= [];
      groups[row.group - 1].push(row);
    }
    return [
      groups.length
        ? h("ol.hits", {}, await Promise.all(groups.map((rows, i) => group(i < 60 && ask, rows))))
        : empty("No two documents are so alike"),
      notes(answer.notes),
      more(answer, n),
      sources({ question: "duplicates", command: answer.command, method: answer.caption, data: params }),
    ];
  },
};

// With ask, a group is shown with the opening of its first member.
async function group(ask, rows) {
  const opening = ask && (await ask.json("text", { doc: rows[0].doc, to: 300 }));
  return h(
    "li",
    {},
    h("h2", {}, plural(rows.length, "document")),
    opening &&
      h(
        "p.snippet",
        { dir: "auto" },
        opening.pieces.map((piece) => piece.text),
        opening.end < opening.size && "…",
      ),
    h(
      "p.facts",
      {},
      rows.slice(0, mostListed).map((row) => h("span", {}, docLink(row.doc), ` ${Math.floor(100 * row.score)}%`)),
      rows.length > mostListed && `and ${rows.length - mostListed} more`,
    ),
  );
}
