package table

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a kind of output, named as the user names it.
type Format string

// The formats that [New] writes.
const (
	// Readable is aligned and rounded, for people.
	Readable Format = "table"
	// CSV follows RFC 4180, with lines ended by LF. Text that a spreadsheet
	// would run as a formula gets an apostrophe before it.
	CSV Format = "csv"
	// TSV is CSV with tabs, in which a record is always one line: tabs and
	// line breaks in text become spaces.
	TSV Format = "tsv"
	// JSONL is an object a line, keyed by the columns' names.
	JSONL Format = "jsonl"
	// TREC is a run for trec_eval: "QUERY Q0 DOC RANK SCORE salient". It takes
	// the columns named query (1 if there is none), doc, rank and score, and
	// percent-encodes white space in ids.
	TREC Format = "trec"
	// XLSX is a workbook, with the rows on its first sheet. A table past a
	// sheet's limits fails, with nothing written.
	XLSX Format = "xlsx"
	// HTML is a web page that needs no other file and has no script. Besides the
	// rows it shows [Options.Page] and [Options.About].
	HTML Format = "html"
	// JSON is one document, for the web page:
	//
	//	{"caption": "...",
	//	 "columns": [{"name": "doc", "kind": "id", "group": true}, ...],
	//	 "rows": [["a.txt", 0.5, ["plain ", "highlighted", " plain"]], ...],
	//	 "notes": ["..."]}
	//
	// A cell is null, a number, a string or, if it has highlights, an array of
	// strings in which those at odd indexes are highlighted.
	JSON Format = "json"
)

// Formats that are chosen like the others, but are not tables.
const (
	MTX Format = "mtx" // written by [Matrix]
	SVG Format = "svg" // a chart
	// Columnar is a table column by column, for Python. A [Frame] or a [Sparse] gathers it.
	Columnar Format = "columnar"
)

// Streams returns the formats in which any table can go to standard output.
// A command appends the others that it offers.
func Streams() []Format { return []Format{Readable, CSV, TSV, JSONL} }

// Extension returns the ending of a file in this format, with its dot.
func (f Format) Extension() string {
	if f == Readable {
		return ".txt"
	}
	return "." + string(f)
}

// FormatNamed returns the offered format that has this name, in either case.
func FormatNamed(name string, offered []Format) (Format, error) {
	if f := Format(strings.ToLower(name)); slices.Contains(offered, f) {
		return f, nil
	}
	return "", fmt.Errorf("format %q is not one that this command writes; use %s", name, either(offered))
}

// FormatOfFile returns the offered format that path's extension stands for.
func FormatOfFile(path string, offered []Format) (Format, error) {
	extensions := make([]string, len(offered))
	for i, f := range offered {
		extensions[i] = f.Extension()
		if strings.EqualFold(filepath.Ext(path), extensions[i]) {
			return f, nil
		}
	}
	return "", fmt.Errorf("%s: the name does not end in a format that this command writes; end it with %s",
		Safe(path), either(extensions))
}

// either lists choices as "a, b or c".
func either[S ~string](choices []S) string {
	var list strings.Builder
	for i, choice := range choices {
		if i > 0 && i == len(choices)-1 {
			list.WriteString(" or ")
		} else if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(string(choice))
	}
	return list.String()
}
