package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
)

func TestTextIsExactUnlessOnATerminal(t *testing.T) {
	const text = "a\x1b[2J\r\nb"
	a := &ask.Answer{Text: func(write func(ask.Style, string)) error { write(ask.Plain, text); return nil }}
	for want, look := range map[string]table.Options{text: {}, "a␛[2J\nb\n": {Width: 80, Color: true}} {
		var got strings.Builder
		if err := renderText(&got, a, look); err != nil || got.String() != want {
			t.Errorf("with %+v: got %q, %v; want %q", look, got.String(), err, want)
		}
	}
}

func TestFailurePartWayLeavesOldOutput(t *testing.T) {
	dir := t.TempDir()
	o := output{path: filepath.Join(dir, "out.csv")}
	if err := os.WriteFile(o.path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	a := &ask.Answer{Columns: []table.Column{{Name: "n"}}, Rows: func(emit ask.Emit) error {
		for n := range 100_000 {
			if err := emit(table.Int(n)); err != nil {
				return err
			}
		}
		return broken
	}}
	if err := o.write(t.Context(), a, table.CSV, &guard{inputs: func() inputs { return inputs{} }, bySize: func() map[int64][]string { return nil }}); !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
	text, _ := os.ReadFile(o.path)
	if entries, _ := os.ReadDir(dir); string(text) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %.20q, among %v", text, entries)
	}
}

func TestFileNamesAreSafeAndDistinct(t *testing.T) {
	pieces := []string{"a", "A", "/", "..", `\`, ":", "~2", "é", "e\u0301", ".txt", "con", "\x00", "\xff", " ", strings.Repeat("語", 70)}
	rapid.Check(t, func(t *rapid.T) {
		names, seen := fileNames{}, map[string]bool{}
		for _, id := range rapid.SliceOf(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4)).Draw(t, "ids") {
			name := strings.ToLower(names.of(strings.Join(id, "")))
			if seen[name] || name == "" || name[0] == '.' || name == "con" || len(name) > 200 || strings.ContainsAny(name, "/\\:\x00 \u0301") {
				t.Fatalf("%q is named %q", id, name)
			}
			seen[name] = true
		}
	})
}
