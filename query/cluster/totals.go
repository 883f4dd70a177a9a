package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/corpus"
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
	return digest(fmt.Sprint(s, s.n(o), o.Scheme(weight.Cosine)))[:12] + ":"
}

// totals are added up from the documents whenever they are needed, so neither
// a killed load nor several at once can leave them wrong. The cluster caches
// them until a shard changes.
type totals struct {
	state
	words       int64
	basis       string // if all documents have the same
	pending     int    // files that a load has yet to finish
	names, long []string
}

// totals adds up the documents that q finds.
func (s *snapshot) totals(ctx context.Context, q object) (*totals, error) {
	sum := func(field string) object { return object{"sum": object{"field": field}} }
	values := func(field string, size int) object { return object{"terms": object{"field": field, "size": size}} }
	reply, err := s.search(ctx, object{"size": 0, "track_total_hits": true, "query": anyOf(q, oneOf("kind", []string{fileKind, pendingKind})), "aggs": object{
		"length": sum("length"), "size": sum("size"), "hash": sum("hash"), "basis": values("basis", 1),
		"kinds": values("kind", 3), "names": values("names", 10_000), "long": values("long", 10_000),
		"empty": object{"filter": allOf(isDocument(), term("length", 0))},
	}})
	if err != nil {
		return nil, err
	}
	a := reply.Aggregations
	t := &totals{state: state{reply.Hits.Total.Value, a["empty"].Docs, int64(a["length"].Value), int64(a["hash"].Value)}, words: int64(a["size"].Value)}
	for kind, docs := range a["kinds"].values {
		if t.docs -= docs; kind == pendingKind {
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
		if _, name, _ = strings.Cut(name, fieldMark); !slices.Contains(t.names, name) {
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

// A census has what norms are made of.
type census struct {
	mu sync.Mutex
	state
	df map[string]int
}

// add counts documents. It is safe for concurrent use.
func (c *census) add(k *counter, docs []corpus.Document) {
	k.each(docs, func(int) {
		length, hash := k.measure()
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.docs, c.length, c.hash = c.docs+1, c.length+int64(length), c.hash+int64(hash); length == 0 {
			c.empty++
		}
		for entry := k.seg.FirstTerm; k.doc == 0 && int(entry) < len(k.keys); entry++ {
			text := k.keys[entry].text
			c.df[strings.Clone(text)] = c.df[text] + k.seg.DF(entry)
		}
	})
}

func (c *census) basis(o weight.Options) string { return c.name(o) + strconv.Itoa(len(c.df)) }

// pageSize returns how many documents hold about a million words.
func (t *totals) pageSize() int {
	return int(min(max(1e6*int64(t.docs)/(t.words+1), 1), 2000))
}

// storeNorms reads every document twice: to count dfs, and to write its norm.
// One that changes meanwhile is left alone, and the norms are then still stale.
func (l *loader) storeNorms(ctx context.Context, s *snapshot, t *totals) error {
	request := object{"query": isDocument(), "sort": object{"_shard_doc": "asc"}, "seq_no_primary_term": true, "_source": []string{"title", "text", "heading", "basis"}}
	c, k := census{df: map[string]int{}}, l.counters.Get().(*counter)
	for page, err := range s.pages(ctx, request, t.pageSize(), 0) {
		if err != nil {
			return err
		}
		c.add(k, documentsOf(page))
	}
	basis, scheme := c.basis(l.Weights), l.Weights.Scheme(weight.Cosine)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	for page, err := range s.pages(ctx, request, t.pageSize(), 0) {
		if err != nil {
			group.Go(func() error { return err })
			break
		}
		page = slices.DeleteFunc(slices.Clone(page), func(h hit) bool { return h.Source.Basis == basis })
		writes := make([]write, len(page))
		k.each(documentsOf(page), func(i int) {
			change := object{"doc": object{"norm": k.norm(&scheme, c.df, c.n(l.Weights)), "basis": basis}}
			writes[i] = write{"update", page[i].ID, page[i].revision, appendLine(nil, change)}
		})
		group.Go(func() error { _, err := l.bulk(ctx, writes); return err })
	}
	return group.Wait()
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
