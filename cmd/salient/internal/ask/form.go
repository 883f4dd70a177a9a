package ask

import (
	"context"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
)

// A Form is a question with its flags declared. Once they have their values it
// is asked, once. It does all that is the same for every question.
type Form struct {
	question *Question
	flags    *Flags
	ask      AnywhereAsker
}

// Form declares the question's own flags in f.
func (q *Question) Form(f *Flags) *Form {
	form := &Form{question: q, flags: f}
	if q.Anywhere() {
		form.ask = q.BindAnywhere(f)
		return form
	}
	ask := q.Bind(f)
	form.ask = func(ctx context.Context, c Corpus, r Request) (*Answer, error) {
		local, err := c.local("salient " + q.Name)
		if err != nil {
			return nil, err
		}
		return ask(ctx, local, r)
	}
	return form
}

// Ask answers the question.
func (f *Form) Ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	capped := f.capLimit(r)
	a, err := f.ask(ctx, c, r)
	if err != nil {
		return nil, err
	}
	if capped {
		a.Rows = refuseIfCut(a, r)
	}
	return a, nil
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
