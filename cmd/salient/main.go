// Salient searches a collection of texts, and tells what is in it.
// Run salient --help, or see docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

// version is set for a release, by -ldflags "-X main.version=1.2.3".
var version string

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("some files could not be read")

func main() {
	// Most commands end before a collection would repay its cost.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
	os.Exit(run(os.Args[1:]))
}

// run runs a command line and returns its exit status.
func run(args []string) int {
	err := newRoot(args).Execute()
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case errors.Is(err, errReported):
		return 1
	case errors.Is(err, context.Canceled):
		say("salient: ", "interrupted")
		return 130
	}
	say("salient: ", err.Error())
	if errors.Is(err, query.ErrUsage) {
		return 2
	}
	return 1
}

// A command is one that salient has. Its flags are declared only if it is named.
type command struct {
	use, summary, help, example string
	// full names the groups of shared flags that its help spells out.
	full []string
	// hidden leaves it out of help.
	hidden bool
	bind   func(*ask.Flags) func(ctx context.Context, args []string) error
}

func commands() []command {
	all := []command{indexCommand()}
	for _, q := range ask.Questions() {
		all = append(all, questionCommand(q))
	}
	return append(all, serveCommand(), checkCommand(), pipeCommand())
}

func newRoot(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:     "salient COMMAND",
		Long:    rootHelp,
		Example: rootExample,
		Args:    unknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asked, _ := cmd.Flags().GetBool("version"); asked {
				_, err := fmt.Println("salient", currentVersion())
				return err
			}
			return cmd.Help()
		},
		SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
	}
	root.Flags().Bool("version", false, "print the version")
	root.SetArgs(args)
	root.SetHelpFunc(printHelp)
	root.SetHelpCommand(helpCommand())
	root.SetFlagErrorFunc(explainFlagError)
	for _, c := range commands() {
		cmd := &cobra.Command{
			Use: c.use, Short: c.summary, Long: c.help, Example: c.example, Hidden: c.hidden,
			Annotations: map[string]string{"full": strings.Join(c.full, ",")},
			Run:         func(*cobra.Command, []string) {}, // so that it is listed
		}
		if slices.Contains(args, cmd.Name()) {
			run := c.bind(ask.NewFlags(cmd.Flags()))
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				if err := findSaved(cmd.Flags().Lookup("index")); err != nil {
					return err
				}
				return explainFailure(cmd, run(cmd.Context(), args))
			}
			if strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
				completeValues(cmd)
			}
		}
		root.AddCommand(cmd)
	}
	root.AddCommand(completionCommand())
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}

// interruptible returns a context that Ctrl-C cancels, for work that has
// something to clear away. A second Ctrl-C ends the program at once.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
