// A list of the documents, to browse.

import { segments, toolbar } from "../controls.js";
import { fromAddress, toQuestion } from "../documents.js";
import { h, plural } from "../dom.js";
import { briefFields, groupSelect, unitName } from "../fields.js";
import { docLink } from "../links.js";
import { empty, heading, narrowed, pager, skipped, tally } from "../parts.js";
import { pick } from "../state.js";

const pageDocuments = 25;

export const documents = {
  name: "documents",
  title: "Documents",

  controls: (corpus) => [
    heading("Documents"),
    toolbar(
      segments("longest", "Order", [
        ["", "In order"],
        ["true", "Longest first"],
      ]),
      groupSelect(corpus),
    ),
  ],

  async results(ask, corpus) {
    const chosen = { ...fromAddress(), doc: [] };
    const field = briefFields(corpus)
      .slice(0, 4)
      .map(({ name }) => name);
    const page = { n: pageDocuments, skip: skipped(), details: true, field, ...pick("longest") };
    const list = await ask.json("documents", { ...toQuestion(chosen), ...page });
    const item = ({ id, title, opening, words = 0, values = [] }) => {
      const facts = values.map((value, i) => value && h("span", {}, h("span", {}, field[i]), ` ${value}`));
      return h(
        "li",
        {},
        h("h2", {}, docLink(id, title)),
        h("p.snippet", { dir: "auto" }, opening),
        h("p.facts", {}, facts, h("span", {}, plural(words, "word"))),
      );
    };
    return [
      narrowed(chosen, "Only those"),
      list.total ? tally(plural(list.total, unitName(corpus))) : empty("There are no documents here"),
      h("ol.hits", {}, list.documents.map(item)),
      pager(pageDocuments, list.total, "Documents"),
    ];
  },
};
