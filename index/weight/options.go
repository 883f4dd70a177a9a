package weight

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Options choose the formulas. The zero value gives the defaults.
type Options struct {
	TF      TF   `json:"tf,omitempty"`
	IDF     IDF  `json:"idf,omitempty"`
	Norm    Norm `json:"norm,omitempty"`
	LogBase Base `json:"log_base,omitempty"`
	// K1 and B tune BM25. If nil they are 1.2 and 0.75.
	K1 *float64 `json:"k1,omitempty"`
	B  *float64 `json:"b,omitempty"`
	// TitleWeight, from 0 to 1, weighs title and body apart and mixes them.
	// If nil, the title is part of the text.
	TitleWeight *float64 `json:"title_weight,omitempty"`
	// SkipEmpty leaves documents with no terms out of N.
	SkipEmpty bool `json:"skip_empty,omitempty"`
}

// The choices. The zero value of each is the default.
type (
	// TF is how a term's count in a document is weighed.
	TF string
	// IDF is how a term's rarity in the corpus is weighed.
	IDF string
	// Norm is what a document's weights are divided by.
	Norm string
	// Base is the base of logarithms.
	Base string
	// A Ranker scores a document for a query.
	Ranker string
)

// The values of each choice; docs/scoring.md gives the formulas.
const (
	Count  TF = "count"
	Share  TF = "share"
	Log    TF = "log"
	Binary TF = "binary"

	Plain   IDF = "plain"
	Smooth  IDF = "smooth"
	Shifted IDF = "shifted"
	PlusOne IDF = "plus-one"
	BM25IDF IDF = "bm25"
	NoIDF   IDF = "none"

	NoNorm Norm = "none"
	L1     Norm = "l1"
	L2     Norm = "l2"

	BaseE  Base = "e"
	Base2  Base = "2"
	Base10 Base = "10"

	BM25   Ranker = "bm25"
	Cosine Ranker = "cosine"
	Match  Ranker = "match"
	// Meaning mixes BM25 with the closeness of vectors, in an index that has a model.
	Meaning Ranker = "meaning"
)

// Set sets the choice by name, or lists the valid names.
func (t *TF) Set(s string) error { return choose(t, "tf", s, TFs()...) }

// TFs lists every TF.
func TFs() []TF { return []TF{Count, Share, Log, Binary} }

// Set sets the choice by name, or lists the valid names.
func (i *IDF) Set(s string) error { return choose(i, "idf", s, IDFs()...) }

// IDFs lists every IDF.
func IDFs() []IDF { return []IDF{Plain, Smooth, Shifted, PlusOne, BM25IDF, NoIDF} }

// Set sets the choice by name, or lists the valid names.
func (n *Norm) Set(s string) error { return choose(n, "norm", s, NoNorm, L1, L2) }

// Set sets the choice by name, or lists the valid names.
func (b *Base) Set(s string) error { return choose(b, "log base", s, BaseE, Base2, Base10) }

// Set sets the choice by name, or lists the valid names.
func (r *Ranker) Set(s string) error { return choose(r, "ranker", s, rankers...) }

var rankers = []Ranker{BM25, Cosine, Match, Meaning}

// Validate reports a ranker that does not exist.
func (r Ranker) Validate() error { return checkChoice("ranker", string(r), rankers) }

func choose[T ~string](to *T, what, name string, valid ...T) error {
	if err := checkChoice(what, name, valid); err != nil {
		return err
	}
	*to = T(name)
	return nil
}

// checkChoice allocates nothing for a valid name, as every search checks its ranker.
func checkChoice[T ~string](what, name string, valid []T) error {
	if name == "" || slices.Contains(valid, T(name)) {
		return nil
	}
	names := make([]string, len(valid))
	for i, v := range valid {
		names[i] = string(v)
	}
	return fmt.Errorf("unknown %s %q; use one of %s", what, strings.Clone(name), strings.Join(names, ", "))
}

// Validate reports a value that no formula takes.
func (o Options) Validate() error {
	return cmp.Or(
		o.TF.Set(string(o.TF)),
		o.IDF.Set(string(o.IDF)),
		o.Norm.Set(string(o.Norm)),
		o.LogBase.Set(string(o.LogBase)),
		within("k1", o.K1, 1e6),
		within("b", o.B, 1),
		within("the title weight", o.TitleWeight, 1),
	)
}

func within(name string, v *float64, most float64) error {
	if v != nil && (math.IsNaN(*v) || *v < 0 || *v > most) {
		return fmt.Errorf("%s is %v; use a number from 0 to %.0f", name, *v, most)
	}
	return nil
}

// N returns how many of some documents count, given how many have no terms.
func (o Options) N(docs, empty int) int {
	if o.SkipEmpty && empty < docs {
		return docs - empty
	}
	return docs
}

// Comparing returns the formulas by which documents are compared with each other.
//
// Under the plain idf, two documents alone would always score 0. Under the smooth one,
// words that are everywhere still weigh so much that one long text becomes the nearest
// of all the others. BM25's idf leaves those words a little weight, and no more.
func (o Options) Comparing() Scheme {
	o.IDF = cmp.Or(o.IDF, BM25IDF)
	return o.Scheme(Cosine)
}

// Scheme returns the formulas that a ranker uses. Match's are also those for
// listing weights.
func (o Options) Scheme(r Ranker) Scheme {
	base := cmp.Or(o.LogBase, BaseE)
	switch r {
	case Match:
		return Scheme{TFKind: cmp.Or(o.TF, Share), IDFKind: cmp.Or(o.IDF, Plain), Norm: cmp.Or(o.Norm, NoNorm), Base: base}
	case Cosine:
		return Scheme{TFKind: cmp.Or(o.TF, Log), IDFKind: cmp.Or(o.IDF, Smooth), Norm: L2, Base: base}
	}
	s := Scheme{BM25: true, Norm: NoNorm, K1: 1.2, B: 0.75}
	if o.K1 != nil {
		s.K1 = *o.K1
	}
	if o.B != nil {
		s.B = *o.B
	}
	return s
}
