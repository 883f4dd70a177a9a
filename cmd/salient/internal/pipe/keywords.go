package pipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/analysis"
)

// Keywords are a command's flags, as Python's keyword arguments.
type Keywords struct {
	Flags *ask.Flags
	// Choices returns the words that a flag knows, and Near the flags that a name may be a slip for.
	Choices func(*pflag.Flag) []string
	Near    func(name string) []string
}

// The flag --index is the keyword save, since "index" means something else to a user of pandas.
const (
	indexFlag   = "index"
	saveKeyword = "save"
)

// chartKeyword asks for a chart. A question may also have a flag of that name, for the kind of chart.
const chartKeyword = "chart"

func keywordOf(flag string) string {
	if flag == indexFlag {
		return saveKeyword
	}
	return strings.ReplaceAll(flag, "-", "_")
}

// lookUp returns the flag that a keyword stands for, or nil.
func (k Keywords) lookUp(keyword string) *pflag.Flag {
	if keyword == saveKeyword {
		return k.Flags.Lookup(indexFlag)
	}
	// A word that Python reserves is written with _ after it.
	flag := k.Flags.Lookup(strings.ReplaceAll(strings.TrimSuffix(keyword, "_"), "_", "-"))
	if flag == nil && len(keyword) == 1 {
		return k.Flags.ShorthandLookup(keyword)
	}
	return flag
}

func isSwitch(flag *pflag.Flag) bool { return flag.Value.Type() == "bool" }

func isRepeatable(flag *pflag.Flag) bool {
	return strings.HasSuffix(flag.Usage, "repeatable") || flag.Value.Type() == "stringSlice"
}

// takesLines reports whether a flag names a file that Python may give the lines of.
func takesLines(flag *pflag.Flag) bool {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return strings.Contains(placeholder, "FILE") && flag.Name != indexFlag && flag.Name != "meta"
}

// A keywordError is a keyword that a method lacks.
type keywordError struct{ error }

// Set gives each of a call's keyword arguments to its flag.
func (k Keywords) Set(c *Call) error {
	keywords := slices.AppendSeq(slices.Collect(maps.Keys(c.Values)), maps.Keys(c.Lists))
	slices.Sort(keywords)
	for _, keyword := range keywords {
		flag := k.lookUp(keyword)
		if flag == nil {
			return k.unknown(c.Do, keyword)
		}
		values, err := k.valuesFor(flag, c, keyword)
		if err != nil {
			return err
		}
		for _, value := range values {
			if err := k.Flags.Set(flag.Name, value); err != nil {
				if isSwitch(flag) {
					err = errors.New("give True or False")
				}
				return ask.Usagef("--%s cannot be %q; %w", flag.Name, value, cmp.Or(errors.Unwrap(err), err))
			}
		}
	}
	return nil
}

func (k Keywords) unknown(method, keyword string) error {
	hint := "help() lists those that it has"
	if near := k.Near(strings.ReplaceAll(keyword, "_", "-")); len(near) > 0 {
		hint = "did you mean --" + strings.Join(near, " or --") + "?"
	}
	return keywordError{fmt.Errorf("%s() has no keyword %q; %s", method, keyword, hint)}
}

// valuesFor returns what to set a flag to, which may be nothing.
func (k Keywords) valuesFor(flag *pflag.Flag, c *Call, keyword string) ([]string, error) {
	list, isList := c.Lists[keyword]
	value := c.Values[keyword]
	switch {
	case isList && takesLines(flag):
		return []string{k.lend(keyword, strings.Join(list, "\n"))}, nil
	case isList && !isRepeatable(flag):
		return nil, ask.Usagef("--%s takes one value, and not a list: %s", flag.Name, usageOf(flag))
	case isList && len(list) == 0 && flag.Value.Type() == "stringArray": // which would then choose everything
		return nil, ask.Usagef("--%s is an empty list; give it something, or leave it out", flag.Name)
	case isList:
		return list, nil
	case value == nil && slices.Contains(k.Choices(flag), analysis.None): // as in scikit-learn's norm=None
		return []string{analysis.None}, nil
	case value == nil, isSwitch(flag) && *value == "false" && flag.Name != "follow": // an index remembers follow
		return nil, nil
	}
	return []string{*value}, nil
}

// lend lets flags read a text as if it were a file, and returns that file's name.
func (k Keywords) lend(keyword, text string) string {
	name := "<" + keyword + ">.txt"
	readFile := k.Flags.ReadFile
	k.Flags.ReadFile = func(path string) (string, error) {
		if path == name {
			return text, nil
		}
		return readFile(path)
	}
	return name
}

// Ask sets a question's flags from a call, and returns what else the call asks of it.
func (k Keywords) Ask(q *ask.Question, c *Call) (ask.Request, error) {
	// Like a saved table, a frame is taken for the whole list. But nobody expects all the hits of a search.
	r := ask.Request{Format: table.Columnar, Saved: q.Name != "search", Progress: c.Progress}
	if err := takeArgument(&r, q, c, k.Flags); err != nil {
		return r, err
	}
	if chart, given := c.Values[chartKeyword]; given && slices.Contains(q.Formats, table.SVG) {
		if chart != nil && *chart != "false" {
			r.Format = table.SVG
		}
		if r.Format != table.SVG || *chart == "true" {
			delete(c.Values, chartKeyword)
		} else if k.Flags.Lookup(chartKeyword) == nil {
			return r, ask.Usagef("`chart` cannot be %q; give True or False", *chart)
		}
	}
	return r, k.Set(c)
}

// takeArgument moves a question's argument, which may be a list, from the call to the request.
func takeArgument(r *ask.Request, q *ask.Question, c *Call, f *ask.Flags) error {
	if q.Argument == "" {
		return nil
	}
	keyword := strings.ToLower(q.Argument)
	value := c.Values[keyword]
	list, isList := c.Lists[keyword]
	delete(c.Values, keyword)
	delete(c.Lists, keyword)
	others, othersListed := c.Lists[q.Instead]
	switch {
	case (othersListed || c.Values[q.Instead] != nil) && (isList || value != nil):
		return ask.Usagef("give `%s` or --%s, and not both", keyword, q.Instead)
	case c.Values[q.Instead] != nil:
	case value != nil:
		r.Argument = *value
	case othersListed:
		r.Batch = others
		delete(c.Lists, q.Instead)
	case isList && q.Instead != "":
		r.Batch = list
	case len(list) > 0 && f.Lookup(keyword) != nil: // the flag that adds more of them
		r.Argument = list[0]
		if len(list) > 1 {
			c.Lists[keyword] = list[1:]
		}
	default:
		return ask.Usagef("%s() needs one %s; give it as a string", q.Name, keyword)
	}
	return nil
}
