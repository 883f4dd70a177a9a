package web

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
)

// An Argument is one value of a flag or, with no flag, a path.
type Argument struct {
	Flag  *pflag.Flag
	Value string
}

func (a Argument) String() string {
	switch {
	case a.Flag == nil && a.Value != "-" && strings.HasPrefix(a.Value, "-"):
		return ask.Quote("./" + a.Value)
	case a.Flag == nil:
		return ask.Quote(a.Value)
	case a.Flag.NoOptDefVal == "" && a.Flag.Shorthand != "":
		return "-" + a.Flag.Shorthand + " " + ask.Quote(a.Value)
	}
	return ask.LongFlag(a.Flag, a.Value)
}

// withoutFolders returns the argument with only the last part of any path.
func (a Argument) withoutFolders() Argument {
	if a.Value != "" && (a.Flag == nil || strings.Contains(a.Flag.Usage, "FILE")) {
		a.Value = filepath.Base(a.Value)
	}
	return a
}

// overrides reports whether a URL's argument sets aside one that the server was
// started with. On one command line, the two might combine instead.
func (a Argument) overrides(old Argument) bool {
	if old.Flag == nil {
		return false
	}
	if a.Flag.Name == ungroupedParam {
		return slices.Contains([]string{"group-by", "top-groups", "merge"}, old.Flag.Name)
	}
	if a.Flag.Name == "like" && old.Flag.Name != "lang" {
		group := ask.GroupOf(old.Flag)
		return group == ask.WordFlags || group == ask.WeightFlags
	}
	return a.Flag.Name == old.Flag.Name && a.Flag.Name != "where"
}

// command returns the command line that gives the same answer as a request.
func (s *Server) command(ctx context.Context, q *ask.Question, r ask.Request, given []Argument) string {
	var words []string
	for _, old := range s.options.Given {
		if !isOwner(ctx) {
			old = old.withoutFolders()
		}
		if !slices.ContainsFunc(given, func(a Argument) bool { return a.overrides(old) }) {
			words = append(words, old.String())
		}
	}
	for _, a := range given {
		if a.Flag.Name != ungroupedParam {
			words = append(words, a.String())
		}
	}
	if r.Saved {
		words = append(words, "-o", fileName(q, r))
	}
	if strings.HasPrefix(r.Argument, "-") {
		// It has to follow --, and so do the paths, which come after it.
		paths := 0
		for paths < len(s.options.Given) && s.options.Given[paths].Flag == nil {
			paths++
		}
		words = slices.Concat(words[paths:], []string{"--", ask.Quote(r.Argument)}, words[:paths])
	} else if q.Argument != "" {
		words = slices.Insert(words, 0, ask.Quote(r.Argument))
	}
	return strings.Join(slices.Insert(words, 0, "salient", q.Name), " ")
}

// commandOf returns the endpoint that words a request without answering it.
func (s *Server) commandOf(q ask.Question) endpoint {
	return func(ctx context.Context, p params, out *reply) error {
		r, err := request(&q, p)
		if err != nil {
			return err
		}
		f := newFlags()
		q.Form(f)
		bindSettings(f)
		given, err := p.set(f)
		if err != nil {
			return err
		}
		return out.writeJSON(map[string]string{"command": s.command(ctx, &q, r, given)})
	}
}

// fileName names a download. Of the query it keeps only plain letters and digits.
func fileName(q *ask.Question, r ask.Request) string {
	isOther := func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') }
	words := strings.FieldsFunc(strings.ToLower(r.Argument), isOther)
	name := strings.Join(slices.Insert(words, 0, q.Name), "-")
	return name[:min(len(name), 60)] + r.Format.Extension()
}
