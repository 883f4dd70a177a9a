package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/index/weight"
)

// A state sums up the documents' terms. Norms hold for as long as it stays the same.
type state struct {
	docs, empty  int
	length, hash int64
}

func (s state) n(o weight.Options) int { return o.N(s.docs, s.empty) }

// name is that of the state under some weights. A basis is this and the number
// of distinct terms, which only the same pass can count.
func (s state) name(o weight.Options) string {
	return digest(fmt.Sprint(s, s.n(o), cosineSchemes(o)))[:12] + ":"
}

// totals are added up from the documents whenever they are needed, so neither
// a killed load nor several at once can leave them wrong. The cluster caches
// them until a shard changes.
type totals struct {
	state
	words       int64
	basis       string // if all documents have the same
	pending     int    // files that a load has yet to finish
	outdated    int    // documents in an earlier format
	names, long []string
}

// totals adds up the documents that q finds.
func (s *snapshot) totals(ctx context.Context, q object) (*totals, error) {
	sum := func(field string) object { return object{"sum": object{"field": field}} }
	values := func(field string, size int) object { return object{"terms": object{"field": field, "size": size}} }
	aggregations := object{
		"length":   sum("length"),
		"size":     sum("size"),
		"hash":     sum("hash"),
		"basis":    values("basis", 1),
		"kinds":    values("kind", 3),
		"names":    values("names", 10_000),
		"long":     values("long", 10_000),
		"empty":    object{"filter": allOf(isDocument(), term("length", 0))},
		"outdated": object{"filter": isOutdated()},
	}
	withFiles := anyOf(q, oneOf("kind", []string{fileKind, pendingKind}))
	reply, err := s.search(ctx, object{"size": 0, "track_total_hits": true, "query": withFiles, "aggs": aggregations})
	if err != nil {
		return nil, err
	}
	a := reply.Aggregations
	t := &totals{words: int64(a["size"].Value), outdated: a["outdated"].Docs}
	t.docs, t.empty = reply.Hits.Total.Value, a["empty"].Docs
	t.length, t.hash = int64(a["length"].Value), int64(a["hash"].Value)
	for kind, docs := range a["kinds"].values {
		t.docs -= docs // these are records
		if kind == pendingKind {
			t.pending = docs
		}
	}
	for basis, docs := range a["basis"].values {
		if docs == t.docs {
			t.basis = basis
		}
	}
	var placed []string
	for name := range a["names"].values {
		placed = append(placed, name)
	}
	for _, name := range slices.Sorted(slices.Values(placed)) {
		_, name, _ = strings.Cut(name, fieldMark)
		if !slices.Contains(t.names, name) {
			t.names = append(t.names, name)
		}
	}
	for name := range a["long"].values {
		t.long = append(t.long, name)
	}
	return t, nil
}

// values yields each value that a terms aggregation found, and its documents.
func (a aggregate) values(yield func(string, int) bool) {
	for _, b := range a.Buckets {
		var value string
		if json.Unmarshal(b.Key, &value) == nil && !yield(value, b.Docs) {
			return
		}
	}
}

// terms returns the number of distinct terms, if every norm holds under o.
func (t *totals) terms(o weight.Options) (n int, fresh bool) {
	count, fresh := strings.CutPrefix(t.basis, t.name(o))
	n, _ = strconv.Atoi(count)
	return n, fresh || t.docs == 0
}

// pageSize returns how many documents hold about a million words.
func (t *totals) pageSize() int {
	return int(min(max(1e6*int64(t.docs)/(t.words+1), 1), 2000))
}

// size returns the bytes of the index's primary shards.
func (c *client) size(ctx context.Context) (int64, error) {
	var reply struct {
		All struct {
			Primaries struct {
				Store struct {
					Bytes int64 `json:"size_in_bytes"`
				}
			}
		} `json:"_all"`
	}
	err := c.call(ctx, http.MethodGet, "_stats/store", nil, &reply)
	return reply.All.Primaries.Store.Bytes, err
}
