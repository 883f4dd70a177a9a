package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// shownCommands returns the commands that a user is told of, each with its flags.
func shownCommands() []*cobra.Command {
	var names []string
	for _, cmd := range newRoot(nil).Commands() {
		names = append(names, cmd.Name())
	}
	return slices.DeleteFunc(slices.Clone(newRoot(names).Commands()), func(cmd *cobra.Command) bool { return cmd.Hidden })
}

func TestEveryCommandIsInOneChapter(t *testing.T) {
	var listed, all []string
	for _, c := range chapters() {
		listed = append(listed, c.commands...)
	}
	for _, cmd := range shownCommands() {
		all = append(all, cmd.Name())
	}
	slices.Sort(listed)
	slices.Sort(all)
	if !slices.Equal(listed, all) {
		t.Errorf("chapters lists %v, and the commands are %v", listed, all)
	}
}

func allDocs(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	pages, _ := filepath.Glob(repository + "/docs/*.md") // the pattern is valid
	for _, page := range pages {
		text.WriteString(readPage(t, page))
	}
	return text.String()
}

func TestEveryFlagIsDocumented(t *testing.T) {
	named := regexp.MustCompile(`--?[\w-]+`).FindAllString(allDocs(t), -1)
	for _, cmd := range shownCommands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !slices.Contains(named, "--"+flag.Name) && !slices.Contains(named, "-"+flag.Shorthand) {
				t.Errorf("no page names --%s of %s", flag.Name, cmd.Name())
			}
		})
	}
}

// Many examples need files that only their reader has. They cannot be run, but their flags must exist.
func TestExamplesHaveKnownFlags(t *testing.T) {
	var text strings.Builder
	for _, block := range regexp.MustCompile("(?s)```.*?```").FindAllString(allDocs(t), -1) {
		text.WriteString(block)
	}
	known := map[string]*pflag.FlagSet{}
	for _, cmd := range shownCommands() {
		known[cmd.Name()] = cmd.Flags()
		text.WriteString("\n" + cmd.Example)
	}
	for _, example := range regexp.MustCompile(`(?m)^(?:\$ )?salient ([a-z].*)`).FindAllStringSubmatch(text.String(), -1) {
		args := arguments(example[1])
		flags := known[args[0]]
		if flags == nil {
			t.Errorf("%s: no such command", example[0])
			continue
		}
		err := flags.ParseAll(args[1:], func(*pflag.Flag, string) error { return nil })
		if err != nil {
			t.Errorf("%s: %v", example[0], err)
		}
	}
}
