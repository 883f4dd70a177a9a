package corpus

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/program"
)

// Options say how a source's files become documents. The zero value gives the
// defaults. Each is the flag of the same name in docs/inputs.md.
type Options struct {
	Text        []string `json:"text,omitempty"`         // the columns that hold the text
	ID          string   `json:"id,omitempty"`           // the column that holds the id
	Title       string   `json:"title,omitempty"`        // a column, a field of the file, or "first-line"
	Split       string   `json:"split,omitempty"`        // line, paragraph, sentence, a count of words, or a regexp
	NamePattern string   `json:"name_pattern,omitempty"` // such as "{year}_{who...}"
	Meta        string   `json:"meta,omitempty"`         // the path of a table with a row for each file
	Include     []string `json:"include,omitempty"`      // globs: read only these files
	Ignore      []string `json:"ignore,omitempty"`       // globs: leave out these files and folders
	Encoding    string   `json:"encoding,omitempty"`     // of files that are neither UTF-8 nor marked
	Type        string   `json:"type,omitempty"`         // an extension, in place of the files' own
	Sheet       string   `json:"sheet,omitempty"`        // of a workbook, by name or number
	Tables      string   `json:"tables,omitempty"`       // "rows" or "whole"; either reads tables that lie beside texts
	Follow      bool     `json:"follow,omitempty"`       // links that lead outside a folder
	OCR         string   `json:"ocr,omitempty"`          // the language of images and scanned pages, which are then read
	Quoted      string   `json:"quoted,omitempty"`       // "drop" leaves out the quoted replies and signatures of mail
}

// Validate reports a bad regexp, glob, encoding, type or pattern. It reads no file.
func (o Options) Validate() error {
	_, err := o.compile()
	return err
}

const firstLine = "first-line"

// rules are Options made ready for use.
type rules struct {
	Options
	split           *splitter    // or nil
	pattern         *namePattern // or nil
	encoding        encoding.Encoding
	ocr             string   // Options.OCR, in Tesseract's names
	forced          fileType // from Options.Type
	include, ignore []string
}

func (o Options) compile() (*rules, error) {
	r := &rules{Options: o}
	err := o.checkTables()
	if err != nil {
		return nil, err
	}
	r.split, err = newSplitter(o.Split)
	if err != nil {
		return nil, fmt.Errorf("`Options.Split`: %w", err)
	}
	r.pattern, err = newNamePattern(o.NamePattern)
	if err != nil {
		return nil, fmt.Errorf("`Options.NamePattern`: %w; write it like '{year}_{who...}_{party}'", err)
	}
	r.encoding, err = decode.Lookup(o.Encoding)
	if err != nil {
		return nil, fmt.Errorf("`Options.Encoding`: %w", err)
	}
	r.include, err = cleanGlobs("`Options.Include`", o.Include)
	if err != nil {
		return nil, err
	}
	r.ignore, err = cleanGlobs("`Options.Ignore`", o.Ignore)
	if err != nil {
		return nil, err
	}
	if o.OCR != "" {
		r.ocr, err = program.Languages(o.OCR)
		if err != nil {
			return nil, fmt.Errorf("`Options.OCR`: %w", err)
		}
	}
	if o.Quoted != "" && o.Quoted != "keep" && o.Quoted != "drop" {
		return nil, fmt.Errorf("`Options.Quoted`: %q is neither keep nor drop", o.Quoted)
	}
	r.forced = typeOf("." + o.Type)
	if o.Type != "" && r.forced.format == nil && compressionOf(strings.ToLower(o.Type)) == nil {
		return nil, fmt.Errorf("`Options.Type`: unknown type %q; use one of %s, or a pair such as csv.gz",
			o.Type, knownTypes)
	}
	return r, nil
}

// cleanGlobs checks globs, and folds them as the names that they meet are folded.
func cleanGlobs(option string, globs []string) ([]string, error) {
	var clean []string
	for _, glob := range globs {
		g := strings.Trim(strings.TrimPrefix(fold(filepath.ToSlash(glob)), "./"), "/")
		if g == "" || !doublestar.ValidatePattern(g) {
			return nil, fmt.Errorf("%s: %q is not a glob; use *, **, ?, [a-z] and {a,b}, as in '*.txt'", option, glob)
		}
		clean = append(clean, g)
	}
	return clean, nil
}
