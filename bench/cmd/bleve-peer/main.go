// Command bleve-peer is bleve's side of the benchmark.
//
//	bleve-peer index INDEX LANG SOURCE   index a folder of texts, or JSON Lines
//	bleve-peer merge INDEX               merge to one segment
//	bleve-peer query INDEX LANG          time the tasks on standard input
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	_ "github.com/blevesearch/bleve/v2/config" // registers the languages
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/search/query"
	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/bench/internal/driver"
)

func main() {
	debug.SetGCPercent(400) // bleve allocates much, and is faster with room to do so
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 4 && args[0] == "index" {
		return build(args[1], args[2], args[3])
	}
	if len(args) < 2 {
		return errors.New("usage: bleve-peer index|merge|query INDEX [LANG [SOURCE]]")
	}
	ix, err := bleve.Open(args[1])
	if err != nil {
		return err
	}
	defer ix.Close()
	if args[0] == "query" {
		return driver.Serve(func(t driver.Task) (driver.Engine, error) { return engine(ix, t.K), nil })
	}
	inner, err := ix.Advanced()
	if err != nil {
		return err
	}
	err = inner.(*scorch.Scorch).ForceMerge(context.Background(), nil)
	// The merged segments are deleted in the background, after later writes.
	for try := 0; try < 100 && err == nil; try++ {
		if segments, _ := filepath.Glob(filepath.Join(args[1], "store", "*.zap")); len(segments) == 1 {
			break
		}
		err = ix.SetInternal([]byte("merged"), []byte{byte(try)})
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// schema has one stored field with positions, stemmed, with stop words kept.
func schema(lang string) (mapping.IndexMapping, error) {
	filters := []string{"to_lower"}
	switch lang {
	case "en":
		filters = []string{"possessive_en", "to_lower", "stemmer_porter"}
	case "zh", "ja":
		filters = append(filters, "cjk_bigram")
	case "da", "de", "es", "fi", "fr", "hu", "it", "nl", "no", "ro", "ru", "sv", "tr":
		filters = append(filters, "stemmer_"+lang+"_snowball")
	}
	text := bleve.NewTextFieldMapping()
	text.IncludeInAll, text.DocValues = false, false
	m := bleve.NewIndexMapping()
	m.DefaultAnalyzer, m.DefaultField, m.ScoringModel = "words", "text", "bm25"
	m.DefaultMapping = bleve.NewDocumentStaticMapping()
	m.DefaultMapping.AddFieldMappingsAt("text", text)
	return m, m.AddCustomAnalyzer("words", map[string]any{"type": custom.Name, "tokenizer": "unicode", "token_filters": filters})
}

func build(path, lang, source string) error {
	m, err := schema(lang)
	if err != nil {
		return err
	}
	ix, err := bleve.New(path, m)
	if err != nil {
		return err
	}
	var writers errgroup.Group
	writers.SetLimit(runtime.NumCPU())
	batch, size := ix.NewBatch(), 0
	flush := func() {
		full := batch
		writers.Go(func() error { return ix.Batch(full) })
		batch, size = ix.NewBatch(), 0
	}
	err = read(source, func(id, text string) error {
		if size += len(text); size > 8<<20 {
			flush()
		}
		return batch.Index(id, map[string]string{"text": text})
	})
	flush()
	return errors.Join(err, writers.Wait(), ix.Close())
}

func read(source string, add func(id, text string) error) error {
	if !strings.HasSuffix(source, ".jsonl") {
		return filepath.WalkDir(source, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			return add(d.Name(), string(text))
		})
	}
	f, err := os.Open(source)
	if err != nil {
		return err
	}
	defer f.Close()
	for records := json.NewDecoder(f); records.More(); {
		var r struct{ ID, Text string }
		if err := records.Decode(&r); err != nil {
			return err
		}
		if err := add(r.ID, r.Text); err != nil {
			return err
		}
	}
	return nil
}

func parse(text string) query.Query {
	if text[0] == '"' {
		return bleve.NewMatchPhraseQuery(text)
	}
	q := bleve.NewMatchQuery(text)
	if text[0] == '+' {
		q.SetOperator(query.MatchQueryOperatorAnd)
	}
	return q
}

func engine(ix bleve.Index, k int) driver.Engine {
	// bleve counts every match as it ranks.
	count := func(text string) (int, error) {
		res, err := ix.Search(bleve.NewSearchRequestOptions(parse(text), k, 0, false))
		if err != nil {
			return 0, err
		}
		return int(res.Total), nil
	}
	return driver.Engine{Count: count, Search: func(text string) error {
		_, err := count(text)
		return err
	}}
}
