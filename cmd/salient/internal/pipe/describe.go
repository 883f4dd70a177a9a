package pipe

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
)

// A Method describes a command, so that python/generate.py can write its method.
type Method struct {
	Name string `json:"name"`
	Help string `json:"help"`
	// Argument names the one that may be given by position, if there is one.
	Argument string `json:"argument"`
	// Many says that the argument may be a list, and Instead names a keyword that can take its place.
	Many    bool   `json:"many"`
	Instead string `json:"instead"`
	// Sparse says that the answer is a sparse matrix, unless a switch asks for a table.
	Sparse   bool      `json:"sparse"`
	Keywords []Keyword `json:"keywords"`
}

// A Keyword describes a flag.
type Keyword struct {
	Name  string `json:"name"`
	Usage string `json:"usage"`
	// Group is the heading of those that commands share.
	Group string `json:"group"`
	// Type is "switch", "int", "choice", "lines" (a file, or its lines), "file", "chart" or "value".
	Type       string   `json:"type"`
	Choices    []string `json:"choices"`
	Repeatable bool     `json:"repeatable"`
}

// Describe returns the keywords of the flags that are wanted.
func (k Keywords) Describe(w Wording, wanted func(*pflag.Flag) bool) (keywords []Keyword) {
	k.Flags.VisitAll(func(flag *pflag.Flag) {
		if wanted(flag) {
			keywords = append(keywords, k.describe(w, flag))
		}
	})
	return keywords
}

func (k Keywords) describe(w Wording, flag *pflag.Flag) Keyword {
	keyword := Keyword{
		Name: keywordOf(flag.Name), Usage: w.Reword(usageOf(flag)), Group: ask.GroupOf(flag),
		Type: "value", Repeatable: isRepeatable(flag),
	}
	placeholder, _ := pflag.UnquoteUsage(flag)
	kind := flag.Value.Type()
	switch {
	case isSwitch(flag):
		keyword.Type = "switch"
	case takesLines(flag):
		keyword.Type = "lines"
	case placeholder == "FILE" || placeholder == "DIR":
		keyword.Type = "file"
	case kind == "number" || kind == "N":
		keyword.Type = "int"
	case strings.Contains(kind, "|") && slices.Equal(strings.Split(kind, "|"), k.Choices(flag)):
		keyword.Type, keyword.Choices = "choice", k.Choices(flag)
	}
	return keyword
}

// usageOf returns what a flag does, with its default.
func usageOf(flag *pflag.Flag) string {
	placeholder, usage := pflag.UnquoteUsage(flag)
	if !isSwitch(flag) && !strings.Contains(flag.Usage, "`") && placeholder == strings.ToUpper(placeholder) {
		usage = placeholder + ": " + usage
	}
	if isRepeatable(flag) {
		usage = strings.TrimSuffix(usage, "; repeatable") + "; one or a list"
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) && !strings.Contains(usage, "default") {
		usage += " (default " + flag.DefValue + ")"
	}
	return usage
}

// DescribeQuestion returns the method for a question, with the flags that are wanted.
func (k Keywords) DescribeQuestion(w Wording, q *ask.Question, wanted func(*pflag.Flag) bool) Method {
	m := Method{
		Name: q.Name, Help: w.Reword(q.Help), Argument: strings.ToLower(q.Argument), Instead: keywordOf(q.Instead),
		Sparse: slices.Contains(q.Formats, table.MTX),
	}
	m.Many = m.Instead != "" || k.Flags.Lookup(m.Argument) != nil
	m.Keywords = k.Describe(w, func(flag *pflag.Flag) bool {
		return wanted(flag) && flag.Name != m.Argument && flag.Name != chartKeyword && !slices.Contains(q.Ignores, flag.Name)
	})
	if slices.Contains(q.Formats, table.SVG) {
		chart := Keyword{Name: chartKeyword, Type: "chart", Usage: "return a chart, which shows itself in a notebook"}
		if kinds := k.Flags.Lookup(chartKeyword); kinds != nil {
			chart.Choices = k.Choices(kinds)
			chart.Usage += ": True, or its kind, " + strings.Join(chart.Choices, " or ")
		}
		m.Keywords = append(m.Keywords, chart)
	}
	return m
}
