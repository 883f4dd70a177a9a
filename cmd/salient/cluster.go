package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/cluster"
)

// access returns the way to a cluster's index. Credentials have no flags, as
// other users can see a command line.
func access(address string) cluster.Access {
	return cluster.Access{
		Address: address, User: os.Getenv("SALIENT_USER"), Password: os.Getenv("SALIENT_PASSWORD"),
		CA: os.Getenv("SALIENT_CA"),
	}
}

// checkAddress refuses the name of an index if it is an address that is not fit to show.
func checkAddress(name string) error {
	if !cluster.IsAddress(name) {
		return nil
	}
	return access(name).Check()
}

func unserved(address, what string) error {
	return cmp.Or(checkAddress(address), cluster.Unserved(address, what))
}

// machine returns the name under which this machine's sources are kept.
func machine() string {
	host, _ := os.Hostname() // with no name, it is still one machine
	return cmp.Or(os.Getenv("SALIENT_MACHINE"), host)
}

// askCluster is run for an index in a cluster.
func (q *question) askCluster(ctx context.Context, request ask.Request) error {
	if !q.Anywhere() {
		return unserved(*q.indexPath, "salient "+q.Name)
	} else if q.flags.Changed("meta") {
		return unserved(*q.indexPath, "--meta in a question")
	} else if err := q.reading.unused(); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	c, err := cluster.Open(ctx, access(*q.indexPath), q.settings.Over)
	if err != nil {
		return err
	}
	defer c.Close()
	known := new(opened)
	if request.Saved { // output must not replace the files that were loaded from here
		sources, err := c.Sources(ctx)
		if err != nil {
			return err
		}
		known.sources = onDisk(ownSources(sources))
	}
	return q.answer(ctx, ask.Remote(c), request, newGuard(&q.input, known))
}

func ownSources(sources []cluster.Source) (own []index.Source) {
	for _, s := range sources {
		if s.Machine == machine() && s.Kind == index.Disk {
			own = append(own, s.Source)
		}
	}
	return own
}

// clusterFlags are the flags of salient index that concern a cluster.
type clusterFlags struct {
	shards, replicas int
	noNorms          bool
	where            []string
	matching         string
}

func (x *clusterFlags) bindCluster(f *ask.Flags) {
	f.IntVar(&x.shards, "shards", 0,
		fmt.Sprintf("give a new index in a cluster `N` shards (default %d)", cluster.DefaultShards))
	f.IntVar(&x.replicas, "replicas", 0, "give it `N` replicas (default 1, once there are two nodes)")
	f.BoolVar(&x.noNorms, "no-norms", false, "leave a cluster's norms for cosines to a later salient index")
	f.StringArrayVar(&x.where, "where", nil, "from a cluster's URL, copy the documents that meet `COND`; repeatable")
	f.StringVar(&x.matching, "matching", "", "from a cluster's URL, copy the documents that `QUERY` finds")
}

// runCluster runs salient index if it is to load a cluster, or copy from one.
func (x *indexer) runCluster(ctx context.Context, paths []string) (handled bool, err error) {
	into, from := cluster.IsAddress(*x.indexPath), slices.ContainsFunc(paths, cluster.IsAddress)
	given := x.reading.flags.Changed
	switch {
	case from && (into || len(paths) > 1 || x.sample || x.forget != nil || x.reading.changed() != nil):
		return true, ask.Usagef("a cluster's documents are copied by themselves, as they are, into a file; " +
			"run salient index URL --matching QUERY --where COND -i slice.db")
	case !from && (given("where") || given("matching")):
		return true, ask.Usagef("--where and --matching choose what to copy from a cluster; " +
			"for files, give them to the question instead")
	case !into && (given("shards") || given("replicas") || given("no-norms")):
		return true, ask.Usagef("--shards, --replicas and --no-norms are for loading a cluster; " +
			"leave them out, or add -i https://host:9200/name")
	case given("shards") && x.shards < 1 || x.replicas < 0:
		return true, ask.Usagef("an index needs at least one shard, and no fewer than 0 replicas; " +
			"change --shards or --replicas")
	case !into && !from:
		return false, nil
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	if from {
		return true, x.slice(ctx, paths[0])
	}
	return true, x.load(ctx, paths)
}

// remembered returns a cluster's settings, and the sources that this machine loads.
func (x *indexer) remembered(ctx context.Context, adding bool) ([]index.Source, query.Settings, error) {
	defaults, sources, err := cluster.Defaults(ctx, access(*x.indexPath))
	if adding && errors.Is(err, cluster.ErrNoIndex) {
		err = nil
	}
	return ownSources(sources), defaults, err
}

func (x *indexer) load(ctx context.Context, paths []string) error {
	start := time.Now()
	if err := indexAsPath(paths); err != nil {
		return err
	}
	local, err := x.change(ctx, paths, false)
	if err != nil {
		return err
	}
	change := cluster.Change{
		Sources: local.Sources, Forget: local.Forget, Machine: machine(), Analysis: *local.Analysis,
		Weights: *local.Weights, Shards: x.shards,
	}
	if x.reading.flags.Changed("replicas") {
		change.Replicas = &x.replicas
	}
	if x.noNorms {
		change.Norms = cluster.NormsNever
	} else if local.Refresh {
		change.Norms = cluster.NormsAlways
	}
	var done func()
	change.Progress, done = progressBar("loading")
	report, err := cluster.Load(ctx, access(*x.indexPath), change)
	done()
	sayOmissions(report)
	if err != nil {
		return err
	}
	say("", x.account(report, time.Since(start)))
	if len(report.Failed) > 0 {
		return errReported
	}
	return nil
}

// slice copies the chosen documents of a cluster into the index file.
func (x *indexer) slice(ctx context.Context, address string) error {
	c, err := cluster.Open(ctx, access(address), func(s query.Settings) (query.Settings, error) {
		s.Where, s.Matching = x.where, x.matching
		return s, nil
	})
	if err != nil {
		return err
	}
	defer c.Close()
	sayNotes(c.Notes())
	if c.Len() == 0 {
		return fmt.Errorf("there is no document to copy, so %s was not written; widen --matching or --where", *x.indexPath)
	}
	defaults := c.Settings()
	if ix, err := index.Open(*x.indexPath); err == nil {
		defaults = query.Defaults(ix)
		_ = ix.Close()
	}
	settings, err := x.settings.Over(defaults)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	progress, done := progressBar("copying")
	documents := func(yield func(corpus.Document) bool) {
		var docs, bytes int64
		for d, err := range c.All(ctx) {
			if err != nil {
				cancel(err) // a part of a slice is not written
				return
			}
			if !yield(d) {
				return
			}
			docs++
			bytes += int64(len(d.Text))
			if progress != nil && docs%1000 == 0 {
				progress(bytes, bytes/docs*int64(c.Len()))
			}
		}
	}
	change := index.Change{Put: documents, Analysis: &settings.Analysis, Weights: &settings.Weights}
	report, err := index.Update(ctx, *x.indexPath, change)
	done()
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	say("", fmt.Sprintf("%s copied; %s holds %s", wording.Plural(report.Put, "document"), *x.indexPath,
		wording.Plural(report.Documents, "document")))
	return x.sayVectors(ctx)
}
