//go:build manual

package main

import (
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// With the tag "manual", the program only writes a manual page for each command
// into the folder that it is given. The tag keeps cobra/doc out of a release.
func init() {
	var names []string
	for _, cmd := range newRoot(nil).Commands() {
		names = append(names, cmd.Name())
	}
	root := newRoot(names) // only a command that is named has its flags declared
	root.Short = "Index, search and compare a corpus of texts"
	root.DisableAutoGenTag = true
	for _, cmd := range append(root.Commands(), root) {
		toMarkdown(cmd)
	}
	header := &doc.GenManHeader{Section: "1", Source: "salient " + currentVersion(), Manual: "User Commands"}
	if err := doc.GenManTree(root, header, os.Args[1]); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// toMarkdown rewrites a command's help, which cobra/doc reads as Markdown, so
// that a wildcard is not emphasis and an indented table keeps its shape.
func toMarkdown(cmd *cobra.Command) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "~", `\~`, "`", "").Replace
	var long strings.Builder
	inTable := false
	for line := range strings.Lines(cmd.Long) {
		indented := strings.HasPrefix(line, "  ")
		if indented != inTable {
			long.WriteString("\n")
		}
		inTable = indented
		if indented {
			long.WriteString("  " + line)
		} else {
			long.WriteString(escape(line))
		}
	}
	cmd.Long = long.String()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = escape(flag.Usage) })
}
