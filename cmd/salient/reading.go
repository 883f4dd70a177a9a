package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
)

// reading holds the flags that say how files become documents.
type reading struct {
	given corpus.Options
	flags *ask.Flags
	// edits copy each flag's value, by name, into other options.
	edits map[string]func(*corpus.Options)
	// lists are the files that other flags named, which are no part of a corpus.
	lists []string
	// readsCorpus says that some path has been made a source.
	readsCorpus bool
	// joinsMeta says that --meta is joined to the documents once they are read.
	joinsMeta bool
	// Standard input can hold the corpus or a flag's list, but not both.
	pipedCorpus, pipedList bool
}

// bindReading declares the reading flags, and lets later flags name files.
func bindReading(f *ask.Flags) *reading {
	r := &reading{flags: f, edits: map[string]func(*corpus.Options){}}
	f.ReadFile = r.readList
	one := func(name, usage string, field func(*corpus.Options) *string) {
		f.StringVar(field(&r.given), name, "", usage)
		r.edits[name] = func(o *corpus.Options) { *field(o) = *field(&r.given) }
	}
	many := func(name, usage string, field func(*corpus.Options) *[]string) {
		f.StringArrayVar(field(&r.given), name, nil, usage+"; repeatable")
		r.edits[name] = func(o *corpus.Options) {
			*field(o) = *field(&r.given)
			if len(*field(o)) == 1 && (*field(o))[0] == "" {
				*field(o) = nil
			}
		}
	}
	f.Group(readingFlags, func() {
		many("text", "the column `COL` holds a table's text",
			func(o *corpus.Options) *[]string { return &o.Text })
		one("id", "the column `COL` holds each row's id",
			func(o *corpus.Options) *string { return &o.ID })
		one("title", "take titles from a column or field `COL`, or from the first-line",
			func(o *corpus.Options) *string { return &o.Title })
		one("sheet", "read a workbook's sheet of this `NAME` or number",
			func(o *corpus.Options) *string { return &o.Sheet })
		one("tables", "`HOW` to read tables, also beside texts: "+
			"rows, or whole for one document with every sheet and column",
			func(o *corpus.Options) *string { return &o.Tables })
		one("split", "`HOW` to cut files into documents: line, paragraph, sentence, a number of words, "+
			"or a regular expression for headings",
			func(o *corpus.Options) *string { return &o.Split })
		one("name-pattern", "take fields from file names that fit a `PATTERN` such as '{year}_{who...}'",
			func(o *corpus.Options) *string { return &o.NamePattern })
		one("meta", "take fields from a table in `FILE`, with a row for each file or, in a question, each document",
			func(o *corpus.Options) *string { return &o.Meta })
		many("include", "read only the files that fit a `GLOB`",
			func(o *corpus.Options) *[]string { return &o.Include })
		many("ignore", "leave out the files that fit a `GLOB`",
			func(o *corpus.Options) *[]string { return &o.Ignore })
		one("ocr", "read images and scanned pages, which are in the language `LANG`, such as eng or deu+lat",
			func(o *corpus.Options) *string { return &o.OCR })
		one("quoted", "`WHAT` to do with the quoted replies and signatures in mail: keep (the default) or drop",
			func(o *corpus.Options) *string { return &o.Quoted })
		one("encoding", "the `NAME` of the encoding of files that are not UTF-8, such as windows-1252",
			func(o *corpus.Options) *string { return &o.Encoding })
		one("type", "read every file as if it ended in `EXT`, such as csv",
			func(o *corpus.Options) *string { return &o.Type })
		f.BoolVar(&r.given.Follow, "follow", false, "follow links that lead outside a folder")
		r.edits["follow"] = func(o *corpus.Options) { o.Follow = r.given.Follow }
	})
	return r
}

// changed returns the names of the reading flags that were given.
func (r *reading) changed() (names []string) {
	r.flags.Visit(func(flag *pflag.Flag) {
		if r.edits[flag.Name] != nil && (flag.Name != "meta" || !r.joinsMeta) {
			names = append(names, flag.Name)
		}
	})
	return names
}

// source returns path as a source, with the flags given laid over base.
func (r *reading) source(path string, base corpus.Options) (corpus.Source, error) {
	for _, name := range r.changed() {
		r.edits[name](&base)
	}
	if err := base.Validate(); err != nil {
		return corpus.Source{}, ask.Usagef("%w", err)
	}
	r.readsCorpus = true
	r.pipedCorpus = r.pipedCorpus || path == "-"
	if r.pipedCorpus && r.pipedList {
		return corpus.Source{}, errPipedTwice()
	}
	if base.Ignore == nil {
		base.Ignore = []string{} // an index takes zero Options to mean those it remembers
	}
	return corpus.Source{Path: path, Options: base, Stdin: os.Stdin, Except: r.lists}, nil
}

// meta returns the table that --meta names, if it is to be joined to the documents. If there
// are files to read, a table that names files is left to the readers, as when indexing.
func (r *reading) meta(ctx context.Context, readsFiles bool) ([]*corpus.FieldTable, error) {
	if r.given.Meta == "" {
		return nil, nil
	}
	if info, err := os.Stat(r.given.Meta); readsFiles && err == nil && !info.Mode().IsRegular() {
		return nil, nil // a pipe can be read only once
	}
	t, err := corpus.ReadFieldTable(ctx, r.given.Meta, r.given.Encoding)
	if err != nil {
		return nil, err
	}
	namesDocuments := strings.EqualFold(t.Key, "doc") || strings.EqualFold(t.Key, "id")
	givesTitles := slices.ContainsFunc(t.Columns, func(name string) bool { return strings.EqualFold(name, r.given.Title) })
	if readsFiles && (!namesDocuments || givesTitles) {
		return nil, nil
	}
	r.joinsMeta = true
	r.lists = append(r.lists, r.given.Meta)
	return []*corpus.FieldTable{t}, nil
}

// readList reads a file that a flag names, or standard input for "-".
func (r *reading) readList(path string) (string, error) {
	if path == "-" {
		r.pipedList = true
		if r.pipedCorpus {
			return "", errPipedTwice()
		}
		text, err := io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
		return string(text), err
	}
	r.lists = append(r.lists, path)
	return corpus.ReadText(path, r.given.Encoding)
}

func errPipedTwice() error {
	return ask.Usagef("both a path and a flag name -, and standard input can be read only once; " +
		"put one of the two in a file")
}
