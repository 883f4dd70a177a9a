package corpus

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// Options say how a source's files become documents. The zero value gives the
// defaults. Each is the flag of the same name in docs/inputs.md.
type Options struct {
	Text        []string `json:"text,omitempty"`         // the columns that hold the text
	ID          string   `json:"id,omitempty"`           // the column that holds the id
	Title       string   `json:"title,omitempty"`        // a column, a field of the file, or "first-line"
	Split       string   `json:"split,omitempty"`        // "line", "paragraph", "sentence", or a regexp for headings
	NamePattern string   `json:"name_pattern,omitempty"` // such as "{year}_{who...}"
	Meta        string   `json:"meta,omitempty"`         // the path of a table with a row for each file
	Include     []string `json:"include,omitempty"`      // globs: read only these files
	Ignore      []string `json:"ignore,omitempty"`       // globs: leave out these files and folders
	Encoding    string   `json:"encoding,omitempty"`     // of files that are neither UTF-8 nor marked
	Type        string   `json:"type,omitempty"`         // an extension, in place of the files' own
	Sheet       string   `json:"sheet,omitempty"`        // of a workbook, by name or number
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
	format          format
	include, ignore []string
}

func (o Options) compile() (*rules, error) {
	r := &rules{Options: o}
	var err error
	if r.split, err = newSplitter(o.Split); err != nil {
		return nil, fmt.Errorf("`Options.Split`: %w", err)
	}
	if r.pattern, err = newNamePattern(o.NamePattern); err != nil {
		return nil, fmt.Errorf("`Options.NamePattern`: %w; write it like '{year}_{who...}_{party}'", err)
	}
	if r.encoding, err = decode.Lookup(o.Encoding); err != nil {
		return nil, fmt.Errorf("`Options.Encoding`: %w", err)
	}
	if r.include, err = cleanGlobs("`Options.Include`", o.Include); err != nil {
		return nil, err
	}
	if r.ignore, err = cleanGlobs("`Options.Ignore`", o.Ignore); err != nil {
		return nil, err
	}
	if r.format = formatOf("." + o.Type); o.Type != "" && r.format.kind == unknown && !strings.EqualFold(o.Type, "gz") {
		return nil, fmt.Errorf("`Options.Type`: unknown type %q; use one of %s, or a pair such as csv.gz", o.Type, knownTypes)
	}
	return r, nil
}

func cleanGlobs(flag string, globs []string) ([]string, error) {
	var clean []string
	for _, glob := range globs {
		g := strings.Trim(strings.TrimPrefix(fold(filepath.ToSlash(glob)), "./"), "/")
		if g == "" || !doublestar.ValidatePattern(g) {
			return nil, fmt.Errorf("%s: %q is not a glob; use *, **, ?, [a-z] and {a,b}, as in '*.txt'", flag, glob)
		}
		clean = append(clean, g)
	}
	return clean, nil
}
