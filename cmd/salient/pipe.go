package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/cmd/salient/internal/pipe"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// pipeCommand is the child process of the Python package.
func pipeCommand() command {
	return command{
		use: "pipe", hidden: true,
		summary: "Hold a corpus for the Python package",
		help:    "Hold a corpus for the Python package, and answer it on standard input and output.",
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			describe := f.Bool("describe", false, "print the questions and their keywords, as JSON")
			return func(ctx context.Context, _ []string) error {
				if *describe {
					return json.NewEncoder(os.Stdout).Encode(describeMethods())
				}
				return servePython(ctx)
			}
		},
	}
}

func servePython(ctx context.Context) (err error) {
	// Python says when to stop. If it dies, there may still be a half-written index to clear away.
	signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	in, out := os.Stdin, os.Stdout
	os.Stdin, err = os.Open(os.DevNull) // so that a path of - cannot read the conversation
	if err != nil {
		return err
	}
	s, words := &session{questions: ask.Questions()}, pythonWording()
	return pipe.Serve(ctx, in, out, func(ctx context.Context, c *pipe.Call) *pipe.Reply {
		reply, err := s.answer(ctx, c)
		if err != nil {
			reply = pipe.Failure(err)
		}
		return words.Reply(reply)
	})
}

// A session is one corpus, held for Python.
type session struct {
	questions []ask.Question

	ix     *index.Index
	stored *index.Index // the same, if it is in a file
	marks  *marks.Book  // nil unless it is
	name   string       // for the record in a chart
	recent ask.Recent
}

func (s *session) answer(ctx context.Context, c *pipe.Call) (*pipe.Reply, error) {
	if err := errors.Join(ctx.Err(), os.Chdir(c.Dir())); err != nil {
		return nil, err
	}
	switch c.Do {
	case "open":
		return s.open(ctx, c.Paths()[0], nil)
	case "index":
		return s.index(ctx, c)
	}
	i := slices.IndexFunc(s.questions, func(q ask.Question) bool { return q.Name == c.Do })
	if i < 0 || s.ix == nil {
		return nil, fmt.Errorf("the program cannot answer %s(); install the package again", c.Do)
	}
	return s.ask(ctx, &s.questions[i], c)
}

func (s *session) ask(ctx context.Context, q *ask.Question, c *pipe.Call) (*pipe.Reply, error) {
	keywords, form, in := bindQuestion(q)
	request, err := keywords.Ask(q, c)
	if err != nil {
		return nil, err
	}
	request.Version, request.Corpus = currentVersion(), s.name
	if s.marks != nil {
		request.Marks = s.marks.Marks
	}
	if err := form.Check(request); err != nil {
		return nil, err
	}
	corpus, err := s.under(ctx, in)
	if err != nil {
		return nil, err
	}
	a, err := form.Ask(ctx, ask.Local(corpus, s.stored), request)
	if err != nil {
		return nil, err
	}
	if form.WantsMethod() {
		return &pipe.Reply{Is: "text", Text: a.Statement()}, nil
	}
	reply, err := pipe.Answer(ctx, a, request.Format)
	reply.Notes = slices.Concat(corpus.Notes(), reply.Notes)
	reply.Grouped = corpus.Settings().GroupBy != ""
	return reply, err
}

// under returns the corpus under a question's settings.
func (s *session) under(ctx context.Context, in *input) (*query.Corpus, error) {
	meta, err := in.reading.meta(ctx, false)
	if err != nil {
		return nil, err
	}
	if given := slices.DeleteFunc(in.reading.changed(), isEncoding); len(given) > 0 {
		return nil, ask.Usagef("--%s says how to read the texts; give it to salient index", given[0])
	}
	settings, err := in.settings.Over(query.Defaults(s.ix))
	if err != nil {
		return nil, err
	}
	settings.Meta, settings.ModelServer = meta, in.modelServer()
	if s.marks != nil {
		tags, err := in.tags(ctx, s.marks)
		if err != nil {
			return nil, err
		}
		settings.Meta = slices.Concat(meta, tags)
	}
	return s.recent.Corpus(ctx, s.ix, settings)
}

func isEncoding(flag string) bool { return flag == "encoding" }

func newKeywords(name string) pipe.Keywords {
	f := ask.NewFlags(pflag.NewFlagSet(name, pflag.ContinueOnError))
	return pipe.Keywords{
		Flags: f, Choices: choicesOf,
		Near: func(name string) []string { return nearFlags(f.FlagSet, name) },
	}
}

func choicesOf(flag *pflag.Flag) []string { return valuesOf("", flag) }

// bindQuestion declares a question's flags, but for those of the index and the output.
func bindQuestion(q *ask.Question) (pipe.Keywords, *ask.Form, *input) {
	keywords := newKeywords(q.Name)
	in := &input{reading: bindReading(keywords.Flags), everyField: q.Name == "info"}
	form := q.Form(keywords.Flags)
	in.bindModelServerIfRanked(keywords.Flags)
	in.settings = ask.BindSettings(keywords.Flags)
	return keywords, form, in
}

// pythonWording knows every keyword that Python has.
func pythonWording() pipe.Wording {
	keywords, _ := bindIndexer()
	all := keywords.Flags.FlagSet
	for _, q := range ask.Questions() {
		keywords, _, _ := bindQuestion(&q)
		all.AddFlagSet(keywords.Flags.FlagSet)
	}
	return pipe.Wording{Flags: all, Choices: choicesOf}
}

// describeMethods returns index, and then each question.
func describeMethods() []pipe.Method {
	words := pythonWording()
	keywords, _ := bindIndexer()
	methods := []pipe.Method{{Name: "index", Keywords: keywords.Describe(words, func(*pflag.Flag) bool { return true })}}
	for _, q := range ask.Questions() {
		keywords, _, _ := bindQuestion(&q)
		methods = append(methods, keywords.DescribeQuestion(words, &q, func(flag *pflag.Flag) bool {
			return ask.GroupOf(flag) != readingFlags || flag.Name == "meta" || isEncoding(flag.Name)
		}))
	}
	return methods
}
