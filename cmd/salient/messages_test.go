package main

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
)

// libraryStrings returns the string literals in the library's code, each with its place.
func libraryStrings(t *testing.T) map[string]token.Position {
	t.Helper()
	found, files := map[string]token.Position{}, token.NewFileSet()
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		if filepath.Base(filepath.Dir(path)) == "program" { // its flags are other programs'
			return nil
		}
		source, err := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(files.AddFile(path, -1, len(source)), source, nil, 0)
		for at, kind, literal := s.Scan(); kind != token.EOF; at, kind, literal = s.Scan() {
			if kind == token.STRING {
				text, _ := strconv.Unquote(literal)
				found[text] = files.Position(at)
			}
		}
		return err
	}
	for _, dir := range []string{"corpus", "index", "query", "store"} {
		if err := filepath.WalkDir(filepath.Join("..", "..", dir), visit); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestLibraryNamesOptionsThatHaveFlags(t *testing.T) {
	flags := map[string]bool{}
	for _, c := range commands() {
		f := ask.NewFlags(pflag.NewFlagSet(c.use, pflag.ContinueOnError))
		c.bind(f)
		f.VisitAll(func(flag *pflag.Flag) { flags[flag.Name] = true })
	}
	commandLine := regexp.MustCompile(`salient [a-z]+ (%s )?--[^;,]*`) // a whole one may be suggested
	flag := regexp.MustCompile(`(^|[ (])--[a-z]{2}|with -[a-z]\b`)
	misspelt := regexp.MustCompile("`[\\w.]*[A-Z][\\w.]*`")
	named := 0
	for text, at := range libraryStrings(t) {
		if flag.MatchString(commandLine.ReplaceAllString(text, "")) {
			t.Errorf("%s: %q names a flag; name the option, as in `Settings.GroupBy`", at, text)
		}
		rest := ask.Reword(text, func(name string) string {
			named++
			if !flags[name] {
				t.Errorf("%s: %q names an option, but no command has --%s", at, text, name)
			}
			return name
		})
		if misspelt.MatchString(rest) {
			t.Errorf("%s: %q names an option without its type, as in `Settings.GroupBy`", at, text)
		}
	}
	if named == 0 {
		t.Error("no message names an option")
	}
}

func TestWithFlagsLeavesOtherTextAlone(t *testing.T) {
	got := ask.WithFlags("`fmt.Println` and `Stop` in Options.PDF; give `Settings.Analysis.MinDF` or `TermsOptions.Docs`")
	if want := "`fmt.Println` and `Stop` in Options.PDF; give --min-df or --doc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
