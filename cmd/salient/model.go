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
	if err := x.modelServer().Check(); err != nil && named {
		return ask.Usagef("%w", err)
	}
	return nil
}

// updateVectors does what the flags ask of the index's model, once its words are in place.
func (x *indexer) updateVectors(ctx context.Context) error {
	has, err := modelOf(*x.indexPath)
	if err != nil {
		return err
	}
	switch {
	case x.model != "":
	case has.Name == "" && x.modelAddress != "":
		return ask.Usagef("%s has no model for --model-server to run; name one with --model", *x.indexPath)
	case has.Name == "":
		return nil
	case x.reading.flags.Changed("model"):
		if err := index.DropModel(ctx, *x.indexPath); err != nil {
			return err
		}
		say("", "the vectors from "+has.Name+" were dropped")
		return nil
	case has.Missing == 0:
		return nil
	case x.modelServer().Address == "":
		sayNotes([]string{"there are no vectors yet for " + wording.Plural(has.Missing, "passage") +
			", and --rank meaning needs them; run salient index again with --model-server URL"})
		return nil
	}
	return x.embed(ctx)
}

func (x *indexer) embed(ctx context.Context) error {
	start := time.Now()
	progress, done := stepsBar("embedding")
	o := index.EmbedOptions{Model: x.model, ModelServer: x.modelServer(), Progress: progress}
	embedded, err := index.Embed(ctx, *x.indexPath, o)
	done()
	if err != nil {
		if embedded > 0 {
			sayNotes([]string{"the vectors of " + wording.Plural(embedded, "passage") + " are saved, " +
				"and the same command goes on from there"})
		}
		return cmp.Or(ctx.Err(), err)
	}
	has, err := modelOf(*x.indexPath)
	if err != nil || embedded == 0 {
		return err
	}
	say("", fmt.Sprintf("%s embedded in %.1f s; %s holds the vectors of %s, from %s", wording.Plural(embedded, "passage"),
		time.Since(start).Seconds(), *x.indexPath, wording.Thousands(has.Passages), has.Name))
	return nil
}

func modelOf(path string) (index.ModelInfo, error) {
	ix, err := index.Open(path)
	if err != nil {
		return index.ModelInfo{}, err
	}
	defer ix.Close()
	return ix.Model()
}
