// Package ask holds the questions that salient answers, a file each.
//
// A [Question] declares its options as flags and turns a corpus into an
// [Answer]. It knows nothing of terminals, files or HTTP, so the command line
// and the web page put the same questions:
//
//	flags := ask.NewFlags(pflag.NewFlagSet(q.Name, pflag.ContinueOnError))
//	form, settings := q.Form(flags), ask.BindSettings(flags)
//	... set the flags, from arguments or from a URL ...
//	s, err := settings.Over(query.Defaults(ix))
//	c, err := query.New(ctx, ix, s)
//	answer, err := form.Ask(ctx, ask.Local(c, ix), ask.Request{Argument: "tea", Format: table.JSON})
//
// To add a question, write its file and list it in [Questions].
package ask

import (
	"context"
	"iter"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/query"
)

// Questions returns every question, in the order that help lists them.
func Questions() []Question {
	return []Question{
		search(),
		terms(),
		vocab(),
		similar(),
		duplicates(),
		reuse(),
		style(),
		summary(),
		matrix(),
		kwic(),
		collocates(),
		compare(),
		trend(),
		topics(),
		marked(),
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
	// Formats are those that it offers besides table.Streams, table.XLSX and table.HTML.
	Formats []table.Format
	// PerDocument says that its answers have EachDocument.
	PerDocument bool
	// Light says that its memory does not grow with -n: it writes rows as it
	// finds them, or keeps only a few for each term or document. Any other
	// question's -n is held to a Request's MaxHeld.
	Light bool
	// Ignores names the shared flags that would do nothing, and so are refused.
	// Flags.ignoredIf declares those that do nothing only at times.
	Ignores []string

	// Bind declares the question's own flags. The Asker reads their values.
	Bind func(*Flags) Asker
	// BindAnywhere takes the place of Bind if a cluster can answer too.
	BindAnywhere func(*Flags) AnywhereAsker
}

// Anywhere reports whether a cluster can answer the question.
func (q *Question) Anywhere() bool { return q.BindAnywhere != nil }

// Offers returns all the formats that the question can be answered in.
func (q *Question) Offers() []table.Format {
	return append(append(table.Streams(), table.XLSX, table.HTML), q.Formats...)
}

// An Asker answers a question under the flags that it was bound to.
type Asker func(context.Context, *query.Corpus, Request) (*Answer, error)

// An AnywhereAsker is an Asker that needs no more than a cluster has.
type AnywhereAsker func(context.Context, Corpus, Request) (*Answer, error)

// A Request is what an Asker is told besides its flags.
type Request struct {
	Argument string
	// Batch, if not nil, has many arguments in place of one, for a question with an Instead.
	Batch []string
	// Format is the one that the answer will be given in.
	Format table.Format
	// Saved says that the answer is to be kept, not glanced at, and
	// PerDocument that it is to be kept as a table for each document. Some
	// lists are then complete by default.
	Saved, PerDocument bool
	// Public says that others will see the answer, so it must name no path.
	Public bool
	// MaxHeld is the most rows that may be in memory at once, or 0 for any
	// number. A question that holds many lists of -n rows checks it with hold.
	MaxHeld int
	// Version is the program's, for a statement of method.
	Version string
	// Corpus names the index or the files, for the record in a chart or workbook.
	Corpus string
	// Marks returns the reader's marks. It is nil if the corpus has no index for them to be beside.
	Marks func(context.Context) ([]marks.Mark, error)
	// Width is the most room for a chart, in pixels, or 0 for a page's.
	Width int
	// Progress, if not nil, starts to show how far some long work has come. It
	// returns a function to report to, which may be nil, and one to call at the end.
	Progress func(label string) (report func(done, total int64), finish func())
	// Unrecorded leaves the record of the question out of a chart.
	Unrecorded bool

	frame chart.Caption // what all its charts have in common
}

// caption returns the words around a chart, with the record of what was asked.
func (r Request) caption(title, measure, method string) chart.Caption {
	caption := r.frame
	caption.Title, caption.Measure, caption.Method = title, measure, method
	return caption
}

func (r Request) progress(label string) (report func(done, total int64), finish func()) {
	if r.Progress == nil {
		return nil, func() {}
	}
	return r.Progress(label)
}

// laidOut reports whether the rows will be shown just as they are, on a terminal or a saved page.
func (r Request) laidOut() bool { return r.Format == table.Readable || r.Format == table.HTML }

// forPeople reports whether the rows will be read, not processed.
func (r Request) forPeople() bool { return r.laidOut() || r.Format == table.JSON }

// forSheets reports whether a field's numbers are to be told from its text.
func (r Request) forSheets() bool {
	return r.Format == table.XLSX || r.Format == table.CSV || r.Format == table.TSV || r.Format == table.Columnar
}

// An Answer is a table, which may also have other shapes. Only one of its
// functions is called, and only once. That one may add to Notes and set Cut.
type Answer struct {
	Columns []table.Column
	Rows    Rows
	// Caption names the formula.
	Caption string
	// Method says how the answer was reckoned, in sentences that a paper can
	// quote. It leaves out the documents chosen and the rules for words.
	Method string
	// Words are those rules, if they are not the corpus's own.
	Words *analysis.Options
	// Statement returns the whole statement of method, and About the record that
	// a workbook or a saved page keeps. A Form fills them in, and Page too.
	Statement func() string
	About     [][2]string
	Page      table.Page
	// Notes are what the user should know, whatever the format.
	Notes []string
	// Cut says that there are more rows, and how to see them.
	Cut string
	// counted, if not nil, chooses the occurrences of the argument that the rows
	// only count. A saved page quotes some of them.
	counted *query.KwicOptions

	// Text, if not nil, takes the place of a readable table.
	Text func(write func(Style, string)) error
	// Chart draws the answer, for table.SVG.
	Chart func() ([]byte, error)
	// Matrix adds the answer's entries to m, and returns the labels of all its rows
	// and columns. It is for table.MTX, and takes the place of Rows in table.Columnar.
	Matrix func(m table.Entries) (docs, terms []string, err error)
	// MatrixFields, if not nil, has a row for each of Matrix's, once that has returned.
	MatrixFields *Answer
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
