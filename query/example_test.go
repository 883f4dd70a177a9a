package query_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// Searching three strings. For brevity it ignores errors.
func Example() {
	ctx := context.Background()
	docs := []corpus.Document{{ID: "a", Text: "Foxes jump."}, {ID: "b", Text: "Dogs sleep."}, {ID: "c", Text: "A dog chased the fox."}}
	ix, _, _ := index.Build(ctx, index.Change{Put: slices.Values(docs)})
	c, _ := query.New(ctx, ix, query.Settings{})
	results, _ := c.Search(ctx, "fox", query.SearchOptions{Limit: 10})
	for _, hit := range results.Hits {
		word := hit.Highlights[0]
		fmt.Printf("%s %.3f %s\n", hit.ID, hit.Score, hit.Text[word.Start:word.End])
	}
	// Output:
	// a 0.227 Foxes
	// c 0.191 fox
}
