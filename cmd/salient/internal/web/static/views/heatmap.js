// How alike documents are, each with every other.

import { h } from "../dom.js";
import { grouping } from "../fields.js";
import { empty, heading, notes, pager, sources, termLink } from "../parts.js";
import { viewURL } from "../state.js";
import { figure, table } from "../table.js";
import { pageOf } from "./terms.js";

const pageDocuments = 45;

export const heatMap = {
  tab: "Heat map",

  controls: () =>
    heading(
      "Heat map",
      "The darker the square, the more alike two documents' words. Choose one to see how they differ.",
    ),

  async results(ask, corpus) {
    const { documents, total, chosen } = await pageOf(ask, pageDocuments);
    const pages = pager(pageDocuments, total, grouping(corpus) ? "Groups" : "Documents");
    if (!documents.length || total < 2) return [empty("A heat map needs two documents or more"), pages];
    const [svg, nearest, command] = await Promise.all([
      ask.chart("similar", chosen),
      ask.table("similar", { ...chosen, n: 1 }),
      ask.command("similar", { ...chosen, format: "svg" }),
    ]);
    const pairURL = ({ doc, other }) =>
      doc !== other && viewURL("compare", { doc, against: `${grouping(corpus) || "doc"}=${other}` });
    const shared = (row) => [
      row.shared.split(", ").map((term) => [termLink(term), ", "]),
      h("a.quiet", { href: pairURL(row) }, "compare"),
    ];
    return [
      pages,
      notes(pages ? ["to see a large corpus whole, group or filter it in the settings"] : []),
      figure(svg, pairURL),
      h(
        "details",
        {},
        h("summary", {}, "Each one's nearest neighbour"),
        table(nearest, {
          only: ["doc", "other", "score", "shared"],
          names: { other: "Nearest", score: "Cosine" },
          cells: { shared },
        }),
      ),
      sources({ question: "similar", command, data: { ...chosen, n: pageDocuments }, chart: chosen }),
    ];
  },
};
