package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

const defaultIndex = "salient.db"

// bindIndex declares -i.
func bindIndex(f *ask.Flags) *string {
	path := f.StringP("index", "i", "", "the index `FILE`, "+library.Prefix+"NAME for a corpus saved in the page, "+
		"or a cluster's URL (default $SALIENT_INDEX, or "+defaultIndex+")")
	*path = cmp.Or(os.Getenv("SALIENT_INDEX"), defaultIndex)
	return path
}

// findSaved makes -i saved:NAME the path of that corpus's index.
func findSaved(flag *pflag.Flag) error {
	if flag == nil || !strings.HasPrefix(flag.Value.String(), library.Prefix) {
		return nil
	}
	path, err := savedPath(flag.Value.String())
	if err != nil {
		return err
	}
	return flag.Value.Set(path)
}

// savedPath returns the path of the index that saved:NAME stands for, and any other path as it is.
func savedPath(path string) (string, error) {
	name, isSaved := strings.CutPrefix(path, library.Prefix)
	if !isSaved {
		return path, nil
	}
	saved, err := library.OfUser()
	if err != nil {
		return "", err
	}
	_, path, err = saved.Find(name)
	return path, err
}

// openIndex is index.OpenAndUpgrade, with the next step if there is no such file.
func openIndex(ctx context.Context, path string) (*index.Index, error) {
	if cluster.IsAddress(path) {
		return nil, unserved(path, "this command")
	}
	ix, note, err := index.OpenAndUpgrade(ctx, path)
	if note != "" {
		sayNotes([]string{note})
	}
	return ix, explainMissing(path, err)
}

// explainMissing gives the next step if err says that there is no index at path.
func explainMissing(path string, err error) error {
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case path == defaultIndex:
		return fmt.Errorf("there is no index %s in this folder; "+
			"make one with salient index PATH, name another with -i FILE, or give the files to read", path)
	}
	return fmt.Errorf("there is no index %s; check the name, or make it with salient index PATH -i %s", path,
		ask.Quote(path))
}

// An input holds the flags that say where a corpus is, and how to see it.
type input struct {
	indexPath *string
	reading   *reading
	settings  *ask.Settings
	// everyField says that all the fields will be listed, even those that no flag names.
	everyField bool
	// modelAddress is the value of --model-server.
	modelAddress string
	// unstemmed says that the question applies no stop list and no stems.
	unstemmed bool
}

// An opened corpus is one that questions can be asked of.
type opened struct {
	*query.Corpus
	stored  *index.Index    // nil if files were read on the spot
	built   *index.Index    // nil unless they were
	marks   *marks.Book     // nil unless it is stored
	sources []corpus.Source // those that were read on the spot
	failed  bool            // some could not be read
}

// open returns the corpus that the paths hold or, with none, the index. The
// index stays open until the program ends.
func (in *input) open(ctx context.Context, paths []string) (*opened, error) {
	if len(paths) > 0 {
		return in.read(ctx, paths)
	}
	meta, err := in.reading.meta(ctx, false)
	if err != nil {
		return nil, err
	}
	if err := in.reading.unused(); err != nil {
		return nil, err
	}
	ix, err := openIndex(ctx, *in.indexPath)
	if err != nil {
		return nil, err
	}
	settings, err := in.settings.Over(query.Defaults(ix))
	if err != nil {
		return nil, err
	}
	book := marks.Open(*in.indexPath, ix)
	tags, err := in.tags(ctx, book)
	if err != nil {
		return nil, err
	}
	settings.Meta = slices.Concat(meta, tags)
	settings.ModelServer = in.modelServer()
	c, err := query.New(ctx, ix, settings)
	return &opened{Corpus: c, stored: ix, marks: book}, err
}

// tags returns the field tag, if it may be needed.
func (in *input) tags(ctx context.Context, book *marks.Book) ([]*corpus.FieldTable, error) {
	named := in.everyField
	in.reading.flags.Visit(func(flag *pflag.Flag) {
		namesFile := flag.Name == "doc" || strings.Contains(flag.Usage, "`FILE`")
		named = named || !namesFile && marks.Named(flag.Value.String())
	})
	if !named {
		return nil, nil
	}
	return book.Tags(ctx)
}

// unused refuses reading flags, when there are no files to read.
func (r *reading) unused() error {
	if given := slices.DeleteFunc(r.changed(), func(name string) bool { return name == "encoding" }); len(given) > 0 {
		return ask.Usagef("--%s says how to read files, but none are given; "+
			"add their PATH, or give the flag to salient index", given[0])
	}
	return nil
}

// unusedEncoding refuses --encoding if no file has been read, not even a flag's list.
func (r *reading) unusedEncoding() error {
	if r.flags.Changed("encoding") && !r.readsCorpus && r.lists == nil {
		return ask.Usagef("--encoding says how to read files, but none are given; " +
			"add their PATH, or give the flag to salient index")
	}
	return nil
}

// read indexes paths in memory, under the analysis that will be asked for.
func (in *input) read(ctx context.Context, paths []string) (*opened, error) {
	if in.reading.flags.Changed("index") {
		if err := checkAddress(*in.indexPath); err != nil {
			return nil, err
		}
		return nil, ask.Usagef("both -i %s and the path %s name a corpus; "+
			"give one, or add the path to the index with salient index", *in.indexPath, paths[0])
	}
	settings, err := in.settings.Over(query.Settings{})
	if err != nil {
		return nil, err
	}
	settings.Meta, err = in.reading.meta(ctx, true)
	if err != nil {
		return nil, err
	}
	if in.unstemmed && settings.Matching == "" { // making terms that nothing will read takes a third of the time
		settings.Analysis.Stop, settings.Analysis.Stem = analysis.None, analysis.NoStem
	}
	useHugePages()
	o := new(opened)
	for _, path := range expandWildcards(paths) {
		s, err := in.reading.source(path, corpus.Options{})
		if err != nil {
			return nil, err
		}
		s.Except = append(slices.Clip(s.Except), *in.indexPath, marks.PathFor(*in.indexPath))
		o.sources = append(o.sources, s)
	}
	progress, done := progressBar("reading")
	ix, report, err := index.Build(ctx, index.Change{
		Sources: o.sources, Analysis: &settings.Analysis, Weights: &settings.Weights, Progress: progress,
	})
	done()
	sayOmissions(report)
	if err != nil {
		return nil, err
	}
	o.built, o.failed = ix, len(report.Failed) > 0
	o.Corpus, err = query.New(ctx, ix, settings)
	return o, err
}

// sourcesOf returns those of an index's sources that are on disk.
func sourcesOf(ix *index.Index) []corpus.Source { return onDisk(ix.Sources()) }

func onDisk(known []index.Source) (sources []corpus.Source) {
	for _, s := range known {
		if s.Kind == index.Disk {
			sources = append(sources, corpus.Source{Path: s.Path, Name: s.Name, Options: s.Options, Guesses: s.Guesses})
		}
	}
	return sources
}
