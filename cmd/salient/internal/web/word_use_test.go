package web

import (
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

func TestWordUseWithTheServersOwnTable(t *testing.T) {
	o := stored(t, []corpus.Document{
		{ID: "a", Text: "so she was tired, and he was angry"},
		{ID: "b", Text: "then she was tired of Darcy"},
	})
	coding := &corpus.FieldTable{Name: "/home/ann/coding.csv", Columns: []string{"year", "who"}, Rows: []corpus.FieldRow{
		{ID: "a", Fields: []corpus.Field{{Name: "year", Value: "1811"}, {Name: "who", Value: "ann"}}},
		{ID: "b", Fields: []corpus.Field{{Name: "year", Value: "1825"}, {Name: "who", Value: "bo"}}},
	}}
	o.Settings = func(s query.Settings) (query.Settings, error) {
		s.Meta = []*corpus.FieldTable{coding}
		return s, nil
	}
	s := start(t, o)
	for path, want := range map[string]string{
		"kwic?q=%22she+was+*%22&tally&format=csv":                "she was tired,2,2\n",
		"kwic?q=she%7Che&format=svg":                             `data-term="he" data-doc="a"`,
		"collocates?q=she&against=he&window=0,2&format=csv":      "\ntired,2,0,",
		"vocab?sort=dp&n=1&format=csv":                           "mean,dp\ntired,",
		"vocab?names=drop":                                       "dropped 1 name",
		"compare?target=who%3Dann&sort=log_ratio&n=1&format=csv": "\nand,1,0,",
		"trend?q=tired&by=decade&lines=who&smooth=3&format=csv":  "\n1810,ann,tired,1,8,125000,1,125000\n",
	} {
		if r := s.get("/api/" + path); r.status != 200 || !strings.Contains(r.body, want) {
			t.Errorf("%s: %d %.600s, want %q", path, r.status, r.body, want)
		}
	}
	coding = &corpus.FieldTable{Name: coding.Name, Columns: coding.Columns, Rows: coding.Rows[:1]}
	if r := start(t, o).get("/api/vocab"); !strings.Contains(r.body, "coding.csv has no row") || strings.Contains(r.body, "/home") {
		t.Errorf("the note on a missing row should name the table without its folders: %s", r.body)
	}
}
