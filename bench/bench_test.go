package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestEvaluate(t *testing.T) {
	judged := judgments{"1": {"a": 2, "b": 1}, "unanswered": {"a": 1}}
	ndcg, precision := judged.evaluate("1 Q0 x 1 3 run\n1 Q0 a 2 2 run\n")
	if want := 2 / math.Log2(3) / (2 + 1/math.Log2(3)) / 2; math.Abs(ndcg-want) > 1e-12 || precision != 0.125 {
		t.Errorf("nDCG %v and MAP %v, want %v and 0.125", ndcg, precision, want)
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		goal           goal
		ours           figure
		ratio, verdict string
	}{
		{goal{faster, 2}, figure{value: 2}, "2×", "yes"},
		{goal{faster, 2}, figure{value: 3}, "1.33×", "**no**"},
		{goal{faster, 2}, figure{err: os.ErrNotExist}, "", ""},
		{goal{within, 0.8}, figure{value: 3}, "0.75×", "yes"},
		{goal{under, 2}, figure{value: 2}, "0.5×", "**no**"},
		{goal{near, 0.5}, figure{value: 3}, "0.75×", "**no**"},
	} {
		r := newRow("job", seconds, c.goal)
		r.figures = map[string]figure{salient: c.ours, fts5: {value: 4}, lucene: {value: 8}, tantivy: {err: os.ErrNotExist}}
		if ratio, _, verdict := r.judge(); ratio != c.ratio || verdict != c.verdict {
			t.Errorf("%+v: got %q, %q", c, ratio, verdict)
		}
	}
}

func TestGreatestDifferenceSeesMissingCells(t *testing.T) {
	got, err := greatestDifference(`{"doc":"texts/a.txt","term":"tea","weight":1}`, "a.txt\ttea\t1\na.txt\trum\t0.25\n")
	if got != 0.25 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCacheLeavesOthersFilesAlone(t *testing.T) {
	b := bench{work: t.TempDir()}
	theirs := filepath.Join(b.work, "articles")
	if err := os.Mkdir(theirs, 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := b.cached("articles", "recipe", func(string) error { return nil }); err == nil {
		t.Error("a folder that the benchmark did not make was replaced")
	}
}
