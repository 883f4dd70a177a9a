// Package ask holds the questions that salient answers, a file each.
//
// A [Question] declares its options as flags and turns a corpus into an
// [Answer]. It knows nothing of terminals, files or HTTP, so the command line
// and the web page put the same questions:
//
//	flags := ask.NewFlags(pflag.NewFlagSet(q.Name, pflag.ContinueOnError))
//	asker, settings := q.Bind(flags), ask.BindSettings(flags)
//	... set the flags, from arguments or from a URL ...
//	s, err := settings.Over(query.Defaults(ix))
//	c, err := query.New(ctx, ix, s)
//	answer, err := asker(ctx, c, ask.Request{Argument: "tea", Format: table.JSON})
//
// To add a question, write its file and list it in [Questions].
package ask

import (
	"context"
	"iter"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

// Questions returns every question, in the order that help lists them.
func Questions() []Question {
	return []Question{
		search(),
		terms(),
		vocab(),
		similar(),
		duplicates(),
		summary(),
		matrix(),
		kwic(),
		collocates(),
		compare(),
		trend(),
		show(),
		info(),
	}
}

// A Question is something to ask of a corpus.
type Question struct {
	Name    string
	Summary string // one line, for the list of commands
	Help    string // wrapped at 80 columns
	Example string // a command a line

	// Argument names what the question needs besides flags, such as "QUERY".
	// Instead names a flag that can take its place.
	Argument, Instead string
	// Formats are those that it offers besides table.Streams and table.XLSX.
	Formats []table.Format
	// PerDocument says that its answers have EachDocument.
	PerDocument bool
	// Anywhere says that a cluster can answer it too.
	Anywhere bool

	// Bind declares the question's own flags. The Asker reads their values.
	Bind func(*Flags) Asker
}

// Offers returns all the formats that the question can be answered in.
func (q *Question) Offers() []table.Format {
	return append(append(table.Streams(), table.XLSX), q.Formats...)
}

// An Asker answers a question under the flags that it was bound to.
type Asker func(context.Context, *query.Corpus, Request) (*Answer, error)

// A Request is what an Asker is told besides its flags.
type Request struct {
	Argument string
	// Format is the one that the answer will be given in.
	Format table.Format
	// Saved says that the answer is to be kept, not glanced at, and
	// PerDocument that it is to be kept as a table for each document. Some
	// lists are then complete by default.
	Saved, PerDocument bool
	// Index is the stored index that the corpus came from, if there is one.
	Index *index.Index
	// Cluster, if not nil, is to be asked in place of the corpus.
	Cluster *cluster.Corpus
	// Version is the program's, for a statement of method.
	Version string
}

// forPeople reports whether the rows will be read, not processed.
func (r Request) forPeople() bool { return r.Format == table.Readable || r.Format == table.JSON }

// forSheets reports whether a field's numbers are to be told from its text.
func (r Request) forSheets() bool {
	return r.Format == table.XLSX || r.Format == table.CSV || r.Format == table.TSV
}

// An Answer is a table, which may also have other shapes. Only one of its
// functions is called, and only once. That one may add to Notes and set Cut.
type Answer struct {
	Columns []table.Column
	Rows    Rows
	// Caption names the formula.
	Caption string
	// Notes are what the user should know, whatever the format.
	Notes []string
	// Cut says that there are more rows, and how to see them.
	Cut string

	// Text, if not nil, takes the place of a readable table.
	Text func(write func(Style, string)) error
	// Chart draws the answer, for table.SVG.
	Chart func() ([]byte, error)
	// Matrix adds the answer's entries to m, for table.MTX, and returns the
	// labels of all its rows and columns. The caller closes m.
	Matrix func(m *table.Matrix) (docs, terms []string, err error)
	// EachDocument gives the rows of one document at a time.
	EachDocument func(each func(id string, rows Rows) error) error
}

// Rows works out a table's rows and gives each to emit, until that fails.
type Rows func(emit Emit) error

// Emit takes one row, and keeps none of its cells.
type Emit func(cells ...table.Cell) error

// each calls use with each row, until either fails.
func each[T any](rows iter.Seq2[T, error], use func(T) error) error {
	for row, err := range rows {
		if err == nil {
			err = use(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Style says how a piece of an Answer's Text should look.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Strong
	Faint
	Prose // a paragraph, which may be wrapped
)

// Usagef returns an error that matches query.ErrUsage.
func Usagef(format string, args ...any) error { return query.Usagef(format, args...) }
