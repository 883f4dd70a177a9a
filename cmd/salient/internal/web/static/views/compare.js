// The terms that set some documents apart from others.

import { figure, figures } from "../chart.js";
import { folded, segments, select, toolbar } from "../controls.js";
import { all, both, condition, meeting, others, parseCondition, shortName } from "../documents.js";
import { count, h } from "../dom.js";
import { conditionPicker, grouping, isOrdered, usefulFields } from "../fields.js";
import { foot } from "../foot.js";
import { termURL } from "../links.js";
import { notes } from "../messages.js";
import { empty, heading, tally } from "../parts.js";
import { change, get, getAll, getNumber, has, pick, viewURL, without } from "../state.js";
import { table } from "../table.js";

const targets = ["target", "target-matching", "doc"];

export const compare = {
  name: "compare",
  title: "Compare",
  redrawOn: [...targets, "against"],

  controls: (corpus) => [
    heading("Compare", "The words that one part of the corpus uses more, and less, than another."),
    sidesForm(corpus),
    toolbar(
      folded(
        "Method",
        ["sort"],
        segments("sort", "Order", [
          ["", "G²"],
          ["log_ratio", "Log ratio"],
          ["dp", "Evenness"],
        ]),
      ),
    ),
  ],

  async results(ask, corpus) {
    const { documents, total } = await ask.json("documents", { n: 2 });
    if (!targets.some(has) && total !== 2) return invitation(corpus, documents);
    const chosen = targets.some(has)
      ? pick(...targets, "against")
      : { doc: [documents[0].id], against: [isDoc(documents[1].id)] };
    const params = { ...chosen, ...pick("sort"), n: getNumber("n", 30) };
    const [answer, svg] = await Promise.all([ask.table("compare", params), ask.chart("compare", params)]);
    const [target, other] = sidesOf(chosen, chosen.doc && (await idsOf(ask, chosen.doc)), corpus);
    const linesOf = (row) => termURL(row.term, row.g2 < 0 ? (other ?? all) : target);
    const uses = (column, side) => (row) =>
      row[column] && (side ? h("a", { href: termURL(row.term, side) }, count(row[column])) : count(row[column]));
    const cells = { count: uses("count", target), other_count: uses("other_count", other) };
    const names = { count: "Uses", other_count: "Others' uses", other_docs: "Other documents" };
    return [
      tally(answer.caption.split("; ")[0]),
      notes(answer.notes),
      figure(svg, ({ term }) => term && linesOf(answer.rows.find((row) => row.term === term) ?? { term })),
      figures(table(answer, { corpus, linesOf, names, cells })),
      foot(
        "compare",
        answer,
        { label: `Save the ${answer.rows.length} terms shown`, table: params, chart: params },
        answer.total && { label: `Save all ${count(answer.total)} terms`, table: { ...params, n: "0" } },
      ),
    ];
  },
};

const isDoc = (...ids) => condition("doc", "=", ...ids);

// A reader may type a short name or a glob, but a condition needs whole ids.
async function idsOf(ask, names) {
  const { rows } = await ask.table("terms", { doc: names, n: 1, idf: "none" });
  return rows.map((row) => row.doc);
}

// Returns the documents of each side. Those that both would have count in the target alone.
// The other side is null if no address can name it, as with all that fail one of two conditions.
function sidesOf(chosen, ids, corpus) {
  // Here, unlike in a filter, "doc" can name a group.
  const asFilter = (text) => (grouping(corpus) ? text.replace(/^doc(?==)/, grouping(corpus)) : text);
  const target = { doc: chosen.doc, where: chosen.target?.map(asFilter), matching: chosen["target-matching"]?.[0] };
  const asConditions = both(ids ? meeting(asFilter(isDoc(...ids))) : all, { ...target, doc: undefined });
  const against = (chosen.against ?? []).map(asFilter);
  const rest = against.some((text) => areApart(text, asConditions.where)) ? all : others(asConditions);
  return [target, rest && both(meeting(...against), rest)];
}

// Says whether no document can be on both sides, as with party=r against party=d.
// A document has one value of each field, but may have several tags.
function areApart(against, conditions) {
  const other = parseCondition(against);
  const isOne = ({ field, test, value }) => field !== "tag" && test === "=" && !/[,*?]/.test(value);
  const differs = (one) => isOne(one) && isOne(other) && one.field === other.field && one.value !== other.value;
  return conditions.map(parseCondition).some(differs);
}

function sidesForm(corpus) {
  const naming = corpus.fields.find(({ name }) => name === (grouping(corpus) || "file"));
  const names = naming && (grouping(corpus) || naming.counts[0] === 1) ? naming.values : []; // of groups, or whole files
  const one = { name: "doc", label: grouping(corpus) ? "the group" : "the document", values: names };
  const matching = { name: "target-matching", label: "those that match", values: [] };
  const target = conditionPicker(corpus, "target-values", "Compare", [one, matching]);
  const against = conditionPicker(corpus, "against-values", "With", [{ name: "", label: "the rest" }, one]);
  const kind = ["doc", "target-matching"].find(has);
  target.show(kind ? condition(kind, "=", get(kind)) : (getAll("target")[0] ?? ""));
  against.show(get("against"));
  const onsubmit = (event) => {
    event.preventDefault();
    const first = target.kind() ? { [target.kind()]: target.value() } : { target: target.condition() };
    change({ ...without(...targets), ...first, against: against.value() && against.condition() });
  };
  return h(
    "form.toolbar.sides",
    { onsubmit },
    h("div.filter", {}, target.controls),
    h("div.filter", {}, against.controls),
    select("n", "Terms", ["10", ["", "30"], "60", "120"]),
    h("button.primary", {}, "Compare"),
  );
}

// Suggests comparisons in which both sides have some of the chosen documents.
function invitation(corpus, documents) {
  if (documents.length < 2) return empty("A comparison needs two documents or more");
  const fields = usefulFields(corpus).filter(({ name }) => !has("top-groups") || name === grouping(corpus));
  const ideas = fields.slice(0, 4).map(({ name, values, quartiles }, i) => {
    const middle = isOrdered(fields[i]) && quartiles[2] !== quartiles[0] && !has("top-groups") && quartiles[2];
    if (middle) return [`${name} from ${middle} against earlier`, { target: condition(name, ">=", middle) }];
    const [target, against] = values.map((value) => condition(name, "=", value));
    return [`${name}: ${values[0]} against ${values[1]}`, { target, against }];
  });
  const [{ id, title }] = documents;
  ideas.push([`${title || shortName(id)} against the rest`, { doc: id }]);
  const links = ideas.map(([text, params]) => h("a", { href: viewURL("compare", params) }, text));
  return empty("Choose what to compare", "Choose two sides above, or try one of these.", ...links);
}
