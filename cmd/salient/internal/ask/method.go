package ask

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// This file says how an answer came about: in a few lines that a chart or a
// workbook carries, and in a statement that a paper can quote.

// record returns the question, the documents chosen and the settings, each after its label.
func (f *Form) record(c Corpus, r Request) [][2]string {
	return [][2]string{
		{"Question", f.commandLine(r)},
		{"Documents", documentsChosen(c, r)},
		{"Settings", settingsChosen(c.Settings()) + " of salient " + r.Version},
	}
}

// commandLine returns the question with the flags that shaped its answer. The
// record may be published, so it has no folders, and no index's address.
func (f *Form) commandLine(r Request) string {
	words := []string{"salient", f.question.Name}
	if r.Argument != "" {
		words = append(words, Quote(r.Argument))
	}
	f.flags.Visit(func(flag *pflag.Flag) {
		if GroupOf(flag) != OutputFlags && flag.Name != "method" {
			words = append(words, asTyped(flag)...)
		}
	})
	return strings.Join(words, " ")
}

// asTyped returns a flag once for each of its values.
func asTyped(flag *pflag.Flag) (words []string) {
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
		values = list.GetSlice()
	}
	placeholder, _ := pflag.UnquoteUsage(flag)
	for _, value := range values {
		if strings.Contains(placeholder, "FILE") && value != "" {
			value = filepath.Base(value)
		}
		words = append(words, LongFlag(flag, value))
	}
	return words
}

// LongFlag returns a flag with one value as it is typed, by its long name.
func LongFlag(flag *pflag.Flag, value string) string {
	switch flag.NoOptDefVal {
	case "":
		return "--" + flag.Name + " " + Quote(value)
	case value:
		return "--" + flag.Name
	}
	return "--" + flag.Name + "=" + Quote(value)
}

// documentsChosen returns such as "12 documents of letters.db, where year<1900".
func documentsChosen(c Corpus, r Request) string {
	text := wording.Plural(c.Len(), "document")
	if r.Corpus != "" {
		text += " from " + r.Corpus
	}
	return text + c.Settings().Choice()
}

// settingsChosen lists the settings for words and weights, those of the index too.
func settingsChosen(s query.Settings) string {
	var chosen []string
	for _, flag := range slices.Concat(flagsFor(s.Analysis), flagsFor(s.Weights)) {
		chosen = append(chosen, flag[0]+" "+flag[1])
	}
	if chosen == nil {
		return "the defaults"
	}
	return strings.Join(chosen, "; ") + "; otherwise the defaults"
}

// statement returns the statement of method that is true of an answer.
func (f *Form) statement(c Corpus, r Request, a *Answer) string {
	settings := c.Settings()
	sentences := []string{"Computed with salient " + r.Version + ", on " + documentsChosen(c, r) + "."}
	words := settings.Analysis
	if a.Words != nil {
		words = *a.Words
	}
	words = f.flags.applied(words, r)
	if analyzer, err := analysis.New(words); err == nil { // the corpus has checked them
		sentences = append(sentences, analyzer.Describe())
	}
	if words.Names != nil {
		sentences = append(sentences, fmt.Sprintf("A name was a word, other than a function word, that had a capital in "+
			"at least %d%% of its uses in mid-sentence, in the whole corpus.", query.NamePercent))
	}
	if a.Method != "" {
		sentences = append(sentences, a.Method)
	} else if a.Caption != "" {
		sentences = append(sentences, "In the results, "+a.Caption+".")
	}
	return strings.Join(sentences, " ")
}

// MethodTable returns the answer with its statement of method in place of its rows.
func (a *Answer) MethodTable() *Answer {
	statement := a.Statement()
	return &Answer{
		Columns: []table.Column{{Name: "statement", Kind: table.ProseColumn}},
		Rows:    func(emit Emit) error { return emit(table.Text(statement)) },
		Text: func(write func(Style, string)) error {
			write(Prose, table.Safe(statement)+"\n")
			return nil
		},
		About: a.About,
		Page:  table.Page{Title: a.Page.Title},
	}
}

// weighing returns the sentences that state a term's weight and explain its symbols.
func weighing(formula string, s query.Settings) string {
	n := "the number of documents"
	if s.Weights.SkipEmpty {
		n += " that have terms"
	}
	return "A term's weight in a document was " + formula + ". " + symbols + n + "."
}

const symbols = "In such formulas count is a term's count in the document, length that of all its terms, " +
	"df the number of documents that hold the term, and N "

// occurring returns the sentence that says what counted as an occurrence of a query.
func occurring(text string, allForms bool) string {
	if allForms {
		return "An occurrence was a match of " + text + ", in any form with the same stems."
	}
	return "An occurrence was a match of " + text + " as written, and not of its other forms."
}
