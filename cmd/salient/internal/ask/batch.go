package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query"
)

// A topic is one query of a batch.
type topic struct{ id, text string }

// parseTopics reads a query a line, each named by its line's number, or JSON
// Lines that have text and an _id or id.
func parseTopics(text string) (topics []topic, err error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	first, object := strings.CutPrefix(strings.TrimSpace(text), "{")
	object = object && strings.HasPrefix(strings.TrimSpace(first), `"`)
	seen := map[string]int{}
	for i, line := range lines {
		t := topic{strconv.Itoa(i + 1), strings.TrimSpace(line)}
		if t.text == "" {
			continue
		}
		if object {
			var record struct {
				BEIR json.RawMessage `json:"_id"`
				ID   json.RawMessage
				Text *string
			}
			if json.Unmarshal([]byte(line), &record) != nil || record.Text == nil {
				return nil, fmt.Errorf(`line %d is not a query in JSON; write each as {"id": "1", "text": "..."}`, i+1)
			}
			t = topic{cmp.Or(scalar(record.BEIR), scalar(record.ID), t.id), *record.Text}
		}
		if at := seen[t.id]; at > 0 {
			return nil, fmt.Errorf("lines %d and %d have the same id, %q; give each query its own", at, i+1, t.id)
		}
		seen[t.id], topics = i+1, append(topics, t)
	}
	return topics, nil
}

// scalar returns a JSON string's text, or a number as it is written.
func scalar(raw json.RawMessage) (s string) {
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// askBatch answers each query of --queries, in order.
func (s *searcher) askBatch(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	text, err := s.queries.read()
	if err != nil {
		return nil, err
	}
	topics, err := parseTopics(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.queries.path, err)
	} else if len(topics) == 0 {
		return nil, fmt.Errorf("%s holds no queries; write one on each line", s.queries.path)
	}
	a := &Answer{Columns: []table.Column{{Name: "query", Kind: table.IDColumn, Group: true}}}
	if s.count {
		a.Method = s.method(c, "each query", "")
		a.Columns = append(a.Columns, table.Column{Name: "count", Kind: table.IntColumn})
		a.Rows = func(emit Emit) error {
			return eachTopic(topics,
				func(t topic) (int, error) { return c.Count(ctx, t.text, s.options) },
				func(t topic, n int) error { return emit(table.Text(t.id), table.Int(n)) })
		}
		return a, nil
	}
	// The formula is wanted before any row is.
	first, err := c.Search(ctx, "", s.options)
	if err != nil {
		return nil, err
	}
	a.Columns, a.Caption = append(a.Columns, s.columns(true)...), first.Formula
	a.Method = s.method(c, "each query", first.Formula)
	a.Rows = func(emit Emit) error {
		var empty some
		defer func() { a.Notes = append(a.Notes, empty.note("no document matches query ")...) }()
		return eachTopic(topics,
			func(t topic) (*query.Results, error) { return c.Search(ctx, t.text, s.options) },
			func(t topic, results *query.Results) error {
				if len(results.Hits) == 0 {
					empty.add(t.id)
				} else if results.Total > len(results.Hits) {
					a.Cut = "Showing " + wording.Plural(len(results.Hits), "hit") + " for each query; -n 0 shows all."
				}
				return s.emitHits(emit, r, results.Hits, table.Text(t.id))
			})
	}
	return a, s.fields.addTo(a, c, r)
}

// eachTopic runs queries on all cores, a bounded number at a time, and uses
// their results in order.
func eachTopic[T any](topics []topic, run func(topic) (T, error), use func(topic, T) error) error {
	type outcome struct {
		result T
		err    error
	}
	for chunk := range slices.Chunk(topics, 32*runtime.GOMAXPROCS(0)) {
		for i, o := range parallel.Map(len(chunk), func(i int) outcome {
			result, err := run(chunk[i])
			return outcome{result, err}
		}) {
			if o.err != nil {
				return fmt.Errorf("query %s: %w", chunk[i].id, o.err)
			}
			if err := use(chunk[i], o.result); err != nil {
				return err
			}
		}
	}
	return nil
}
