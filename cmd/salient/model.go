package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/cluster"
)

// bindModelServer declares --model-server. It is no flag of package ask, because
// a request to salient serve must not be able to say where text is sent.
func (in *input) bindModelServer(f *ask.Flags) {
	f.StringVar(&in.modelAddress, "model-server", "",
		"the `URL` of the Ollama or llama.cpp that runs the model (default $SALIENT_MODEL_SERVER)")
}

// bindModelServerIfRanked is bindModelServer for a question, which needs it if it has --rank.
func (in *input) bindModelServerIfRanked(f *ask.Flags) {
	if f.Lookup("rank") != nil {
		f.Group(ask.OutputFlags, func() { in.bindModelServer(f) })
	}
}

// modelServer returns the server that this run was given. Its key has no flag, as
// other users can see a command line.
func (in *input) modelServer() index.ModelServer {
	return index.ModelServer{
		Address: cmp.Or(in.modelAddress, os.Getenv("SALIENT_MODEL_SERVER")),
		Key:     os.Getenv("SALIENT_MODEL_KEY"),
	}
}

func (x *indexer) bindModel(f *ask.Flags) {
	f.StringVar(&x.model, "model", "", "let the index be searched by meaning, with the embedding model `NAME`")
	x.bindModelServer(f)
}

// checkModel refuses wrong flags for a model before any file is read.
func (x *indexer) checkModel() error {
	named := x.model != "" || x.modelAddress != ""
	if named && cluster.IsAddress(*x.indexPath) {
		return unserved(*x.indexPath, "--model")
	}
	if named && *x.indexPath == "" {
		return ask.Usagef("a model's vectors are kept in an index file; name one with --index")
	}
	if err := x.modelServer().Check(); err != nil && named {
		return ask.Usagef("%w", err)
	}
	return nil
}

// A progressStarter starts to show how far some work has come, as stepsBar does.
type progressStarter func(label string) (report func(done, total int64), finish func())

// updateVectors does what the flags ask of the index's model, once its words are in
// place. It returns a line on what it did, and a note on what is left to do.
func (x *indexer) updateVectors(ctx context.Context, bar progressStarter) (did, note string, err error) {
	has, err := modelOf(*x.indexPath)
	switch {
	case err != nil:
		return "", "", err
	case x.model != "":
	case has.Name == "" && x.modelAddress != "":
		return "", "", ask.Usagef("%s has no model for --model-server to run; name one with --model", *x.indexPath)
	case has.Name != "" && x.reading.flags.Changed("model"):
		return "the vectors from " + has.Name + " were dropped", "", index.DropModel(ctx, *x.indexPath)
	case has.Missing == 0:
		return "", "", nil
	case x.modelServer().Address == "":
		return "", "there are no vectors yet for " + wording.Plural(has.Missing, "passage") +
			", and --rank meaning needs them; run salient index again with --model-server", nil
	}
	did, err = x.embed(ctx, bar)
	return did, "", err
}

// sayVectors is updateVectors on a terminal.
func (x *indexer) sayVectors(ctx context.Context) error {
	did, note, err := x.updateVectors(ctx, stepsBar)
	if did != "" && err == nil {
		say("", did)
	}
	if note != "" {
		sayNotes([]string{note})
	}
	return err
}

func (x *indexer) embed(ctx context.Context, bar progressStarter) (did string, err error) {
	start := time.Now()
	progress, done := bar("embedding")
	o := index.EmbedOptions{Model: x.model, ModelServer: x.modelServer(), Progress: progress}
	embedded, err := index.Embed(ctx, *x.indexPath, o)
	done()
	switch {
	case err != nil && ctx.Err() != nil:
		return "", ctx.Err()
	case embedded == 0:
		return "", err
	case err != nil:
		return "", fmt.Errorf("%w. The vectors of %s are saved, and the next run goes on from there",
			err, wording.Plural(embedded, "passage"))
	}
	has, err := modelOf(*x.indexPath)
	return fmt.Sprintf("%s embedded in %.1f s; %s holds the vectors of %s, from %s", wording.Plural(embedded, "passage"),
		time.Since(start).Seconds(), *x.indexPath, wording.Thousands(has.Passages), has.Name), err
}

func modelOf(path string) (index.ModelInfo, error) {
	ix, err := index.Open(path)
	if err != nil {
		return index.ModelInfo{}, err
	}
	defer ix.Close()
	return ix.Model()
}
