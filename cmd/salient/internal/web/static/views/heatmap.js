// How alike documents are, each with every other.

import { figure } from "../chart.js";
import { segments, select, toolbar } from "../controls.js";
import { condition, named } from "../documents.js";
import { h, plural } from "../dom.js";
import { grouping, groupSelect, unitName } from "../fields.js";
import { foot } from "../foot.js";
import { docURL, termLinks } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, pageOfDocuments, pager } from "../parts.js";
import { get, pick, viewURL } from "../state.js";
import { table } from "../table.js";

const pageDocuments = 45;

export const pairURL = (doc, other) => viewURL("compare", { doc, against: condition("doc", "=", other) });

// A name leads to its document, and a square to the comparison of its two.
const markURL = ({ doc, other }) => (other && other !== doc ? pairURL(doc, other) : doc && docURL(doc));

export const heatMap = {
  name: "heatmap",
  title: "Similar",

  controls: (corpus) => [
    heading(
      "Alike in subject",
      "The darker the square, the more alike two texts' words. Choose one to see how they differ.",
    ),
    toolbar(
      groupSelect(corpus),
      select("order", "Order", [
        ["", "As in the corpus"],
        ["clustered", "Like beside like"],
      ]),
      corpus.meaning &&
        segments("rank", "Compare by", [
          ["", "Words"],
          ["meaning", "Meaning"],
        ]),
    ),
  ],

  async results(ask, corpus) {
    const { documents, total, chosen } = await pageOfDocuments(ask, pageDocuments);
    const pages = pager(pageDocuments, total, grouping(corpus) ? "Groups" : "Documents");
    if (!documents.length || total < 2) return [empty("A heat map needs two documents or more"), pages];
    const rank = get("rank") === "meaning" && pick("rank");
    const nearest = { ...chosen, ...rank, n: 1 };
    const map = { ...chosen, ...rank, ...pick("order") };
    const [svg, answer, command] = await Promise.all([
      ask.chart("similar", map),
      ask.table("similar", nearest),
      ask.command("similar", { ...map, format: "svg" }),
    ]);
    const shared = (row) => [
      !rank && [termLinks(row.shared, named(row.doc, row.other)), " · "],
      h("a", { href: pairURL(row.doc, row.other) }, "compare"),
    ];
    const look = {
      only: ["doc", "other", "score", "shared"],
      names: { other: "Nearest", score: "Cosine" },
      cells: { shared },
    };
    const unit = unitName(corpus);
    return [
      pages,
      notes(answer.notes),
      figure(svg, markURL),
      h("details.figures", {}, h("summary", {}, "Each one's nearest neighbour"), table(answer, look)),
      foot(
        "similar",
        { ...answer, command, params: { ...map, n: 1 } },
        { label: "Save this map", chart: map },
        { label: `Save the nearest neighbours of the ${plural(documents.length, unit)} shown`, table: nearest },
        pages && { label: `Save those of all ${plural(total, unit)}`, table: { ...rank, n: 1 } },
      ),
    ];
  },
};
