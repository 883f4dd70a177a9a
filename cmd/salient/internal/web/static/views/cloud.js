// The most distinctive terms of all, as a cloud.

import { figure } from "../chart.js";
import { select, toolbar } from "../controls.js";
import { fromAddress } from "../documents.js";
import { foot } from "../foot.js";
import { termURL } from "../links.js";
import { notes } from "../messages.js";
import { heading, narrowed } from "../parts.js";
import { getNumber } from "../state.js";

export const cloud = {
  name: "cloud",
  title: "Cloud",

  controls: () => [
    heading("Cloud", "The most distinctive terms of all, sized by weight. Each leads to its lines."),
    toolbar(select("n", "Terms", ["50", ["", "100"], "200"])),
  ],

  async results(ask) {
    const documents = { doc: fromAddress().doc };
    const table = { ...documents, overall: true, n: getNumber("n", 100) };
    const chart = { ...table, chart: "cloud" };
    const [answer, svg, command] = await Promise.all([
      ask.table("terms", chart),
      ask.chart("terms", chart),
      ask.command("terms", { ...chart, format: "svg" }),
    ]);
    return [
      narrowed(documents, "Only the terms"),
      notes(answer.notes),
      figure(svg, ({ term, doc }) => term && termURL(term, doc ? { doc: [doc] } : documents)),
      foot("terms", { ...answer, command }, { label: "Save these terms", table, chart }),
    ];
  },
};
