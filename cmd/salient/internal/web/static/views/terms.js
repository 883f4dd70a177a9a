// The most distinctive terms of each document or group.

import { select, toolbar } from "../controls.js";
import { named } from "../documents.js";
import { h, plural } from "../dom.js";
import { grouping, groupSelect, unitName } from "../fields.js";
import { foot } from "../foot.js";
import { docLink, termURL } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, pageOfDocuments, pager } from "../parts.js";
import { getNumber } from "../state.js";
import { table } from "../table.js";

const pageDocuments = 24;

export const terms = {
  name: "terms",
  title: "Top terms",

  controls: (corpus) => [
    heading("Top terms", "The words that each document uses often, and the others seldom."),
    toolbar(groupSelect(corpus), select("n", "Terms", ["5", ["", "10"], "20", "50"])),
  ],

  async results(ask, corpus) {
    const { documents, total, chosen } = await pageOfDocuments(ask, pageDocuments);
    const pages = pager(pageDocuments, total, grouping(corpus) ? "Groups" : "Documents");
    if (!documents.length) return [empty("There are no documents here"), pages];
    const every = { n: getNumber("n", 10) };
    const shown = { ...every, ...chosen };
    const answer = await ask.table("terms", shown);
    const card = ({ id, title }) => {
      const rows = answer.rows.filter((row) => row.doc === id);
      const linesOf = (row) => termURL(row.term, named(id));
      const list = table({ ...answer, rows }, { corpus, linesOf, only: ["term", "score"], bare: true });
      return h(
        "section",
        {},
        h("h2", {}, docLink(id, title)),
        rows.length ? list : h("p.method", {}, "No term sets it apart."),
      );
    };
    const unit = unitName(corpus);
    return [
      notes(answer.notes),
      h("div.cards", {}, documents.map(card)),
      pages,
      foot(
        "terms",
        answer,
        { label: `Save the ${plural(documents.length, unit)} shown`, table: shown, chart: shown },
        pages && { label: `Save all ${plural(total, unit)}`, table: every },
      ),
    ];
  },
};
