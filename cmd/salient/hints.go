package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/cluster"
	"github.com/salient-search/salient/store"
)

// unknownCommand refuses any word that is left where a command should be.
func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := "salient --help lists the commands"
	if args[0] == "version" {
		hint = "run salient --version"
	} else if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		hint = "did you mean " + strings.Join(near, " or ") + "?"
	} else if _, err := os.Stat(args[0]); err == nil {
		hint = "to index it, run salient index " + ask.Quote(args[0])
	}
	return ask.Usagef("no command %q; %s", args[0], hint)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if !cmd.HasParent() {
		if err := unknownCommand(cmd, cmd.Flags().Args()); err != nil {
			return err
		}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return cmp.Or(dashedWord(cmd, invalid.GetFlag(), invalid.GetValue()),
			ask.Usagef("--%s cannot be %q; %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap()))
	}
	hint := cmd.CommandPath() + " --help lists the flags"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			if cmd.Flags().Lookup(short) != nil {
				hint = "did you mean --" + short + "?"
			} else if takesQuery(cmd) {
				hint = dashHint(cmd)
			}
			return ask.Usagef("no flag -%s; %s", short, hint)
		}
		if name == "doc" && cmd.Flags().Lookup("where") != nil {
			hint = "to keep one document, give --where doc=ID or --where file=NAME"
		} else if near := nearFlags(cmd.Flags(), name); len(near) > 0 {
			hint = "did you mean --" + strings.Join(near, " or --") + "?"
		}
		return ask.Usagef("no flag --%s; %s", name, hint)
	}
	return ask.Usagef("%w; %s", err, hint)
}

// nearFlags returns the flags that name may be a slip for. cobra's measure of
// nearness is only to be had for commands.
func nearFlags(flags *pflag.FlagSet, name string) []string {
	names := &cobra.Command{SuggestionsMinimumDistance: min(2, len(name)/3)}
	elsewhere := map[string][]string{ // what other tools call them
		"limit":     {"top", "count", "num"},
		"stop":      {"stopwords", "stop-words"},
		"lang":      {"language"},
		"output":    {"out", "save"},
		"max-terms": {"max-features"},
		"ngram":     {"bigrams", "ngram-range"},
		"text":      {"column"},
		"where":     {"filter"},
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		names.AddCommand(&cobra.Command{Use: flag.Name, SuggestFor: elsewhere[flag.Name],
			Run: func(*cobra.Command, []string) {}})
	})
	return names.SuggestionsFor(name)
}

func takesQuery(cmd *cobra.Command) bool { return strings.Contains(cmd.Use, "QUERY") }

func dashHint(cmd *cobra.Command) string {
	return fmt.Sprintf("a query that starts with - goes after --, as in %s -- '-tax tea'", cmd.CommandPath())
}

// dashedWord explains a word of a query, such as -island, that was taken for a
// short flag and its value. It returns nil if the flag was not given so.
func dashedWord(cmd *cobra.Command, flag *pflag.Flag, value string) error {
	word := "-" + flag.Shorthand + value
	if !takesQuery(cmd) || flag.Shorthand == "" || strings.ContainsAny(value, "0123456789./") ||
		!slices.Contains(os.Args, word) {
		return nil
	}
	return ask.Usagef("%q was read as the flag -%s; %s", word, flag.Shorthand, dashHint(cmd))
}

// explainFailure looks for a slip in the flags of a command that has failed.
func explainFailure(cmd *cobra.Command, err error) error {
	if err != nil && !errors.Is(err, errReported) {
		cmd.Flags().Visit(func(flag *pflag.Flag) { err = cmp.Or(dashedWord(cmd, flag, flag.Value.String()), err) })
	}
	return err
}

// isIndex reports whether the file at path is an index.
func isIndex(path string) bool {
	file, err := store.Open(path) // which converts no earlier format
	if err == nil {
		_ = file.Close()
	}
	return err == nil
}

// indexAsPath refuses an index that was given as a file to read.
func indexAsPath(paths []string) error {
	if slices.ContainsFunc(paths, cluster.IsAddress) { // not quoted, as it may hold a password
		return ask.Usagef("a URL is not a file to read; if it is an index in a cluster, give it after -i")
	}
	// Thousands of files may be named, and an index is seldom one of many.
	if i := slices.IndexFunc(paths[:min(len(paths), 3)], isIndex); i >= 0 {
		return ask.Usagef("%s is an index, not a file to read; give it as -i %s", paths[i], ask.Quote(paths[i]))
	}
	return nil
}

// strayWords explains arguments that were taken for paths but look like words:
// the rest of a query that was not quoted, or the name of a document.
func strayWords(q *ask.Question, flags *ask.Flags, argument string, paths []string) error {
	for i, path := range paths {
		if _, err := os.Lstat(path); path == "-" || !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		at := slices.Index(os.Args, path)
		switch {
		case strings.TrimLeft(path, "–—") != path:
			return ask.Usagef("%s starts with a dash, as word processors write it; "+
				"type a flag with plain hyphens, as in -n or --format", path)
		case at > 0 && strings.HasSuffix(os.Args[at-1], ","):
			return ask.Usagef("%s: no such file or folder; "+
				"if it is part of a list, leave out the space after the comma", path)
		case strings.ContainsAny(path, `/\`):
		case argument != "" && !strings.Contains(strings.TrimRight(path, "."), "."):
			words := append([]string{argument}, paths[:i]...)
			for _, word := range paths[i:] {
				if _, err := os.Lstat(word); err == nil {
					break
				}
				words = append(words, word)
			}
			return ask.Usagef("%s: no such file or folder; if it is part of the query, quote the whole: salient %s %s",
				path, q.Name, ask.Quote(strings.Join(words, " ")))
		case flags.Lookup("doc") != nil && exists(flags.Lookup("index").Value.String()):
			return fmt.Errorf("%s: no such file or folder; for a document of the index, give --doc %s", path,
				ask.Quote(path))
		}
	}
	return nil
}

// aloneButIndexed returns a note if path is one file that the index holds, since
// the user may expect the statistics of the whole index.
func aloneButIndexed(indexPath, path string) []string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	ix, err := index.Open(indexPath)
	if err != nil {
		return nil
	}
	defer ix.Close()
	for _, s := range sourcesOf(ix) {
		if name := nameIn(s, info); name != "" && ix.Len() > 1 {
			return []string{fmt.Sprintf("%s is the whole corpus here; "+
				"to set it against the %s of %s, give --doc %s in place of the path",
				path, wording.Plural(ix.Len(), "document"), indexPath, ask.Quote(name))}
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
