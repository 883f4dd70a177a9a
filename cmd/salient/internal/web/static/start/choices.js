// The choices of how files are read, and the preview of what they give.

import { labelled, options, plainText } from "../controls.js";
import { count, fill, h, plural, sentence } from "../dom.js";

const encodings = [
  ["", "Unicode (UTF-8)"],
  ["windows-1252", "Western European (windows-1252)"],
  ["macintosh", "Western European (old Mac)"],
  ["windows-1250", "Central European (windows-1250)"],
  ["iso-8859-2", "Central European (ISO 8859-2)"],
  ["windows-1251", "Cyrillic (windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek (windows-1253)"],
  ["windows-1254", "Turkish (windows-1254)"],
  ["windows-1255", "Hebrew (windows-1255)"],
  ["windows-1256", "Arabic (windows-1256)"],
  ["windows-1257", "Baltic (windows-1257)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["big5", "Chinese (Big5)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["euc-jp", "Japanese (EUC-JP)"],
  ["euc-kr", "Korean (EUC-KR)"],
];

const atHeadings = "headings";
const splits = [
  ["", "No: a file is one document"],
  ["paragraph", "Into paragraphs"],
  ["line", "Into lines"],
  ["sentence", "Into sentences"],
  ["1000", "Into parts of about 1,000 words"],
  [atHeadings, "At headings…"],
];

const tables = [
  ["", "By row, unless there are texts too"],
  ["rows", "By row, beside any texts"],
  ["whole", "Each table as one document"],
];

const capital = (word) => word[0].toUpperCase() + word.slice(1);

// Returns the controls, which start at some choices, and a function that gives their values.
export function choiceControls(languages, start) {
  const select = (id, list, value = "") => {
    const known = list.some(([one]) => one === value);
    const control = h("select", { id }, options(known ? list : [...list, [value]]));
    control.value = value;
    return control;
  };
  const input = (id, value, placeholder) => h("input", { id, value, placeholder, ...plainText });
  const hint = (...text) => h("small.hint", {}, text);

  const named = languages.map((name) => [name, capital(name)]);
  const lang = select("lang", [...named, ["none", "Another language, or several"]], start.lang || "english");
  const encoding = select("encoding", encodings, start.encoding);
  const text = select("text", [["", "Find it for me"]], start.text);
  const table = select("tables", tables, start.tables);
  const isPattern = Boolean(start.split) && !splits.some(([value]) => value === start.split) && !Number(start.split);
  const split = select("split", splits, isPattern ? atHeadings : start.split);
  const heading = input("heading", isPattern ? start.split : "^(CHAPTER|Chapter) ");
  const pattern = input("name-pattern", start["name-pattern"], "{year}_{who...}");
  const ocr = input("ocr", start.ocr);

  const textField = labelled("Text column", text);
  textField.hidden = !start.text;
  const headingField = labelled(
    "A heading is a line that fits",
    heading,
    hint("A regular expression. ^ is the start of the line."),
  );
  const adapt = () => {
    headingField.hidden = split.value !== atHeadings;
  };
  split.addEventListener("change", adapt);
  adapt();

  return {
    controls: [
      labelled(
        "Language",
        lang,
        hint("It decides which words are too common to count, and which are forms of one word."),
      ),
      labelled("Encoding", encoding, hint("For older text files, whose letters cannot be read or look wrong.")),
      textField,
      labelled("Tables", table),
      labelled("Split files", split),
      headingField,
      labelled(
        "Fields from file names",
        pattern,
        hint("{year}_{who...} takes a year and a name from 1863_abraham_lincoln.txt."),
      ),
      labelled(
        "Language of scans",
        ocr,
        hint("A code such as eng or deu, to read images too. It is slow, and needs Tesseract."),
      ),
    ],
    values: () => ({
      lang: lang.value,
      encoding: encoding.value,
      text: text.value,
      tables: table.value,
      split: split.value === atHeadings ? heading.value : split.value,
      "name-pattern": pattern.value.trim(),
      ocr: ocr.value.trim(),
    }),
    // A column that holds the text is not among a later preview's fields, so the list only grows.
    offerColumns({ columns, text: guess }) {
      const offered = [...text.options].map((option) => option.value);
      text.append(...options(columns.filter((name) => !offered.includes(name))));
      if (guess && !text.value) fill(text.options[0], `Find it for me (${guess})`);
      textField.hidden = text.options.length === 1;
    },
  };
}

export function preview({ files, read, examples, report }) {
  const example = ({ id, text, fields }) =>
    h(
      "li",
      {},
      h("h3", { dir: "auto" }, id),
      fields.length > 0 && h("p.facts", {}, fields.slice(0, 8).map(fact)),
      h("p.snippet", { dir: "auto" }, text || "(no text)"),
    );
  const fact = ([name, value]) =>
    h("span", {}, h("span", {}, name), " ", value.length > 60 ? `${value.slice(0, 60)}…` : value);
  const documents = plural(report.documents, "document");
  const tally =
    read === files
      ? `${documents} from ${plural(files, "file")}`
      : `${documents} so far, from the first ${files > 1 ? `${count(read + 1)} of ${count(files)} files` : "part of the file"}`;
  return [h("p.tally", { role: "status" }, tally), omissions(report), h("ol.examples", {}, examples.map(example))];
}

// Says what was left out, and why.
export function omissions({ failed, failures, skipped, notes }) {
  const list = (name, title, lines, more = 0) =>
    lines.length > 0 &&
    h(
      name,
      { open: lines.length <= 6 },
      h("summary", {}, title),
      h(
        "ul",
        {},
        lines.map((line) => h("li", {}, sentence(line))),
        more > 0 && h("li", {}, `And ${count(more)} more.`),
      ),
    );
  return [
    list("details.omitted.failed", `${plural(failures, "file")} could not be read`, failed, failures - failed.length),
    list("details.omitted", "Skipped", skipped),
    list("details.omitted", plural(notes.length, "note"), notes),
  ];
}
