// "These documents": the one way that a view names some documents, for a link or a question.
//
// It is an object with any of: doc, the ids of documents or groups; where, conditions that all hold; and
// matching, a query. It narrows one view only. The settings' own filters hold as well, and go on to the next.

import { get, getAll } from "./state.js";

export const all = {};
export const named = (...doc) => ({ doc });
export const meeting = (...where) => ({ where });

const needsQuotes = /[,"*?=<>]|^\s|\s$/;

// Writes a condition that means this very value, or any of several, whatever is in them.
export function condition(field, test, ...values) {
  const written = (value) => (needsQuotes.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return field + test + values.map(written).join(",");
}

export function parseCondition(text) {
  const [, field = "", test = "=", value = ""] = text.match(/^(.*?)(!=|>=|<=|=|<|>)(.*)$/s) ?? [];
  const quoted = value.match(/^"((?:[^"]|"")*)"$/s);
  return { field, test, value: quoted ? quoted[1].replaceAll('""', '"') : value };
}

export const tests = {
  "=": "is",
  "!=": "is not",
  ">=": "is from",
  "<=": "is up to",
  "<": "is before",
  ">": "is after",
};

export function describeCondition(text) {
  const negated = text.startsWith("not ");
  const { field, test, value } = parseCondition(negated ? text.slice(4) : text);
  if (!field) return text;
  if (negated && test === "=") return `${field} is not ${value}`;
  return negated ? `not (${field} ${tests[test]} ${value})` : `${field} ${tests[test]} ${value}`;
}

// The documents that are not among some. Those are named in one way only, or the answer is null.
export function others({ doc = [], where = [], matching }) {
  if (doc.length + where.length + (matching ? 1 : 0) !== 1) return null;
  if (matching) return { matching: `-(${matching})` };
  const only = where[0] ?? condition("doc", "=", doc[0]);
  return meeting(only.startsWith("not ") ? only.slice(4) : `not ${only}`);
}

const bothQueries = (a, b) => (a && b ? `+(${a}) +(${b})` : a || b);

export const both = (a, b) => ({
  doc: a.doc ?? b.doc,
  where: [...(a.where ?? []), ...(b.where ?? [])],
  matching: bothQueries(a.matching, b.matching),
});

// In an address.
export const toAddress = ({ doc, where, matching }) => ({ doc, in: where, "in-matching": matching });
export const fromAddress = () => ({ doc: getAll("doc"), where: getAll("in"), matching: get("in-matching") });

// In a question, together with the settings' filters.
export const toQuestion = (documents) => both(documents, { where: getAll("where"), matching: get("matching") });

// A name for people: a file's id less its source's name and the commonest extension. Other ids stay whole.
export function shortName(id) {
  const isFile = /\.\w{1,7}(:\d+)?$/.test(id);
  return isFile ? id.slice(id.indexOf("/") + 1).replace(/\.txt(?=$|:\d+$)/, "") : id;
}

// Returns words such as "where party is r", or "" for all documents.
export function describe({ doc = [], where = [], matching }) {
  const parts = [
    doc.length > 0 && `in ${doc.length > 3 ? `${doc.length} documents` : doc.map(shortName).join(", ")}`,
    where.length > 0 && `where ${where.map(describeCondition).join(" and ")}`,
    matching && `in documents that match ${matching}`,
  ];
  return parts.filter(Boolean).join(", ");
}
