package query

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
)

// meaningShare is the share of a score that comes from meaning. The rest comes from words.
// On judged collections, any share from 0.4 to 0.7 does nearly as well.
const meaningShare = 0.5

// MeaningTerm is the Term of the Part that meaning adds to a score.
const MeaningTerm = "(meaning)"

// A Mix has the figures that bring both halves of a search by meaning to a scale of
// 0 to 1, so that they can be added. They are those of the whole corpus, so a filter
// changes no score.
type Mix struct {
	// BestBM25 is the highest score by words alone.
	BestBM25 float64
	// LowestCosine and HighestCosine are those of the farthest document and the closest.
	LowestCosine, HighestCosine float64
}

// wordsFactor returns what a score by BM25 is multiplied by.
func (m Mix) wordsFactor() float64 {
	if m.BestBM25 <= 0 {
		return 0
	}
	return (1 - meaningShare) / m.BestBM25
}

// closeness returns a cosine on the scale of 0 to 1.
func (m Mix) closeness(cosine float64) float64 {
	if m.HighestCosine == m.LowestCosine {
		return 1
	}
	return (cosine - m.LowestCosine) / (m.HighestCosine - m.LowestCosine)
}

// A closest is the passage of a unit that is closest to a query.
type closest struct {
	doc, passage int // the passage is a number in its segment's table, or -1 if the unit has no text
	cosine       float64
}

// A fusion is a query's two rankings, and the hits that they come to.
type fusion struct {
	Mix
	prose   string    // what the model read
	bm25    []float64 // by unit
	closest []closest // by unit
	top     []Scored
	total   int
}

// meaningPart returns what meaning adds to a unit's score.
func (f *fusion) meaningPart(unit int) Part {
	part := Part{Term: MeaningTerm, Clause: MeaningTerm, Weight: meaningShare}
	if f.closest[unit].passage >= 0 {
		part.Impact = f.closeness(f.closest[unit].cosine)
		part.Score = part.Weight * part.Impact
	}
	return part
}

// withFusion answers from a ranking by meaning. Every unit is scored both ways, so the
// ranking is exact. Scaled scores are added, since that can be explained word by word,
// and ranks better than adding reciprocal ranks: an nDCG@10 of 0.578 against 0.566.
func withFusion[T any](
	ctx context.Context, c *Corpus, text string, o SearchOptions, work func(*search.Plan, *fusion) (T, error),
) (T, error) {
	words := o
	words.Ranker, words.Expand = weight.BM25, false
	return withPlan(ctx, c, text, words, true, func(p *search.Plan) (none T, err error) {
		f := &fusion{prose: syntax.Prose(text, c.analyzer, o.Plain)}
		if err := c.findClosest(ctx, f); err != nil {
			return none, err
		}
		allowed := p.Allowed()
		if o.Expand {
			if err := p.Expand(); err != nil {
				return none, err
			}
		}
		byWords, err := p.ScoreUnfiltered()
		if err != nil {
			return none, err
		}
		f.bm25 = make([]float64, c.searched.Len())
		for _, hit := range byWords {
			f.bm25[hit.Doc] = hit.Score
			f.BestBM25 = max(f.BestBM25, hit.Score)
		}
		var hits []Scored
		for _, unit := range allowed.Ints() {
			if f.closest[unit].passage >= 0 || f.bm25[unit] > 0 {
				score := float64(f.bm25[unit]*f.wordsFactor()) + f.meaningPart(unit).Score
				hits = append(hits, Scored{Doc: unit, Score: score})
			}
		}
		f.total = len(hits)
		f.top = topk.SelectScored(hits, o.Limit)
		return work(p, f)
	})
}

// findClosest finds each unit's passage that is closest to the query.
func (c *Corpus) findClosest(ctx context.Context, f *fusion) error {
	v, err := c.completeVectors()
	if err != nil {
		return err
	}
	f.closest = slices.Repeat([]closest{{passage: -1}}, c.searched.Len())
	if f.prose == "" { // the query only excludes, or has nothing but patterns
		return nil
	}
	target, err := c.embed(ctx, v, f.prose)
	if err != nil {
		return err
	}
	const run = 64 // units that a worker takes at a time
	err = parallel.EachBy(ctx, parallel.Workers(), len(f.closest), run, func(_, unit int) {
		best := &f.closest[unit]
		for doc := range c.searched.Members(unit) {
			seg, local := c.ix.Locate(doc)
			passage, cosine := v.Tables[seg].Closest(local, target[0])
			if passage >= 0 && (best.passage < 0 || cosine > best.cosine) {
				*best = closest{doc, passage, cosine}
			}
		}
	})
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, best := range f.closest {
		if best.passage >= 0 {
			lowest, highest = min(lowest, best.cosine), max(highest, best.cosine)
		}
	}
	if lowest <= highest {
		f.LowestCosine, f.HighestCosine = lowest, highest
	}
	return err
}

// completeVectors returns the index's vectors, if every passage has one. To rank
// without the others would hide their documents.
func (c *Corpus) completeVectors() (*index.Vectors, error) {
	v := c.ix.Vectors()
	switch {
	case v.Name == "":
		return nil, Usagef("ranking by meaning needs an index that has a model; " +
			"make one with salient index --model NAME --model-server URL")
	case v.Missing > 0:
		return nil, Usagef("the index has no vectors yet for %s of its %s, so it cannot rank by meaning; "+
			"get them with salient index --model-server URL",
			wording.Thousands(v.Missing), wording.Plural(v.Passages, "passage"))
	}
	return v, nil
}

// embed returns the vectors of some texts, by the index's model.
func (c *Corpus) embed(ctx context.Context, v *index.Vectors, texts ...string) ([]meaning.Vector, error) {
	if err := c.settings.ModelServer.Check(); err != nil {
		return nil, Usagef("%w", err)
	}
	return c.settings.ModelServer.Embed(ctx, v.Model, texts)
}

// describeFusion is describe for a search by meaning.
func (c *Corpus) describeFusion(ctx context.Context, p *search.Plan, f *fusion, o SearchOptions) (*Results, error) {
	results, err := c.describe(ctx, p, f.top, SearchOptions{Brief: true, Explain: o.Explain})
	if err != nil {
		return nil, err
	}
	results.Total, results.Mix = f.total, f.Mix
	if !o.Brief {
		results.Formula, results.Notes = c.fusionFormula(), p.Notes()
		if f.prose == "" {
			results.Notes = append(results.Notes, "the query asks for no words that the model could read")
		}
	}
	for i, scored := range f.top {
		h, unit := &results.Hits[i], scored.Doc
		h.Cosine = f.closest[unit].cosine
		if o.Explain {
			h.Parts = f.explain(unit, h.Parts)
		}
		if !o.Brief && ctx.Err() == nil {
			h.Title, h.TitleHighlights, h.Snippet = c.describeClosest(p, unit, f.closest[unit])
		}
	}
	return results, nil
}

// explain returns the parts of a unit's score, given those of its score by BM25.
func (f *fusion) explain(unit int, words []Part) []Part {
	if f.bm25[unit] == 0 { // it may have some words of a group that it does not match
		words = nil
	}
	for i := range words {
		words[i].Weight *= f.wordsFactor()
		words[i].Score *= f.wordsFactor()
	}
	return append(words, f.meaningPart(unit))
}

func (c *Corpus) describeClosest(p *search.Plan, unit int, best closest) (string, []Span, Snippet) {
	if best.passage < 0 {
		return p.Describe(unit, true)
	}
	seg, local := c.ix.Locate(best.doc)
	table := c.ix.Vectors().Tables[seg]
	passage := table.Passage(best.passage)
	title, highlights, snippet := p.DescribePassage(unit, best.doc, Span{Start: int(passage.Start), End: int(passage.End)})
	first, end := table.Span(local)
	snippet.CutBefore, snippet.CutAfter = best.passage > first, best.passage < end-1
	return title, highlights, snippet
}

func (c *Corpus) fusionFormula() string {
	return fmt.Sprintf("meaning and words: %g × (cosine − lowest) / (highest − lowest) + %g × BM25 / best BM25, "+
		"with the cosine of the query and the closest passage by the model %s, and %s",
		meaningShare, 1-meaningShare, c.ix.Vectors().Name, c.formulaOf(weight.BM25))
}
