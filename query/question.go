package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/lazy"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/vectors"
)

// This file has what every question is made with.

// ErrUsage matches any error that a setting, option, name or query caused, and that
// asking differently would mend.
var ErrUsage = misuse.Err

// Usagef returns an error that matches ErrUsage. It formats as fmt.Errorf does.
func Usagef(format string, args ...any) error { return misuse.Errorf(format, args...) }

// options are a question's own. check says what is wrong with them, if anything.
type options interface{ check() error }

// noOptions are those of a question that has none.
type noOptions struct{}

func (noOptions) check() error { return nil }

// answer is the way into every question. It checks the options, and then does the
// work inside the index's Guard, so that damage and bugs come back as errors.
func answer[O options, T any](ctx context.Context, c *Corpus, o O, work func() (T, error)) (result T, err error) {
	if err := o.check(); err != nil {
		return result, misuse.Wrap(err)
	}
	if err := ctx.Err(); err != nil {
		return result, err
	}
	err = c.ix.Guard(func() (err error) {
		result, err = work()
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

// notNegative checks an option that is a count.
func notNegative(option string, n int) error {
	if n < 0 {
		return fmt.Errorf("%s is %d; give 0 or more", option, n)
	}
	return nil
}

// checkOrder checks an option that names an order. Empty is the default.
func checkOrder(order string, known ...string) error {
	if order != "" && !slices.Contains(known, order) {
		return fmt.Errorf("unknown order %q; use one of %s", order, strings.Join(known, ", "))
	}
	return nil
}

// remember returns the corpus's one value of a type, which create makes the first
// time. It lets a question keep what it has worked out for the next.
func remember[T any](c *Corpus, create func() (T, error)) (T, error) {
	type key[T any] struct{}
	value, _ := c.remembered.LoadOrStore(key[T]{}, new(lazy.Value[T]))
	return value.(*lazy.Value[T]).Get(create)
}

// pick returns the statistics of the kept documents, and the units that names
// stand for, as in TermsOptions.Docs.
func (c *Corpus) pick(ctx context.Context, names []string) (*vectors.Stats, []int, error) {
	units, err := c.kept.Pick(names)
	if err != nil {
		return nil, nil, err
	}
	st, err := c.space.Stats(ctx)
	return st, units.Ints(), err
}

// listing returns the scheme by which terms are listed, and their weights added.
func (c *Corpus) listing() weight.Scheme { return c.settings.Weights.Scheme(weight.Match) }

// listed is pick, with the weights for listing terms.
func (c *Corpus) listed(ctx context.Context, names []string) (*vectors.Weights, []int, error) {
	st, units, err := c.pick(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	return st.Weights(c.listing()), units, nil
}

// notesOn says what is odd about some weights.
func notesOn(w *vectors.Weights) []string {
	if w.Stats.N == 1 && w.Scheme.IDFKind != weight.NoIDF {
		return []string{"there is only one document, so idf is 1 and terms rank by frequency; " + addOrSplit}
	}
	return nil
}

const addOrSplit = "add documents, or cut this one up with `corpus.Options.Split`"
