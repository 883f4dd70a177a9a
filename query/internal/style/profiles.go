package style

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// Profiles has how often each unit of a space uses the commonest words. A unit
// with no words is left out, and the rest are called texts.
type Profiles struct {
	Stats *vectors.Stats
	// Terms has the commonest words, commonest first. So many Words of them are
	// compared, and up to as many again are there to test verdicts with.
	Terms []uint32
	Words int

	// Each text has a profile, a unit, and a length in words.
	Texts          []Profile
	Units, Lengths []int

	ranks vectors.Slots
}

// Count returns the profiles of a space's units, for comparing so many words.
// Call it inside Guard.
func Count(ctx context.Context, st *vectors.Stats, words int) (*Profiles, error) {
	p := &Profiles{Stats: st}
	if err := p.rankWords(ctx, words); err != nil {
		return nil, err
	}
	profiles, lengths := make([]Profile, st.Scope.Len()), make([]int, st.Scope.Len())
	_, err := vectors.Each(ctx, st, len(profiles), func(k *vectors.Counter, _ *struct{}, unit int) {
		v := k.Count(unit)
		profiles[unit], lengths[unit] = p.profile(v, v.Length.All), v.Length.All
	})
	for unit, length := range lengths {
		if length > 0 {
			p.Texts = append(p.Texts, profiles[unit])
			p.Units = append(p.Units, unit)
			p.Lengths = append(p.Lengths, length)
		}
	}
	return p, err
}

// rankWords finds the commonest words. Those that tie go in the order of their bytes.
func (p *Profiles) rankWords(ctx context.Context, words int) error {
	usage, err := p.Stats.Usage(ctx)
	if err != nil {
		return err
	}
	totals, err := usage.Totals(ctx)
	if err != nil {
		return err
	}
	terms := p.Stats.Terms()
	p.Words = min(words, len(terms))
	p.Terms = topk.Select(terms, 2*p.Words, func(a, b uint32) int {
		if totals[a] != totals[b] {
			return cmp.Compare(totals[b], totals[a])
		}
		return p.Stats.Compare(a, b)
	})
	p.ranks.Fill(p.Stats, p.Terms)
	return nil
}

// profile returns the profile of a text that has a vector and a length.
func (p *Profiles) profile(v *vectors.Vector, length int) Profile {
	var found []uint64 // each a rank and then a count, so that they sort together
	for i, term := range v.Terms {
		if rank := p.ranks[term]; rank > 0 {
			found = append(found, uint64(rank-1)<<32|uint64(v.Counts[i]))
		}
	}
	slices.Sort(found)
	profile := Profile{Words: make([]int32, len(found)), Shares: make([]float64, len(found))}
	for i, pair := range found {
		profile.Words[i] = int32(pair >> 32)
		profile.Shares[i] = float64(uint32(pair)) / float64(length)
	}
	return profile
}

// Outside returns the profile of a text that is not in the corpus, and its length,
// in which the words that the corpus lacks count too. Call it inside Guard.
func (p *Profiles) Outside(text string) (profile Profile, length int) {
	tokens := syntax.Terms(text, p.Stats.Analyzer)
	for _, token := range tokens {
		if !token.Dropped() {
			length++
		}
	}
	k := p.Stats.Counter()
	defer k.Release()
	return p.profile(k.CountText(tokens), length), length
}
