// Command salient-api times the tasks on standard input through salient's Go API.
//
//	salient-api INDEX [CPUPROFILE]
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"runtime/pprof"

	"github.com/salient-search/salient/bench/internal/driver"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: salient-api INDEX [CPUPROFILE]")
	}
	ix, err := index.Open(args[0])
	if err != nil {
		return err
	}
	defer ix.Close()
	if len(args) > 1 {
		profile, err := os.Create(args[1])
		if err != nil {
			return err
		}
		defer profile.Close()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	ctx := context.Background()
	return driver.Serve(func(t driver.Task) (driver.Engine, error) {
		settings, options := query.Defaults(ix), query.SearchOptions{Ranker: weight.BM25, Limit: t.K}
		switch t.Mode {
		case "cosine":
			options.Ranker = weight.Cosine
		case "match":
			options.Ranker = weight.Match
		case "filter":
			settings.Where = []string{driver.Filter}
		}
		c, err := query.New(ctx, ix, settings)
		count := func(text string) (int, error) { return c.Count(ctx, text, query.SearchOptions{}) }
		search := func(text string) (err error) {
			switch t.Mode {
			case "count":
				_, err = count(text)
			case "snippets":
				_, err = c.Search(ctx, text, options)
			default:
				_, err = c.Rank(ctx, text, options)
			}
			return err
		}
		return driver.Engine{Search: search, Count: count}, err
	})
}
