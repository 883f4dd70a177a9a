package ask

import (
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/analysis"
)

// A flag that is accepted and ignored lets a user believe in a setting that was
// never applied. So each question declares the flags that do nothing in it.

// The shared flags, by the step that they shape.
var (
	splittingFlags = []string{"like", "lang", "words", "case", "accents", "numbers"}
	stopFlags      = []string{"stop", "exclude", "names", "min-length"}
	stemFlags      = []string{"stem", "lemmas"}
	ngramFlags     = []string{"ngram", "phrases"}
	pruningFlags   = []string{"min-df", "max-df", "max-terms"}
	tfidfFlags     = []string{"tf", "idf", "log-base", "norm"}
	bm25Flags      = []string{"k1", "b"}
	weightFlags    = slices.Concat(tfidfFlags, bm25Flags, []string{"title-weight"})
	groupFlags     = []string{"group-by", "top-groups", "merge"}
)

// ignoredFlags are some flags, and when they do nothing.
type ignoredFlags struct {
	names []string
	when  func(Request) bool
	where string // such as "with --count"
}

// ignoredIf declares that the named flags do nothing when a condition holds.
// where ends the sentence "It has no effect …".
func (f *Flags) ignoredIf(where string, when func(Request) bool, names ...string) {
	f.ignored = append(f.ignored, ignoredFlags{names, when, where})
}

// inChart is the condition that the answer is drawn.
func inChart(r Request) bool { return r.Format == table.SVG }

// withoutEffect returns a sentence for each flag that was given and does nothing.
func (f *Flags) withoutEffect(r Request) (sentences []string) {
	told := map[string]bool{}
	drawn := r
	if r.Format == table.HTML { // a page has the chart too
		drawn.Format = table.SVG
	}
	for _, ignored := range f.ignored {
		for _, name := range ignored.names {
			if f.Changed(name) && !told[name] && ignored.when(r) && ignored.when(drawn) {
				told[name] = true
				sentences = append(sentences, "--"+name+" has no effect "+ignored.where)
			}
		}
	}
	return sentences
}

// Check refuses flags that would do nothing. A caller that shares one set of
// flags among questions, as the page does, can skip it: the answer then has notes.
func (f *Form) Check(r Request) error {
	sentences := f.flags.withoutEffect(r)
	switch len(sentences) {
	case 0:
		return nil
	case 1:
		return Usagef("%s; leave it out", sentences[0])
	}
	return Usagef("%s; leave them out", strings.Join(sentences, ", and "))
}

// applied returns the rules for words without the steps that the question skips.
func (f *Flags) applied(o analysis.Options, r Request) analysis.Options {
	skips := func(name string) bool {
		return slices.ContainsFunc(f.ignored, func(x ignoredFlags) bool {
			return slices.Contains(x.names, name) && x.when(r)
		})
	}
	if skips("stop") {
		o.Stop, o.StopWords, o.MinLength = analysis.None, nil, 0
	}
	if skips("exclude") {
		o.Exclude = nil
	}
	if skips("names") {
		o.Names = nil
	}
	if skips("stem") {
		o.Stem, o.Lemmas = analysis.NoStem, nil
	}
	if skips("ngram") {
		o.Ngram, o.Phrases = analysis.Range{}, nil
	}
	if skips("min-df") {
		o.MinDF, o.MaxDF, o.MaxTerms = analysis.Bound{}, analysis.Bound{}, 0
	}
	return o
}
