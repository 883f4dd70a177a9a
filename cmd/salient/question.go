package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query/cluster"
)

// questionCommand returns the command that asks q.
func questionCommand(q ask.Question) command {
	return command{
		use:     strings.TrimSpace(q.Name+" "+q.Argument) + " [PATH...]",
		summary: q.Summary, help: q.Help, example: q.Example,
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			c := &question{Question: q, flags: f}
			c.reading = bindReading(f)
			c.form = q.Form(f)
			f.Group(outputFlags, func() { c.indexPath, c.output = bindIndex(f), bindOutput(f, &q) })
			c.settings = ask.BindSettings(f)
			return c.run
		},
	}
}

// A question is an ask.Question with all the flags of its command.
type question struct {
	ask.Question
	input
	flags  *ask.Flags
	form   *ask.Form
	output *output
}

func (q *question) run(ctx context.Context, args []string) error {
	argument, paths, err := q.split(args)
	if err != nil {
		return err
	}
	request, err := q.output.request()
	if err != nil {
		return err
	}
	if cluster.IsAddress(*q.indexPath) && len(paths) == 0 {
		return q.askCluster(ctx, argument, request)
	}
	c, err := q.open(ctx, paths)
	if err != nil {
		return err
	}
	request.Argument, request.Version = argument, currentVersion()
	if request.Saved {
		var stop context.CancelFunc
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	answer, err := q.form.Ask(ctx, ask.Local(c.Corpus, c.stored), request)
	if err != nil {
		return err
	}
	if err := q.output.write(ctx, answer, request.Format, newGuard(&q.input, c)); err != nil {
		return err
	}
	notes := slices.Concat(c.Notes(), answer.Notes)
	if len(paths) == 1 && c.Len() == 1 && q.flags.Lookup("doc") != nil && q.Name != "show" {
		notes = append(notes, aloneButIndexed(*q.indexPath, paths[0])...)
	}
	sayNotes(notes)
	if c.failed {
		return errReported
	}
	return nil
}

// split parts the question's own argument from the paths.
func (q *question) split(args []string) (argument string, paths []string, err error) {
	paths = args
	if q.Argument != "" && !q.flags.Changed(q.Instead) {
		if len(args) == 0 {
			example, _, _ := strings.Cut(q.Example, "\n")
			return "", nil, ask.Usagef("%s needs a %s; give one, as in %s", q.Name, strings.ToLower(q.Argument), example)
		}
		argument, paths = args[0], args[1:]
	}
	return argument, paths, cmp.Or(strayWords(&q.Question, q.flags, argument, paths), indexAsPath(paths))
}
