package main

import (
	"os"
	"strings"
	"testing"
)

func TestMatchingPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("in", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"top.txt", "in/a.txt", "in/B.TXT", "in/[1].txt", "in/.hidden.txt", "in/c.csv"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"*.txt":     "top.txt",
		"in/*.txt":  "in/B.TXT in/[1].txt in/a.txt",
		"in/?.csv":  "in/c.csv",
		"in/[1]*":   "in/[1].txt",
		"in/.*":     "in/.hidden.txt",
		"in/*.pdf":  "in/*.pdf",
		"gone/*":    "gone/*",
		"plain.txt": "plain.txt",
		"-":         "-",
	} {
		if got := strings.Join(matchingPaths(path), " "); got != want {
			t.Errorf("%s matches %s, want %s", path, got, want)
		}
	}
}
