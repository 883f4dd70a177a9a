package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
)

const (
	rootHelp = `Salient searches a collection of texts, and tells what is in it: how its words
are used, what its texts are about, and which of them are alike.

A command reads the files and folders that it is given, or else the index.`

	rootExample = `salient index --sample           # or your own: salient index letters/
salient search 'nobel prize'
salient terms --doc '*curie' -o curie.html`

	helpWidth = 80

	readingFlags = "Reading files"
	clusterGroup = "With the URL of an OpenSearch index for -i"
)

// A chapter is a heading in the list of commands.
type chapter struct {
	heading  string
	commands []string
}

// chapters puts each command under the question that a reader brings to it.
// The page (internal/web/static/views.js) and the manual use the same questions.
func chapters() []chapter {
	return []chapter{
		{"To begin:", []string{"serve", "index"}},
		{"What is here?", []string{"info", "vocab", "show"}},
		{"Which texts speak of it?", []string{"search"}},
		{"How is a word used?", []string{"kwic", "collocates", "trend"}},
		{"What are they about?", []string{"topics", "terms", "summary"}},
		{"How do they differ?", []string{"compare"}},
		{"Which are alike?", []string{"similar", "style", "reuse", "duplicates"}},
		{"What have I kept?", []string{"marks"}},
		{"Other commands:", []string{"matrix", "check", "completion"}},
	}
}

// commandList returns the root's commands, a line each, in their chapters.
func commandList(root *cobra.Command) string {
	var list strings.Builder
	for _, c := range chapters() {
		fmt.Fprintf(&list, "\n%s\n", c.heading)
		for _, name := range c.commands {
			cmd, _, _ := root.Find([]string{name})
			fmt.Fprintf(&list, "  %-12s%s\n", name, cmd.Short)
		}
	}
	return list.String()
}

// A topic is a group of flags that most commands share. A command's help only
// names them, which leaves its own flags in sight.
type topic struct{ name, group, help, example string }

func topics() []topic {
	return []topic{
		{"reading", readingFlags, "These flags say how files become documents. An index remembers them.",
			"salient index reviews.csv --text review --id ref\nsalient terms emma.txt --split '^CHAPTER'"},
		{"words", ask.WordFlags, "These flags say how text becomes terms. They work on an existing index, and\n" +
			"given to salient index they become its defaults.",
			"salient terms --stem none --ngram 1-2 --exclude mr,mrs"},
		{"weights", ask.WeightFlags, "These flags choose the formulas. They work on an existing index, and given to\n" +
			"salient index they become its defaults.",
			"salient terms --tf log --idf smooth --norm l2"},
		{"documents", ask.DocumentFlags,
			"These flags choose and group documents. In search and kwic they only filter the\n" +
				"hits. Elsewhere the documents that are kept are the corpus.",
			"salient terms --where 'year>=1950' --group-by party"},
	}
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND|TOPIC]", Short: "Explain a command or a topic",
		Example: "salient help search\nsalient help words",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
			for _, sub := range cmd.Root().Commands() {
				if sub.IsAvailableCommand() {
					names = append(names, sub.Name())
				}
			}
			for _, t := range topics() {
				names = append(names, t.name)
			}
			return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, t := range topics() {
				if slices.Contains(args, t.name) {
					flags := ask.NewFlags(pflag.NewFlagSet(t.name, pflag.ContinueOnError))
					bindReading(flags)
					ask.BindSettings(flags)
					usage := flagsOf(flags.FlagSet, t.group).FlagUsagesWrapped(helpWidth)
					_, err := fmt.Printf("%s\n\n%s:\n%s\nExamples:\n%s\n", t.help, t.group, usage, indent(t.example))
					return err
				}
			}
			about, rest, _ := cmd.Root().Find(args) // what it cannot find is left in rest
			if err := unknownCommand(cmd.Root(), rest); err != nil {
				return err
			}
			return about.Help()
		},
	}
}

func printHelp(cmd *cobra.Command, _ []string) {
	var b strings.Builder
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&b, "\n%s:\n%s\n", heading, strings.TrimRight(body, "\n"))
		}
	}
	if cmd.Long == "" {
		cmd.Long = cmd.Short + "."
	}
	b.WriteString(strings.TrimSpace(cmd.Long) + "\n")
	section("Usage", indent(cmd.UseLine()))
	if !cmd.HasParent() {
		b.WriteString(commandList(cmd))
	}
	section("Flags", flagsOf(cmd.Flags(), "").FlagUsagesWrapped(helpWidth))
	for _, group := range []string{ask.OutputFlags, clusterGroup} {
		section(group, flagsOf(cmd.Flags(), group).FlagUsagesWrapped(helpWidth))
	}
	var names []string
	for _, t := range topics() {
		names = append(names, t.name)
		if flags := flagsOf(cmd.Flags(), t.group); strings.Contains(cmd.Annotations["full"], t.group) {
			section(t.group, flags.FlagUsagesWrapped(helpWidth))
		} else {
			section(t.group+" (see salient help "+t.name+")", flagNames(flags))
		}
	}
	if !cmd.HasParent() {
		section("More help", indent("salient help COMMAND\nsalient help "+strings.Join(names, "|")))
	}
	if cmd.Example != "" {
		section("Examples", indent(cmd.Example))
	}
	fmt.Print(b.String())
}

func flagsOf(all *pflag.FlagSet, group string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(group, pflag.ContinueOnError)
	flags.SortFlags = false
	all.VisitAll(func(flag *pflag.Flag) {
		if ask.GroupOf(flag) == group && flag.Name != "help" {
			flags.AddFlag(flag)
		}
	})
	return flags
}

// flagNames lists flags by name alone.
func flagNames(flags *pflag.FlagSet) string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return wrap(names, helpWidth)
}

// wrap sets words in indented lines.
func wrap(words []string, width int) string {
	var text strings.Builder
	used := 0
	for _, word := range words {
		size := utf8.RuneCountInString(word)
		if used > 0 && used+1+size > width {
			text.WriteByte('\n')
			used = 0
		}
		if used == 0 {
			text.WriteByte(' ')
			used++
		}
		text.WriteString(" " + word)
		used += 1 + size
	}
	return text.String()
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
