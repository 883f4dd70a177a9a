package query

import (
	"context"
	"fmt"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/names"
)

// NamePercent is the least share of a word's uses in mid-sentence that have a capital, if
// Settings.Names is to take it for a name.
const NamePercent = names.LeastPercent

// Names are a tenth of the words in a newspaper. With every noun, as in German, they
// would be a third.
const (
	suspectShareOfNames = 0.2
	mostShareOfNames    = 0.3
)

// findNames returns the names in an index, and notes on them. The filters play no part, so
// that every question about one index drops the same words.
func findNames(ctx context.Context, ix *index.Index, a *analysis.Analyzer) (words, notes []string, err error) {
	const instead = "; list the names with `Settings.Analysis.Exclude`"
	if a.Options().Lang == "german" {
		return nil, nil, Usagef("`Settings.Names` drop goes by capitals, and German has one on every noun" + instead)
	}
	indexed, err := analysis.New(Defaults(ix).Analysis)
	if err == nil && !a.SameSplit(indexed) {
		ix, err = ix.Under(ctx, a)
	}
	if err != nil {
		return nil, nil, err
	}
	var found names.Names
	err = ix.Guard(func() (err error) {
		found, err = names.Find(ctx, ix, a)
		return err
	})
	share := fmt.Sprintf("%.1f%% of the words in mid-sentence", 100*found.Share)
	switch {
	case err != nil:
		return nil, nil, err
	case found.Share > mostShareOfNames && ix.Totals().Words > 1000: // a few lines may well be mostly names
		return nil, nil, Usagef("`Settings.Names` drop goes by capitals, and would drop %s"+instead, share)
	case found.Words == nil:
		return nil, []string{"dropped no names, as no word nearly always has a capital in mid-sentence"}, nil
	}
	note := fmt.Sprintf("dropped %s, %s: %s", wording.Plural(len(found.Words), "name"), share, wording.Some(found.Words, 8))
	if found.Share > suspectShareOfNames {
		note += "; that is so many that other words may have capitals here, as German nouns do"
	}
	return found.Words, []string{note}, nil
}
