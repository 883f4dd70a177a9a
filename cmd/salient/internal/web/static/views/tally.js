// What fills a pattern: the distinct matches of a query, counted.

import { count, h } from "../dom.js";
import { foot } from "../foot.js";
import { wordURL } from "../links.js";
import { notes } from "../messages.js";
import { pageOfList, tally } from "../parts.js";
import { table } from "../table.js";
import { absent, wordView } from "./word.js";

export const matches = wordView({
  name: "tally",
  title: "Tally",
  purpose: 'A tally counts what fills a pattern. Try "she was *", or "* of the people", or lab*.',

  async results(ask, _corpus, word) {
    const params = { ...word, tally: true };
    const { answer, items, total, pages } = await pageOfList(ask, "kwic", params, { size: 50, noun: "Matches" });
    if (!total) return absent(answer);
    const match = (row) => h("a.term", { href: wordURL(row.match), dir: "auto" }, row.match);
    return [
      tally(answer.caption),
      notes(answer.notes),
      total === 1 && h("p.method", {}, 'A * stands for any one word, as in "free *".'),
      table({ ...answer, rows: items }, { cells: { match } }),
      pages,
      foot("kwic", answer, { label: `Save all ${count(total)} matches`, table: params }),
    ];
  },
});
