package cluster

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/weight"
)

// stats are the statistics of a corpus that norms are made from.
type stats struct {
	mu sync.Mutex
	state
	df map[string]int
}

func newStats() *stats { return &stats{df: map[string]int{}} }

// add counts documents. It is safe for concurrent use.
func (st *stats) add(k *counter, docs []corpus.Document) {
	k.each(docs, func(int) {
		length, hash := k.measure()
		st.mu.Lock()
		defer st.mu.Unlock()
		st.docs++
		st.length += int64(length)
		st.hash += int64(hash)
		if length == 0 {
			st.empty++
		}
		if k.doc > 0 { // a segment's dfs are added once, with its first document
			return
		}
		for entry := k.seg.FirstTerm; int(entry) < len(k.keys); entry++ {
			text := k.keys[entry].text
			st.df[strings.Clone(text)] = st.df[text] + k.seg.DF(entry)
		}
	})
}

func (st *stats) basis(o weight.Options) string { return st.name(o) + strconv.Itoa(len(st.df)) }

// norms returns the current document's norms in a corpus. Call it for each in turn.
func (k *counter) norms(st *stats, o weight.Options) norms {
	var found [2]float64
	length := k.seg.DocLength(k.doc)
	for i, scheme := range cosineSchemes(o) {
		if k.doc == 0 {
			for entry := int(k.seg.FirstTerm); entry < len(k.keys); entry++ {
				key := &k.keys[entry]
				key.idf[i] = scheme.IDF(max(st.df[key.text], 1), st.n(o))
			}
		}
		var sum weight.Sum
		for _, entry := range k.Terms {
			scheme.AddToNorm(&sum, k.keys[entry].idf[i]*scheme.TF(int(k.Counts[entry]), length))
		}
		found[i] = scheme.NormOf(sum)
	}
	return norms{found[0], found[1]}
}

// storeNorms reads every document twice: to count dfs, and to write its norms.
// One that changes meanwhile is left alone, and the norms are then still stale.
func (l *loader) storeNorms(ctx context.Context, s *snapshot, t *totals) error {
	// _doc is the order on disk, and the quickest to page through. It repeats from
	// shard to shard, so the order of documents breaks its ties.
	request := fetch(isDocument(), "_doc")
	request["seq_no_primary_term"] = true
	st, k := newStats(), l.counters.Get().(*counter)
	for page, err := range s.pages(ctx, request, t.pageSize(), 0) {
		if err != nil {
			return err
		}
		st.add(k, documentsOf(page))
	}
	basis := st.basis(l.Weights)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	for page, err := range s.pages(ctx, request, t.pageSize(), 0) {
		if err != nil {
			group.Go(func() error { return err })
			break
		}
		page = slices.DeleteFunc(slices.Clone(page), func(h hit) bool { return h.Source.Basis == basis })
		for _, writes := range l.rewrite(k, page, st, basis) {
			group.Go(func() error {
				_, err := l.bulk(ctx, writes)
				return err
			})
		}
	}
	return group.Wait()
}

// rewrite returns the requests that give documents their norms. One in an earlier
// format gets new terms too.
func (l *loader) rewrite(k *counter, page []hit, st *stats, basis string) (requests [][]write) {
	size := requestBytes
	k.each(documentsOf(page), func(i int) {
		doc := &page[i].Source
		doc.norms, doc.Basis = k.norms(st, l.Weights), basis
		w := write{id: page[i].ID, at: page[i].revision}
		if doc.Format == format {
			change := object{"norm": doc.SearchNorm, "similar_norm": doc.SimilarNorm, "basis": basis}
			w.verb, w.body = "update", appendLine(nil, object{"doc": change})
		} else {
			w.verb, w.body = "index", k.appendLine(nil, doc)
		}
		if size >= requestBytes {
			requests, size = append(requests, nil), 0
		}
		last := len(requests) - 1
		requests[last] = append(requests[last], w)
		size += len(w.body)
	})
	return requests
}
