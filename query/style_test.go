package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// plainDistances is Style's twin for texts of plain words: Burrows's Delta from the
// last text, which stays outside the statistics, to each of the others.
func plainDistances(texts []string, words, minDF int) (distances []float64) {
	n := len(texts) - 1
	shares := make([]map[string]float64, len(texts))
	totals, df := map[string]int{}, map[string]int{}
	for i, text := range texts {
		shares[i] = map[string]float64{}
		all := strings.Fields(text)
		for _, word := range all {
			if i < n && shares[i][word] == 0 {
				df[word]++
			}
			if i < n {
				totals[word]++
			}
			shares[i][word] += 1 / float64(len(all))
		}
	}
	var common []string
	for word := range totals {
		if df[word] >= minDF {
			common = append(common, word)
		}
	}
	slices.Sort(common)
	slices.SortStableFunc(common, func(a, b string) int { return totals[b] - totals[a] })
	common = common[:min(words, len(common))]
	distances = make([]float64, n)
	for _, word := range common {
		var mean, variance float64
		for _, s := range shares[:n] {
			mean += s[word] / float64(n)
		}
		for _, s := range shares[:n] {
			variance += (s[word] - mean) * (s[word] - mean) / float64(n-1)
		}
		for i := range distances {
			distances[i] += math.Abs(shares[i][word]-shares[n][word]) / math.Sqrt(variance) / float64(len(common))
		}
	}
	return distances
}

func TestStyleCountsEveryWordUnstemmed(t *testing.T) {
	words := strings.Fields("the of a run runs running king kings upon whilst tea teas it be zebra")
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		texts := make([]string, 5+r.IntN(4))
		for i := range texts {
			for range 50 + r.IntN(100) {
				texts[i] += words[r.IntN(1+r.IntN(len(words)))] + " "
			}
		}
		n := len(texts) - 1
		texts[n] += "unheard"
		var s Settings
		s.Analysis.MaxTerms = 3 + r.IntN(20)
		minDF := 1 + r.IntN(n)
		if err := s.Analysis.MinDF.Set(fmt.Sprint(minDF)); err != nil {
			t.Fatal(err)
		}
		o := StyleOptions{To: &OutsideText{"new", texts[n]}, Delta: BurrowsDelta}
		got := must(must(build(t, s, texts[:n]...).Style(t.Context(), o)).Collect())[0].Nearest
		for i, want := range plainDistances(texts, s.Analysis.MaxTerms, minDF) {
			at := slices.IndexFunc(got, func(m StyleMatch) bool { return m.Other.ID == fmt.Sprint("d", i+1) })
			if !agree(got[at].Distance, want) {
				t.Fatalf("seed %d: d%d is at %v, want %v", seed, i+1, got[at].Distance, want)
			}
		}
	}
}

func TestStyleRefusesWhatItCannotJudge(t *testing.T) {
	c := build(t, Settings{}, "a b b", "a a b", "", "b c")
	for name, o := range map[string]StyleOptions{
		"an unknown Delta":   {Delta: "eder"},
		"an unknown field":   {By: "author"},
		"no values":          {By: "title"},
		"an empty document":  {Docs: []string{"d3"}},
		"an empty text":      {To: &OutsideText{"new", "..."}},
		"two kinds of texts": {To: &OutsideText{"new", "a"}, Docs: []string{"d1"}},
	} {
		if _, err := c.Style(t.Context(), o); !errors.Is(err, ErrUsage) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := build(t, Settings{}, "a b", "").Style(t.Context(), StyleOptions{}); !errors.Is(err, ErrUsage) {
		t.Errorf("one document: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Style(ctx, StyleOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestClusteredPutsLikeBesideLike(t *testing.T) {
	c := build(t, Settings{}, "tea rum", "ship sea", "tea rum tax", "ship sea quay")
	if got := must(c.Cosines(t.Context(), nil)).Clustered(); !slices.Equal(got, []int{0, 2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}

// readCorpus indexes a real corpus in memory.
func readCorpus(t *testing.T, name string, o corpus.Options) *index.Index {
	t.Helper()
	ix, _, err := index.Build(t.Context(), index.Change{Sources: []corpus.Source{{Path: corpora(t, name), Options: o}}})
	if err != nil {
		t.Fatal(err)
	}
	return ix
}

// Mosteller and Wallace (1964) gave all twelve disputed papers to Madison.
func TestFederalistPapers(t *testing.T) {
	ix := readCorpus(t, "federalist.csv", corpus.Options{Text: []string{"text"}})
	single := []string{"author!=Hamilton and Madison"}
	for _, trial := range []struct {
		words int
		where []string
	}{{500, single}, {1000, single}, {2000, single}, {1000, nil}, {2000, nil}} {
		s := Settings{Where: trial.where}
		s.Analysis.MaxTerms = trial.words
		rows := must(must(must(New(t.Context(), ix, s)).Style(t.Context(), StyleOptions{By: "author"})).Collect())
		others := slices.ContainsFunc(rows, func(d DocStyle) bool { return d.Nearest[0].Value != "Madison" })
		if len(rows) != 12 || others {
			t.Errorf("%+v: got %v", trial, rows)
		}
	}
}
