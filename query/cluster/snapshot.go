package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"time"
)

// A snapshot is the index at a point in time, so that statistics, hits and
// pages agree with each other whatever is being loaded.
type snapshot struct {
	*client
	id string
}

// keepAlive is how long a snapshot outlasts its last use.
const keepAlive = "5m"

func (c *client) snapshot(ctx context.Context) (*snapshot, error) {
	for try := 0; ; try++ {
		var reply struct {
			outcome
			ID string `json:"pit_id"`
		}
		const path = "_search/point_in_time?allow_partial_pit_creation=false&keep_alive=" + keepAlive
		err := c.call(ctx, http.MethodPost, path, nil, &reply)
		refused, ok := errors.AsType[*refusal](err)
		nodeLost := ok && refused.status == http.StatusInternalServerError
		if nodeLost && try < 3 && c.wait(ctx, try) == nil {
			continue
		}
		if err != nil {
			return nil, err
		}
		s := &snapshot{c, reply.ID}
		if err := c.whole(reply.outcome); err != nil {
			s.Close()
			return nil, err
		}
		return s, nil
	}
}

// Close lets the cluster free the snapshot now, and not some minutes later.
func (s *snapshot) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_, _ = s.try(ctx, http.MethodDelete, "/_search/point_in_time", appendLine(nil, object{"pit_id": []string{s.id}}), nil)
}

// An outcome says how much of the index a reply speaks for.
type outcome struct {
	TimedOut bool `json:"timed_out"`
	Shards   struct {
		Total, Successful, Failed int
		Failures                  []struct{ Reason fault }
	} `json:"_shards"`
}

// whole makes an error of a partial reply, which OpenSearch calls a success.
func (c *client) whole(o outcome) error {
	switch s := o.Shards; {
	case o.TimedOut:
		return fmt.Errorf("%s timed out, so its answer would be incomplete; "+
			"try again, or raise the cluster's search.default_search_timeout", c.address)
	case len(s.Failures) > 0:
		return fmt.Errorf("%d of %d shards failed, so the answer would be incomplete: %w", s.Failed, s.Total,
			c.refused(http.StatusInternalServerError, s.Failures[0].Reason))
	case s.Failed > 0 || s.Successful < s.Total || s.Total == 0:
		return fmt.Errorf("only %d of the %d shards of %s answered; try again when the cluster is healthy",
			s.Successful, s.Total, c.address)
	}
	return nil
}

// A hit is a document or a record that a search found.
type hit struct {
	revision
	ID     string            `json:"_id"`
	Source stored            `json:"_source"`
	Sort   []json.RawMessage `json:"sort"`
}

// An aggregate is the part of any aggregation's result that is used.
type aggregate struct {
	Value   float64
	Docs    int `json:"doc_count"`
	Buckets []struct {
		Key  json.RawMessage
		Docs int `json:"doc_count"`
	}
}

type found struct {
	outcome
	Hits struct {
		Total struct{ Value int }
		Hits  []hit
	}
	Aggregations map[string]aggregate
	// In a reply to several searches, each can fail alone.
	Status int
	Error  *fault
}

func (s *snapshot) pinned(request object) object {
	request = maps.Clone(request)
	request["pit"] = object{"id": s.id, "keep_alive": keepAlive}
	return request
}

func (s *snapshot) search(ctx context.Context, request object) (*found, error) {
	reply := new(found)
	if err := s.call(ctx, http.MethodPost, "/_search", s.pinned(request), reply); err != nil {
		return nil, err
	}
	return reply, s.whole(reply.outcome)
}

// counts returns how many documents each query finds. Lucene's own docFreq is
// no use, as it is a shard's and counts deleted documents.
func (s *snapshot) counts(ctx context.Context, queries []object) (counts []int, err error) {
	for some := range slices.Chunk(queries, 500) {
		var lines []byte
		for _, q := range some {
			lines = appendLine(append(lines, "{}\n"...), s.pinned(object{"query": q, "size": 0, "track_total_hits": true}))
		}
		for try := 0; ; try++ {
			var reply struct{ Responses []found }
			if err := s.call(ctx, http.MethodPost, "/_msearch", lines, &reply); err != nil {
				return nil, err
			} else if len(reply.Responses) != len(some) {
				return nil, fmt.Errorf("%s answered %d of %d searches; try again", s.address,
					len(reply.Responses), len(some))
			}
			if try < tries-1 && slices.ContainsFunc(reply.Responses, func(f found) bool { return passing(f.Status) }) &&
				s.wait(ctx, try) == nil {
				continue
			}
			for _, f := range reply.Responses {
				if f.Error != nil {
					return nil, s.refused(f.Status, *f.Error)
				} else if err := s.whole(f.outcome); err != nil {
					return nil, err
				}
				counts = append(counts, f.Hits.Total.Value)
			}
			break
		}
	}
	return counts, nil
}

// pages yields a search's first hits, or all if limit is 0, size at a time. The
// request's sort must leave no ties. Each page starts after the last, which no
// result window limits.
func (s *snapshot) pages(ctx context.Context, request object, size, limit int) iter.Seq2[[]hit, error] {
	return func(yield func([]hit, error) bool) {
		request := maps.Clone(request)
		request["track_total_hits"] = false
		for seen := 0; limit == 0 || seen < limit; seen += size {
			request["size"] = size
			if limit > 0 {
				request["size"] = min(size, limit-seen)
			}
			reply, err := s.search(ctx, request)
			if err != nil {
				yield(nil, err)
				return
			}
			hits := reply.Hits.Hits
			if len(hits) == 0 || !yield(hits, nil) || len(hits) < size {
				return
			}
			request["search_after"] = hits[len(hits)-1].Sort
		}
	}
}

// all returns the hits of every page.
func all(pages iter.Seq2[[]hit, error]) (hits []hit, err error) {
	for page, err := range pages {
		if err != nil {
			return nil, err
		}
		hits = append(hits, page...)
	}
	return hits, nil
}
