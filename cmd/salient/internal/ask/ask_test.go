package ask

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/query"
)

func TestFlagsNameNoFileUnlessFilesCanBeRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stop.txt")
	if err := os.WriteFile(path, []byte("tea"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, q := range Questions() {
		flags := NewFlags(pflag.NewFlagSet(q.Name, pflag.ContinueOnError))
		q.Form(flags)
		settings := BindSettings(flags)
		flags.VisitAll(func(flag *pflag.Flag) {
			if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" || kind == "DIR" {
				t.Errorf("%s has --%s %s", q.Name, flag.Name, kind)
			}
		})
		if err := flags.Set("stop", path); err != nil {
			t.Fatal(err)
		}
		if _, err := settings.Over(query.Settings{}); !errors.Is(err, query.ErrUsage) {
			t.Errorf("%s took a file for --stop: %v", q.Name, err)
		}
	}
}

func TestParseBatch(t *testing.T) {
	const withIDs = `301=harbour 302="old lamp"`
	for _, c := range []struct{ name, text, want string }{
		{"q.txt", "tea\r\n\r\nrum and tax\r\n", "1=tea 3=rum and tax"},
		{"q.txt", "{braces} are prose", "1={braces} are prose"},
		{"q.txt", "\ttea\t\n1914, war", "1=tea 2=1914, war"},
		{"q.csv", "tea, rum\n\"old lamp\"", `1=tea, rum 2="old lamp"`},
		{"-", `{"_id": "a", "id": "b", "text": "x"}` + "\n" + `{"id": 12345678901234567890, "text": "y"}` + "\n" + `{"text": "z"}`,
			"a=x 12345678901234567890=y 3=z"},
		{"-", "301\tharbour\r\n\r\n302\t\"old lamp\"\t\r\n", withIDs},
		{"q.tsv", "Query\tnotes\tQID\nharbour\t\t301\n\"\"\"old lamp\"\"\"\tdim\t302", withIDs},
		{"q.CSV", "id;query\n301;harbour\n302;\"\"\"old lamp\"\"\"", withIDs},
		{"-", "My queries\nsep=,\nid,text\n301,harbour\n302,\"\"\"old lamp\"\"\"", withIDs},
		{"q.tsv", "\"301\"\t\"harbour\"\n302\t\"old lamp\"", withIDs},
		{"q.csv", "301, harbour\n302,\"\"\"old lamp\"\"\"", withIDs},
		{"topics", "\n<top>\n<num> Number: 301\n<title> harbour\n<desc> Ships\n</top>\n" +
			"<TOP><NUM>302</NUM><TITLE>\"old\n lamp\"</TITLE></TOP>", withIDs},
		{"q.tsv", "301\tharbour\nlamp", "line 2 needs an id and a query"},
		{"q.tsv", "301\tharbour\n301\tlamp", "lines 1 and 2 have the same id"},
		{"q.csv", "301,harbour\n302,old, lamp", "line 2 has more columns"},
		{"q.csv", "301,\"harbour\n302,lamp", "line 1 has a quote"},
		{"topics", "<top><num>1<title>a\n<top><num>2", "line 2 needs a <num> and a <title>"},
	} {
		queries, err := parseBatch(c.name, c.text)
		var got []string
		for _, q := range queries {
			got = append(got, q.id+"="+q.text)
		}
		if strings.Join(got, " ") != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q: got %q, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func FuzzParseBatch(f *testing.F) {
	f.Add("id\ttext\n1,2\ta")
	f.Add("<top><num>1<title>a")
	f.Add("tea\n\nrum")
	f.Add(`{"_id": 2, "text": "a"}` + "\n" + `{"text": "b"}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"q.txt", "q.csv"} {
			queries, _ := parseBatch(name, text)
			seen := map[string]bool{"": true}
			for _, q := range queries {
				if seen[q.id] {
					t.Fatalf("the id %q is empty or repeated", q.id)
				}
				seen[q.id] = true
			}
		}
	})
}

func TestEachQuestionHasAnExample(t *testing.T) {
	for _, q := range Questions() {
		if !strings.Contains(q.Example, "salient "+q.Name) {
			t.Errorf("%s has no example of itself", q.Name)
		}
	}
}
