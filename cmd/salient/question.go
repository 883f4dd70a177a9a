package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/cluster"
)

// questionCommand returns the command that asks q.
func questionCommand(q ask.Question) command {
	return command{
		use:     strings.TrimSpace(q.Name+" "+q.Argument) + " [PATH...]",
		summary: q.Summary, help: q.Help, example: q.Example,
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			c := &question{Question: q, flags: f}
			c.unstemmed = slices.Contains(q.Ignores, "stop") && slices.Contains(q.Ignores, "stem")
			c.everyField = q.Name == "info"
			c.reading = bindReading(f)
			c.form = q.Form(f)
			f.Group(ask.OutputFlags, func() { c.indexPath, c.output = bindIndex(f), bindOutput(f, &q) })
			c.bindModelServerIfRanked(f)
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
	request.Argument, request.Version = argument, currentVersion()
	request.Progress = stepsBar
	request.Corpus = corpusName(*q.indexPath, paths)
	if err := q.form.Check(request); err != nil {
		return err
	}
	if cluster.IsAddress(*q.indexPath) && len(paths) == 0 {
		return q.askCluster(ctx, request)
	}
	c, err := q.open(ctx, paths)
	if err != nil {
		return err
	}
	if c.marks != nil {
		request.Marks = c.marks.Marks
	}
	if request.Saved {
		var stop context.CancelFunc
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	if err := q.answer(ctx, ask.Local(c.Corpus, c.stored), request, newGuard(&q.input, c)); err != nil {
		return err
	}
	if len(paths) == 1 && c.Len() == 1 && q.flags.Lookup("doc") != nil && q.Name != "show" {
		sayNotes(aloneButIndexed(*q.indexPath, paths[0]))
	}
	if c.failed {
		return errReported
	}
	return nil
}

// answer asks the question, and writes the answer and its notes. With --method
// the statement goes to standard output, and the results only to a file.
func (q *question) answer(ctx context.Context, c ask.Corpus, r ask.Request, g *guard) error {
	onlyMethod := q.form.WantsMethod() && !r.Saved
	if onlyMethod && slices.Contains(q.Formats, r.Format) {
		return ask.Usagef("a statement of method cannot be written as %s; leave out --format, or add -o FILE", r.Format)
	}
	a, err := q.form.Ask(ctx, c, r)
	if err != nil {
		return err
	}
	if err := q.reading.unusedEncoding(); err != nil {
		return err
	}
	if onlyMethod {
		a = a.MethodTable()
	}
	a.Notes = slices.Concat(c.Notes(), a.Notes)
	if err := q.output.write(ctx, a, r.Format, g); err != nil {
		return err
	}
	sayNotes(a.Notes)
	// A table on a terminal ends with the same words.
	onScreen := !r.Saved && r.Format == table.Readable && isTerminal(os.Stdout)
	if a.Cut != "" && !onScreen {
		say("note: ", a.Cut)
	}
	if q.form.WantsMethod() && r.Saved {
		return render(os.Stdout, a.MethodTable(), table.Readable)
	}
	return nil
}

// corpusName names what a question reads, without its folders or its host.
func corpusName(indexPath string, paths []string) string {
	if len(paths) == 0 {
		return filepath.Base(indexPath)
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
		if path == "-" {
			names[i] = "standard input"
		}
	}
	return wording.Some(names, 3)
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
