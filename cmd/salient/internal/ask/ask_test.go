package ask

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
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

func TestParseTopics(t *testing.T) {
	for text, want := range map[string][]topic{
		"tea\r\n\r\nrum and tax\r\n": {{"1", "tea"}, {"3", "rum and tax"}},
		"{braces} are prose":         {{"1", "{braces} are prose"}},
		`{"_id": "a", "id": "b", "text": "x"}` + "\n" + `{"id": 12345678901234567890, "text": "y"}` + "\n" + `{"text": "z"}`: {
			{"a", "x"}, {"12345678901234567890", "y"}, {"3", "z"},
		},
	} {
		if got, err := parseTopics(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func FuzzParseTopics(f *testing.F) {
	f.Add("tea\n\nrum")
	f.Add(`{"_id": 2, "text": "a"}` + "\n" + `{"text": "b"}`)
	f.Fuzz(func(t *testing.T, text string) {
		topics, _ := parseTopics(text)
		seen := map[string]bool{"": true}
		for _, topic := range topics {
			if seen[topic.id] {
				t.Fatalf("the id %q is empty or repeated", topic.id)
			}
			seen[topic.id] = true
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
