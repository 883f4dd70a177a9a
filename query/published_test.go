package query

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/spelling"
)

func realIndex(t *testing.T, name string) *index.Index {
	return stored(t, index.Change{Sources: []corpus.Source{{Path: corpora(t, name)}}})
}

func TestNellieBly(t *testing.T) {
	c := must(New(t.Context(), realIndex(t, "obituaries"), Settings{}))
	var words []string
	for _, term := range must(must(c.Terms(t.Context(), TermsOptions{Docs: []string{"0505"}, Limit: 4})).Collect())[0].Terms {
		words = append(words, term.Term)
	}
	if got := strings.Join(words, " "); got != "cochrane seaman bly nellie" {
		t.Errorf("her terms are %s", got)
	}
	for _, ranker := range allRankers {
		if got := listHits(t, c, "nellie bly", SearchOptions{Ranker: ranker, Limit: 1}); !strings.HasPrefix(got, "obituaries/0505.txt") {
			t.Errorf("%s puts %s first", ranker, got)
		}
	}
}

// The scores are from Matthew J. Lavin's Programming Historian lesson on TF-IDF.
func TestEveryPublishedObituaryScore(t *testing.T) {
	s := like("sklearn")
	s.Analysis.MaxDF, s.Weights.Norm = analysis.Bound{Share: 0.65}, weight.NoNorm
	scores := map[string]float64{}
	for _, d := range must(must(must(New(t.Context(), realIndex(t, "obituaries"), s)).Terms(t.Context(), TermsOptions{})).Collect()) {
		for _, term := range d.Terms {
			scores[d.ID+" "+term.Term] = term.Score
		}
	}
	file := must(os.Open(corpora(t, "published/obituaries-tfidf.tsv.gz")))
	defer file.Close()
	lines, n := bufio.NewScanner(must(gzip.NewReader(file))), 0
	for lines.Scan(); lines.Scan(); n++ {
		f := strings.Split(lines.Text(), "\t")
		if got, want := scores["obituaries/"+f[0]+".txt "+f[1]], must(strconv.ParseFloat(f[2], 64)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("%s in %s scores %v, want %v", f[1], f[0], got, want)
		}
	}
	if n != 285_947 || len(scores) != n {
		t.Errorf("%d scores, and %d published", len(scores), n)
	}
}

// The figures are from Silge and Robinson, Text Mining with R.
func TestAustenAsInTidytext(t *testing.T) {
	var got []string
	for _, d := range must(must(New(t.Context(), realIndex(t, "austen"), like("tidytext"))).Overall(t.Context(), TermsOptions{Limit: 6})).Rows {
		got = append(got, fmt.Sprintf("%s %d %.5f", d.Terms[0].Term, d.Terms[0].Count, d.Terms[0].Score))
	}
	if want := "elinor 623 0.00931, marianne 492 0.00735, crawford 493 0.00551, darcy 373 0.00547, elliot 254 0.00544, emma 786 0.00536"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestSimpsonsSpeakers(t *testing.T) {
	s := like("tidytext")
	s.GroupBy, s.TopGroups = "raw_character_text", 20
	got := map[string]string{}
	for _, d := range must(must(must(New(t.Context(), realIndex(t, "simpsons.csv"), s)).Terms(t.Context(), TermsOptions{Limit: 3})).Collect()) {
		first := d.Terms[0]
		got[d.ID] = fmt.Sprintf("%s %s %s: %d %d %.5f", first.Term, d.Terms[1].Term, d.Terms[2].Term, first.Count, first.DF, first.Score)
	}
	for speaker, want := range map[string]string{"Lisa Simpson": "mom *: 627 15 0.00181", "Marge Simpson": "homie *", "Moe Szyslak": "midge *", "Bart Simpson": "lis dad mom:*"} {
		if !spelling.MatchGlob(want, got[speaker]) {
			t.Errorf("%s: got %s, want %s", speaker, got[speaker], want)
		}
	}
}
