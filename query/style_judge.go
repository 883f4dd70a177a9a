package query

import (
	"cmp"
	"context"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/style"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A judge has all that a question of style is answered from.
type judge struct {
	*style.Profiles
	StyleOptions
	model        *style.Model
	refs         []Ref // of each text
	subjects     []style.Subject
	outsideWords int      // the length of To
	names        []string // of the words, if they are to be named

	// classes are what is ranked: each text by itself or, with By, the texts that
	// have each of its values.
	classes  style.Classes
	values   []string
	valueOf  []string  // of each text, or ""
	verdicts []verdict // with By, on each subject
}

func (c *Corpus) newJudge(ctx context.Context, o StyleOptions) (*judge, error) {
	picked, err := c.kept.Pick(o.Docs)
	if err != nil {
		return nil, err
	}
	o.Delta = cmp.Or(o.Delta, CosineDelta)
	j := &judge{StyleOptions: o}
	j.Profiles, err = remember(c, func() (*style.Profiles, error) { return c.profileStyles(ctx) })
	if err != nil {
		return nil, err
	}
	for _, unit := range j.Units {
		j.refs = append(j.refs, refTo(c.kept, unit))
	}
	if err := cmp.Or(j.classify(), j.choose(picked)); err != nil {
		return nil, err
	}
	j.model = style.New(j.Texts, j.Words, o.Delta == BurrowsDelta)
	if o.Explain > 0 {
		j.names, err = j.Stats.Labels(ctx, j.Terms[:j.Words])
	}
	return j, err
}

// styleRules returns the rules o, less those that would drop or merge the very
// words that tell of style.
func styleRules(o analysis.Options) analysis.Options {
	o.Stop, o.StopWords, o.MinLength = analysis.None, nil, 0
	o.Stem, o.Lemmas = analysis.NoStem, nil
	o.MaxDF = analysis.Bound{}
	return o
}

// profileStyles counts the kept units' words.
func (c *Corpus) profileStyles(ctx context.Context) (*style.Profiles, error) {
	rules := styleRules(c.settings.Analysis)
	words := cmp.Or(rules.MaxTerms, DefaultStyleWords)
	rules.MaxTerms = 0
	analyzer, err := analysis.New(rules)
	if err != nil {
		return nil, err
	}
	ix, err := c.ix.Under(ctx, analyzer)
	if err != nil {
		return nil, err
	}
	st, err := vectors.NewSpace(c.kept.On(ix), analyzer, weight.Options{}, nil).Stats(ctx)
	if err != nil {
		return nil, err
	}
	p, err := style.Count(ctx, st, words)
	switch {
	case err != nil:
		return nil, err
	case len(p.Texts) < 2:
		return nil, Usagef("there is no style to compare in %s with words; "+addOrSplit,
			wording.Plural(len(p.Texts), "document"))
	case p.Words == 0:
		return nil, Usagef("no word is left to compare; lower `analysis.Options.MinDF`")
	}
	return p, nil
}

// choose makes subjects of the outside text, or else of the picked units.
func (j *judge) choose(picked bitset.Set) error {
	if j.To != nil {
		outside := style.Subject{Self: -1}
		outside.Profile, j.outsideWords = j.Outside(j.To.Text)
		if j.outsideWords == 0 {
			return Usagef("%s has no words to judge", j.To.ID)
		}
		j.subjects = []style.Subject{outside}
		return nil
	}
	for text, unit := range j.Units {
		if picked.Has(uint32(unit)) {
			j.subjects = append(j.subjects, style.Subject{Profile: j.Texts[text], Self: text})
		}
	}
	if len(j.subjects) == 0 {
		return Usagef("%s has no words to judge", j.Docs[0])
	}
	return nil
}

// subject returns a subject's name and its number of words.
func (j *judge) subject(s style.Subject) (ref Ref, words int) {
	if s.Self < 0 {
		return Ref{ID: j.To.ID}, j.outsideWords
	}
	return j.refs[s.Self], j.Lengths[s.Self]
}
