package ask

import (
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
)

// A Form is a question with its flags declared. Once they have their values it
// is asked, once. It does all that is the same for every question.
type Form struct {
	question *Question
	flags    *Flags
	ask      AnywhereAsker
	method   bool
}

// Form declares the question's own flags in f.
func (q *Question) Form(f *Flags) *Form {
	form := &Form{question: q, flags: f, ask: q.bind(f)}
	f.BoolVar(&form.method, "method", false, "print a statement of method that a paper can quote")
	f.ignoredIf("on "+q.Name, func(Request) bool { return true }, q.Ignores...)
	return form
}

func (q *Question) bind(f *Flags) AnywhereAsker {
	if q.Anywhere() {
		return q.BindAnywhere(f)
	}
	ask := q.Bind(f)
	return func(ctx context.Context, c Corpus, r Request) (*Answer, error) {
		local, err := c.local("salient " + q.Name)
		if err != nil {
			return nil, err
		}
		return ask(ctx, local, r)
	}
}

// WantsMethod reports whether --method was given. The caller then shows the
// answer's [Answer.MethodTable].
func (f *Form) WantsMethod() bool { return f.method }

// Ask answers the question.
func (f *Form) Ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	if r.Format == table.HTML {
		return f.askForPage(ctx, c, r)
	}
	return f.askOnce(ctx, c, r)
}

func (f *Form) askOnce(ctx context.Context, c Corpus, r Request) (a *Answer, err error) {
	f.completeList(ctx, c, r)
	capped := f.capLimit(r)
	if r.Format == table.SVG {
		r.frame = chart.Caption{Width: r.Width, Omitted: func(note string) { a.Notes = append(a.Notes, note) }}
		for _, line := range f.record(c, r) {
			if !r.Unrecorded {
				r.frame.About = append(r.frame.About, line[0]+": "+line[1])
			}
		}
	}
	a, err = f.ask(ctx, c, r)
	if err != nil {
		return nil, err
	}
	if capped {
		a.Rows = refuseIfCut(a, r)
	}
	a.Notes = slices.Concat(f.flags.withoutEffect(r), a.Notes)
	if a.Statement == nil {
		a.Statement = func() string { return f.statement(c, r, a) }
	}
	if r.Format == table.XLSX || r.Format == table.HTML {
		a.About = append(f.record(c, r), [2]string{"Method", a.Statement()})
	}
	return a, nil
}

// completeList lifts the default -n from a saved table of one list, since
// whoever opens the file later will take it for the whole. A chart or a page
// says on its face that it was cut.
func (f *Form) completeList(ctx context.Context, c Corpus, r Request) {
	limit, oneList := f.flags.rows, f.flags.oneList
	if r.Saved && r.Format != table.SVG && r.Format != table.HTML && oneList != nil && !limit.given && oneList(ctx, c) {
		limit.n = 0
	}
}

// namesOne reports whether the values of --doc stand for just one document.
func namesOne(ctx context.Context, c Corpus, names []string) bool {
	if len(names) == 0 {
		return c.Len() == 1
	}
	docs, err := c.Documents(ctx, names)
	if err != nil {
		return false // the question will meet the same error
	}
	found := 0
	for range docs.All {
		found++
		if found > 1 {
			return false
		}
	}
	return true
}

// refuseIfCut returns a's rows, which fail if the list proves to be cut. Some
// answers know that at once, and others only after their last row.
func refuseIfCut(a *Answer, r Request) Rows {
	rows := a.Rows
	return func(emit Emit) error {
		if a.Cut == "" {
			if err := rows(emit); err != nil {
				return err
			}
		}
		if a.Cut != "" {
			return r.tooManyRows()
		}
		return nil
	}
}

// capLimit lowers -n to the most rows that may be held, and reports whether it
// had to. A list that is then cut was too long.
func (f *Form) capLimit(r Request) bool {
	limit := f.flags.rows
	if r.MaxHeld == 0 || limit == nil || f.question.Light {
		return false
	}
	if limit.n > 0 && limit.n <= r.MaxHeld {
		return false
	}
	limit.n = r.MaxHeld
	return true
}

// hold refuses work that would keep more rows in memory than the request allows.
func (r Request) hold(rows int) error {
	if r.MaxHeld > 0 && rows > r.MaxHeld {
		return r.tooManyRows()
	}
	return nil
}

func (r Request) tooManyRows() error {
	return Usagef("this could hold more than the %s rows that the server allows at once; "+
		"ask for fewer, choose fewer documents, or use the command line", wording.Thousands(r.MaxHeld))
}

// chosen returns the most documents that the values of --doc could stand for.
func chosen(c Corpus, names []string) int {
	if len(names) == 0 || strings.ContainsAny(strings.Join(names, ""), "*?") {
		return c.Len()
	}
	return len(names)
}
