package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/style"
)

// DefaultStyleWords is how many of the commonest words Style compares, unless
// the settings' MaxTerms says otherwise.
const DefaultStyleWords = 1000

// A Delta is a measure of the distance between two styles.
type Delta string

// The Deltas. Both work on the z-scores of the commonest words' frequencies.
const (
	CosineDelta  Delta = "cosine"  // 1 less the cosine (Evert and others 2017)
	BurrowsDelta Delta = "burrows" // the mean absolute difference (Burrows 2002)
)

// An OutsideText is a text that is no part of the corpus, and changes none of
// its statistics.
type OutsideText struct{ ID, Text string }

// StyleOptions say whose style to judge, and against what.
type StyleOptions struct {
	// Docs names the documents to judge, as in TermsOptions, and To is a text to
	// judge instead. With neither, all are judged, or all that have no value for By.
	Docs []string
	To   *OutsideText
	// By, if not empty, is a field such as the author. Its values are then ranked
	// in place of documents, by the mean distance to the documents that have each.
	By string
	// Delta is CosineDelta by default.
	Delta Delta
	// Limit is how many documents or values to list for each, or 0 for all.
	Limit int
	// Explain is how many words to name that bring each pair together, and how
	// many that set it apart.
	Explain int
}

func (o StyleOptions) check() error {
	if o.Delta != "" && o.Delta != CosineDelta && o.Delta != BurrowsDelta {
		return fmt.Errorf("unknown Delta %q; use %s or %s", o.Delta, CosineDelta, BurrowsDelta)
	}
	if o.To != nil && len(o.Docs) > 0 {
		return errors.New("give `StyleOptions.To` or `StyleOptions.Docs`, not both")
	}
	return cmp.Or(notNegative("`StyleOptions.Limit`", o.Limit), notNegative("`StyleOptions.Explain`", o.Explain))
}

// Styles is the answer to Style.
type Styles struct {
	Rows[DocStyle]
	StyleMethod
	// With By, each of Tried known documents was judged as if it had no value,
	// and Right of them were given their own.
	Right, Tried int
}

// A StyleMethod says how styles were compared.
type StyleMethod struct {
	// Words is how many words were compared, and Analysis has the rules for them.
	Words    int
	Analysis analysis.Options
	// Method is in sentences that a paper can quote.
	Method string
}

// A DocStyle is a document with the styles that are nearest to its own. For an
// outside text, Ref has only an ID.
type DocStyle struct {
	Ref
	Nearest []StyleMatch
	// Cut says whether the limit left any out.
	Cut bool
	// With By, these are the nearest values by half as many words, and by twice as many.
	WithFewer, WithMore string
}

// A StyleMatch is another document or, with By, a value.
type StyleMatch struct {
	Other    Ref
	Value    string
	Distance float64
	// Together has words that both sides use unusually much or unusually little,
	// and Apart those that add most to the distance.
	Together, Apart []StyleWord
}

// A StyleWord is a word's part in a distance.
type StyleWord struct {
	Word string
	// Z and OtherZ are how many standard deviations its frequency lies above the
	// corpus's mean, on each side. A value's is the mean of its documents'.
	Z, OtherZ float64
	// Part is what it adds to the distance.
	Part float64
}

// Style compares documents by how often they use the commonest words, which tells
// more of their authors than of their subjects. It applies no stop list, stemmer,
// MinLength or MaxDF, whatever the settings say. Their other rules for words do hold.
func (c *Corpus) Style(ctx context.Context, o StyleOptions) (*Styles, error) {
	return answer(ctx, c, o, func() (*Styles, error) {
		j, err := c.newJudge(ctx, o)
		if err != nil {
			return nil, err
		}
		result := &Styles{StyleMethod: j.method()}
		result.Formula = j.formula()
		if o.By != "" {
			err = j.attribute(ctx, result)
		}
		result.Notes = append(result.Notes, j.notes()...)
		result.All = j.rows(ctx)
		return result, err
	})
}

// rows yields each subject with its nearest classes.
func (j *judge) rows(ctx context.Context) iter.Seq2[DocStyle, error] {
	const batch = 64
	return func(yield func(DocStyle, error) bool) {
		var ranks [][]style.Candidate
		for i := range j.subjects {
			err := ctx.Err()
			if i%batch == 0 {
				next := j.subjects[i:min(i+batch, len(j.subjects))]
				ranks, err = j.model.Rank(ctx, next, j.classes, oneMore(j.Limit, len(j.classes)))
			}
			var d DocStyle
			if err == nil {
				d, err = j.describe(ctx, i, ranks[i%batch])
			}
			if !yield(d, err) || err != nil {
				return
			}
		}
	}
}

// oneMore returns how many of n to seek, to tell whether a limit cuts the list.
func oneMore(limit, n int) int {
	if limit == 0 || limit >= n {
		return 0
	}
	return limit + 1
}

// describe turns the nearest classes of subject i into a row.
func (j *judge) describe(ctx context.Context, i int, ranked []style.Candidate) (DocStyle, error) {
	s := j.subjects[i]
	var d DocStyle
	if j.verdicts != nil {
		d.WithFewer, d.WithMore = j.verdicts[i].fewer, j.verdicts[i].more
	}
	d.Ref, _ = j.subject(s)
	if j.Limit > 0 && len(ranked) > j.Limit {
		ranked, d.Cut = ranked[:j.Limit], true
	}
	for _, candidate := range ranked {
		match := StyleMatch{Distance: candidate.Distance}
		if j.By != "" {
			match.Value = j.values[candidate.Class]
		} else {
			match.Other = j.refs[candidate.Class]
		}
		if j.Explain > 0 {
			if err := ctx.Err(); err != nil {
				return d, err
			}
			isSelf := func(text int) bool { return text == s.Self }
			others := slices.DeleteFunc(slices.Clone(j.classes[candidate.Class]), isSelf)
			together, apart := j.model.Explain(j.model.Place(s.Profile), others, j.Explain)
			match.Together, match.Apart = styleWords(together, j.names), styleWords(apart, j.names)
		}
		d.Nearest = append(d.Nearest, match)
	}
	return d, nil
}

func styleWords(reasons []style.Reason, names []string) []StyleWord {
	words := make([]StyleWord, len(reasons))
	for i, r := range reasons {
		words[i] = StyleWord{Word: names[r.Word], Z: r.Z, OtherZ: r.OtherZ, Part: r.Part}
	}
	return words
}

func (j *judge) formula() string {
	name := map[Delta]string{CosineDelta: "cosine Delta", BurrowsDelta: "Burrows's Delta"}[j.Delta]
	return fmt.Sprintf("%s on the %s", name, wording.Plural(j.Words, "commonest word"))
}

func (j *judge) method() StyleMethod {
	distance := "cosine Delta (Evert and others 2017): 1 less the cosine between their z-scores"
	if j.Delta == BurrowsDelta {
		distance = "Burrows's Delta (Burrows 2002): the mean absolute difference between their z-scores"
	}
	return StyleMethod{Words: j.Words, Analysis: j.Stats.Analyzer.Options(), Method: fmt.Sprintf(
		"Documents were compared by the corpus's %s. A word's frequency is its count over the document's "+
			"number of words. Frequencies were made z-scores by their mean and sample standard deviation over the %s. "+
			"The distance between two documents is %s.",
		wording.Plural(j.Words, "commonest word"), wording.Plural(len(j.Texts), "document"), distance)}
}

// shortStyle is the number of words below which a text's style is much a matter of chance.
const shortStyle = 2000

// notes warns of what makes any distance doubtful.
func (j *judge) notes() (notes []string) {
	var short []string
	for _, s := range j.subjects {
		if ref, words := j.subject(s); words < shortStyle {
			short = append(short, ref.ID)
		}
	}
	if short != nil {
		notes = append(notes, fmt.Sprintf("too short to judge with confidence, at under %s words: %s",
			wording.Thousands(shortStyle), wording.Some(short, 5)))
	}
	if empty := j.Stats.Scope.Len() - len(j.Texts); empty > 0 {
		notes = append(notes, "left out "+wording.Plural(empty, "document")+" with no words")
	}
	if len(j.Texts) == 2 {
		notes = append(notes, "z-scores from only two documents say little, and put those two as far apart as can be; "+
			"add documents, or cut these up with `corpus.Options.Split`")
	}
	return notes
}
