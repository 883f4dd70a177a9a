package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion SHELL", Short: "Print a script that lets Tab complete commands and flags",
		Long: `Print a script that lets Tab complete commands, flags and their values, in bash,
zsh, fish or powershell. Put your shell's line below in its start-up file. Bash
needs the package bash-completion, and zsh needs compinit to have run.`,
		Example: `source <(salient completion bash)
source <(salient completion zsh)
salient completion fish | source
salient completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch strings.ToLower(strings.Join(args, " ")) {
			case "bash":
				return cmd.Root().GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return cmd.Root().GenZshCompletion(os.Stdout)
			case "fish":
				return cmd.Root().GenFishCompletion(os.Stdout, true)
			case "powershell":
				return cmd.Root().GenPowerShellCompletionWithDesc(os.Stdout)
			}
			return ask.Usagef("completion needs a shell; give one of %s", strings.Join(cmd.ValidArgs, ", "))
		},
	}
}

// completeValues tells the shell what each of a command's flags takes.
func completeValues(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		var placeholder string
		placeholder, flag.Usage = pflag.UnquoteUsage(flag) // the shell shows the usage as it is
		complete := func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			values := startingWith(typed, valuesOf(cmd.Name(), flag))
			switch {
			case placeholder == "DIR":
				return nil, cobra.ShellCompDirectiveFilterDirs
			case strings.Contains(placeholder, "FILE"), placeholder == "SOURCE":
				return values, cobra.ShellCompDirectiveDefault
			}
			return values, cobra.ShellCompDirectiveNoFileComp
		}
		// The only errors are an unknown flag, and one registered twice.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete)
	})
}

// startingWith keeps the words that could complete what has been typed.
func startingWith(typed string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
}

// valuesOf returns the words that a command's flag knows.
func valuesOf(command string, flag *pflag.Flag) (values []string) {
	switch flag.Name {
	case "format":
		for _, q := range ask.Questions() {
			if q.Name == command {
				return formatNames(q.Offers())
			}
		}
	case "like":
		return query.Presets()
	case "stop":
		return append(analysis.Languages(), analysis.SnowballStop, analysis.None)
	case "lang":
		return append(analysis.Languages(), analysis.None)
	case "words":
		return spelled(analysis.Rules())
	case "numbers":
		return spelled(analysis.NumberWays())
	case "stem":
		return spelled(analysis.Stemmers())
	case "tf":
		return spelled(weight.TFs())
	case "idf":
		return spelled(weight.IDFs())
	case "split":
		return strings.Fields("line paragraph sentence")
	case "tables":
		return strings.Fields("rows whole")
	case "step":
		return strings.Fields("day month year decade")
	case "title":
		return []string{"first-line"}
	}
	// Other choices are their flag's type, as in fold|keep. Capitals are placeholders.
	if kind := flag.Value.Type(); strings.Contains(kind, "|") && kind == strings.ToLower(kind) {
		return strings.Split(kind, "|")
	}
	return nil
}

func spelled[T ~string](values []T) (words []string) {
	for _, v := range values {
		words = append(words, string(v))
	}
	return words
}
