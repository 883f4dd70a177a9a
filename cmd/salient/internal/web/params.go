package web

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

// The parameters that are no question's flags.
const (
	queryParam  = "q"
	formatParam = "format"
	tokenParam  = "token"
	widthParam  = "chart-width"
	// ungroupedParam sets aside the server's own grouping, so that the page can open a member of a group.
	ungroupedParam = "ungrouped"
)

// params are the parameters of a URL.
type params struct {
	url.Values
	job string
	// everyField says that the answer lists all the fields, and so needs even those that it does not name.
	everyField bool
}

func parseParams(raw string) (params, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return params{}, ask.Usagef("the parameters cannot be read: %w; percent-encode each value", err)
	}
	values.Del(tokenParam)
	values.Del(corpusParam)
	p := params{Values: values}
	p.job = p.take(jobParam)
	return p, nil
}

// take removes a parameter, and returns its value.
func (p params) take(name string) string {
	defer p.Del(name)
	return p.Get(name)
}

// newFlags returns a set with no way to read files, which therefore lacks the
// flags that name one.
func newFlags() *ask.Flags { return ask.NewFlags(pflag.NewFlagSet("", pflag.ContinueOnError)) }

// set gives each parameter to the flag of its name.
func (p params) set(f *ask.Flags) (given []Argument, err error) {
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		flag := f.Lookup(name)
		if flag == nil && len(name) == 1 {
			flag = f.ShorthandLookup(name)
		}
		if flag == nil {
			var names []string
			f.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
			return nil, ask.Usagef("no parameter %q; use one of %s", name, strings.Join(names, ", "))
		}
		for _, value := range p.Values[name] {
			value = cmp.Or(value, flag.NoOptDefVal)
			if err := f.Set(flag.Name, value); err != nil {
				return nil, ask.Usagef("%s cannot be %q; %w", name, value, cmp.Or(errors.Unwrap(err), err))
			}
			given = append(given, Argument{flag, value})
		}
	}
	return given, nil
}

// bindSettings declares the settings, and returns what applies them over the server's own.
func bindSettings(f *ask.Flags) func(query.Settings) (query.Settings, error) {
	changes := ask.BindSettings(f)
	ungrouped := f.Bool(ungroupedParam, false, "")
	return func(base query.Settings) (query.Settings, error) {
		if *ungrouped {
			base.GroupBy, base.TopGroups, base.Merge = "", 0, ""
		}
		return changes.Over(base)
	}
}

// A corpusUser works on an edition's corpus, under the settings that a request gave.
type corpusUser func(e *edition, c *query.Corpus, given []Argument) error

// under adds the settings to an endpoint's own flags, sets them all, and calls
// use with the corpus that results.
func (s *Server) under(ctx context.Context, p params, f *ask.Flags, use corpusUser) error {
	changes := bindSettings(f)
	given, err := p.set(f)
	if err != nil {
		return err
	}
	return s.source.with(func(e *edition) error {
		settings, err := changes(e.defaults)
		if err != nil {
			return err
		}
		settings, err = e.withTags(ctx, settings, given, p.everyField)
		if err != nil {
			return err
		}
		c, err := e.corpus(ctx, settings)
		if err != nil {
			return err
		}
		return use(e, c, given)
	})
}
