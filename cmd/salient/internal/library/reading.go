package library

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// Choices say how files become documents. They are those of corpus.Options that
// name no other file, and the language.
type Choices struct {
	Lang        string `json:"lang"`
	Encoding    string `json:"encoding"`
	Text        string `json:"text"`
	Tables      string `json:"tables"`
	Split       string `json:"split"`
	NamePattern string `json:"name-pattern"`
	OCR         string `json:"ocr"`
}

func choicesOf(o corpus.Options, lang string) Choices {
	c := Choices{Lang: lang, Encoding: o.Encoding, Tables: o.Tables, Split: o.Split, NamePattern: o.NamePattern, OCR: o.OCR}
	if len(o.Text) > 0 {
		c.Text = o.Text[0]
	}
	return c
}

// options returns the choices as a source takes them, once they are known to be valid.
func (c *Choices) options() (corpus.Options, error) {
	o := corpus.Options{
		Encoding: c.Encoding, Tables: c.Tables, Split: c.Split, NamePattern: c.NamePattern, OCR: c.OCR,
		Ignore: []string{}, // an index takes zero Options to mean those it remembers
	}
	if c.Text != "" {
		o.Text = []string{c.Text}
	}
	_, err := analysis.New(analysis.Options{Lang: c.Lang})
	if err == nil {
		err = o.Validate()
	}
	if err != nil {
		return o, query.Usagef("%w", err)
	}
	return o, nil
}

// A Plan says what to do with a draft.
type Plan struct {
	Name string `json:"name"`
	// Add says that the corpus exists. If the draft is empty, the corpus's own files are read again.
	Add bool `json:"add"`
	// Sample asks for the built-in texts, in place of files.
	Sample  bool    `json:"sample"`
	Choices Choices `json:"choices"`
}

// entriesOf returns the names of the files and folders at the top of a folder.
func entriesOf(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // it is missing if nothing was sent
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	slices.SortFunc(names, corpus.Compare)
	return names
}

// listSources makes a source of each of a folder's named entries, and returns their files.
// One with nothing to read goes into the report, and does not stop the others.
func listSources(
	ctx context.Context, folder string, names []string, o corpus.Options, report *index.Report,
) (sources []corpus.Source, listings []*corpus.Listing) {
	for _, name := range names {
		source := corpus.Source{Path: filepath.Join(folder, name), Options: o}
		listing, err := source.List(ctx)
		if err != nil {
			report.Failed = append(report.Failed, err)
			continue
		}
		sources, listings = append(sources, source), append(listings, listing)
	}
	return sources, listings
}

// A Preview shows what some choices make of the first files.
type Preview struct {
	// Report counts the documents so far, and tells what was left out.
	index.Report
	// Files is how many there are, and Read how many the preview got through.
	Files, Read int
	// Examples are a few documents, cut short.
	Examples []corpus.Document
	// Columns are those of the tables, and Text is the one that was taken to hold the text.
	Columns []string
	Text    string
}

const (
	previewTime  = time.Second
	mostExamples = 4
	exampleBytes = 400
	mostColumns  = 200
)

// Preview reads the draft's files for about a second, and writes nothing.
func (d *Draft) Preview(ctx context.Context, plan Plan) (*Preview, error) {
	d.mu.Lock() // a save that was stopped may still be putting the files back
	defer d.mu.Unlock()
	if d.discarded {
		return nil, errDiscarded
	}
	o, err := plan.Choices.options()
	if err != nil {
		return nil, err
	}
	folder := d.filesFolder()
	if entriesOf(folder) == nil && plan.Add {
		name, _, err := d.library.Find(plan.Name)
		if err != nil {
			return nil, err
		}
		folder = d.library.filesOf(name)
	}
	p := new(Preview)
	_, listings := listSources(ctx, folder, entriesOf(folder), o, &p.Report)
	var files []corpus.File
	for _, listing := range listings {
		files = append(files, listing.Files...)
		p.Note(listing.Notes, listing.Skipped, listing.Failed)
	}
	p.Files = len(files)
	start := time.Now()
	for batch := range corpus.Read(ctx, files) {
		p.take(&batch)
		if time.Since(start) > previewTime && len(p.Examples) > 0 {
			break
		}
	}
	return p, ctx.Err()
}

func (p *Preview) take(batch *corpus.Batch) {
	p.Note(batch.Notes, batch.Skipped, batch.Failed)
	if batch.Err != nil {
		p.Failed = append(p.Failed, batch.Err)
	}
	if batch.Last {
		p.Read++
	}
	for _, guess := range batch.Guesses {
		if p.Text == "" {
			p.Text = guess.Text
		}
		p.addColumn(guess.Text)
	}
	p.Documents += len(batch.Docs)
	for _, doc := range batch.Docs {
		doc.Fields = slices.DeleteFunc(doc.Fields, func(f corpus.Field) bool { return f.Name == "file" || f.Name == "folder" })
		for _, field := range doc.Fields {
			if doc.Place.Row {
				p.addColumn(field.Name)
			}
		}
		if len(p.Examples) < mostExamples {
			doc.Text = opening(doc.Text)
			p.Examples = append(p.Examples, doc)
		}
	}
}

func (p *Preview) addColumn(name string) {
	if name != "" && len(p.Columns) < mostColumns && !slices.Contains(p.Columns, name) {
		p.Columns = append(p.Columns, name)
	}
}

func opening(text string) string {
	text = strings.TrimSpace(text)
	if len(text) <= exampleBytes {
		return text
	}
	return strings.ToValidUTF8(text[:exampleBytes], "") + "…"
}
