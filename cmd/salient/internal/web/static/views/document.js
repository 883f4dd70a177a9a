// One document: its text, top terms, summary and neighbours.

import { fill, h, plural, sentence } from "../dom.js";
import { grouping } from "../fields.js";
import { docLink, docURL, empty, notes, shortName, sources, termLink, termURL } from "../parts.js";
import { get, pick, viewURL } from "../state.js";
import { table } from "../table.js";

export const documentView = {
  title: "Document",

  async results(ask, corpus) {
    const doc = get("doc");
    const grouped = grouping(corpus);
    const [text, terms, summary, similar] = await Promise.all([
      ask.json("text", pick("doc", "mark", "start", "end", "offset")),
      ask.table("terms", { doc, n: 15 }),
      ask.table("summary", { doc, fields: grouped ? "" : "offset" }),
      ask.table("similar", { doc, n: 6 }),
    ]);
    const title = text.title || shortName(text.id);
    const section = (label, question, answer, params, body) =>
      h(
        "section",
        {},
        h("h2.label", {}, label),
        answer.rows.length > 0 && body,
        notes(answer.notes.filter((note) => answer === terms || !terms.notes.includes(note))),
        h(
          "details",
          {},
          h("summary", {}, "Method and data"),
          sources({
            question,
            command: answer.command,
            method: answer.caption,
            data: params,
            chart: question !== "summary" && params,
          }),
        ),
      );
    const place = (row) =>
      row.line && !grouped ? h("a", { href: docURL(doc, { offset: [row.offset] }) }, `line ${row.line}`) : row.source;
    const neighbour = (row) =>
      h(
        "li",
        {},
        h("div", {}, docLink(row.other), h("span", {}, row.score.toFixed(2))),
        h(
          "p",
          {},
          row.shared.split(", ").map((term, i) => [i > 0 && ", ", termLink(term)]),
        ),
      );
    return [
      h(
        "header.heading",
        {},
        h("h1", { dir: "auto" }, title),
        h(
          "p.facts",
          {},
          text.members > 0 && h("span", {}, `A group of ${plural(text.members, "document")}`),
          !text.members && title !== text.id && h("span", {}, text.id),
          text.fields
            .filter(([name]) => name !== "file" && name !== "folder")
            .map(([name, value]) => h("span", {}, h("span", {}, name), ` ${value}`)),
          h("a", { href: viewURL("cloud", { doc }) }, "Cloud"),
          h("a", { href: viewURL("compare", { doc }) }, "Compare with the rest"),
        ),
      ),
      h(
        "div.document",
        {},
        h(
          "div.margin",
          {},
          section(
            "Top terms",
            "terms",
            terms,
            { doc, n: 15 },
            table(terms, { corpus, only: ["term", "score", "count"] }),
          ),
          section(
            "Summary",
            "summary",
            summary,
            { doc },
            summary.rows.map((row) => h("blockquote", { dir: "auto" }, row.sentence, " ", h("cite", {}, place(row)))),
          ),
          section(
            "Similar documents",
            "similar",
            similar,
            { doc, n: 6 },
            h("ol.neighbours", {}, similar.rows.map(neighbour)),
          ),
        ),
        text.size ? reader(ask, text) : empty("This document is empty"),
      ),
    ];
  },
};

// Shows a stretch of the text, with buttons that fetch those on either side.
function reader(ask, first) {
  const prose = isHardWrapped(first.pieces.map((piece) => piece.text).join(""));
  const draw = (stretch) =>
    h(
      "span",
      { tabindex: "-1" },
      stretch.pieces.map((piece) => drawPiece(piece, prose)),
    );
  const text = h("div.passage", { dir: "auto" }, draw(first));
  const edge = (stretch, later) => {
    if (later ? stretch.end >= stretch.size : stretch.start === 0) return null;
    const problem = h("span.problem", { role: "alert" });
    const onclick = async () => {
      if (button.classList.contains("working")) return;
      button.classList.add("working");
      try {
        const next = await ask.json("text", {
          doc: first.id,
          ...pick("mark"),
          ...(later ? { from: stretch.end } : { to: stretch.start }),
        });
        const added = draw(next);
        text[later ? "append" : "prepend"](added);
        row.replaceWith(edge(next, later) ?? "");
        added.focus({ preventScroll: true });
        if (!later) added.scrollIntoView({ block: "end" });
      } catch (error) {
        fill(problem, sentence(error.message));
      }
      button.classList.remove("working");
    };
    const button = h("button", { type: "button", onclick }, later ? "Read on" : "Show earlier text");
    const row = h(
      "p.pager",
      {},
      button,
      `${Math.floor((100 * (later ? stretch.end : stretch.start)) / stretch.size)}% of the way through`,
      problem,
    );
    return row;
  };
  return h("article", {}, edge(first, false), text, edge(first, true));
}

function drawPiece({ text, term, hit, here }, prose) {
  // The margin has the same links, so the keyboard need not step through these.
  const word = term ? h("a.telling", { href: termURL(term), tabindex: "-1" }, text) : text;
  if (hit || here) return h(here ? "mark.here" : "mark", {}, word);
  if (term) return word;
  const lines = text.replace(/\r\n?/g, "\n");
  return prose ? lines.replace(/\n\s*/g, (gap) => (gap === "\n" ? " " : gap.replace(/\s*\n\s*\n/, "\n\n"))) : lines;
}

// Says whether line breaks only keep the text to a typewriter's width. Verse has shorter lines.
function isHardWrapped(text) {
  const lengths = text
    .split(/\r\n?|\n/)
    .map((line) => line.length)
    .filter(Boolean);
  return (
    /\n\s*\n/.test(text) && lengths.filter((length) => length >= 58 && length <= 82).length > 0.55 * lengths.length
  );
}
