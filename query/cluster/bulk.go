package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// senders is how many bulk requests are under way at once.
const senders = 4

// A revision lets a write go ahead only if the document is still as it was read.
type revision struct {
	SeqNo int64 `json:"_seq_no"`
	Term  int64 `json:"_primary_term"`
}

// A write is one item of a bulk request.
type write struct {
	verb, id string // id needs no escaping
	at       revision
	body     []byte // a line
}

// bulk makes the writes, and returns the positions of those that found their
// document not as they expected. It repeats those that the cluster was too busy for.
func (c *client) bulk(ctx context.Context, writes []write) (conflicts []int, err error) {
	todo := make([]int, len(writes))
	for i := range todo {
		todo[i] = i
	}
	for try := 0; len(todo) > 0; try++ {
		lines := bulkLines(writes, todo)
		// The request succeeds even if each of its items fails.
		reply := struct {
			Errors bool
			Items  json.RawMessage
		}{Errors: true}
		var items []map[string]struct {
			Status int
			Error  fault
		}
		err := c.call(ctx, http.MethodPost, "_bulk?filter_path=errors,items.*.status,items.*.error", lines, &reply)
		if err != nil || !reply.Errors {
			return conflicts, err
		}
		if json.Unmarshal(reply.Items, &items) != nil || len(items) != len(todo) {
			return nil, fmt.Errorf("%s answered for %d of %d documents; run the command again", c.address,
				len(items), len(todo))
		}
		var again []int
		for j, i := range todo {
			item := items[j][writes[i].verb]
			gone := item.Status == http.StatusNotFound && item.Error.Type != "index_not_found_exception"
			nodeLost := item.Error.Type == "node_disconnected_exception" ||
				item.Error.Type == "node_not_connected_exception"
			switch {
			case item.Status == http.StatusOK || item.Status == http.StatusCreated:
			case item.Status == http.StatusConflict || gone:
				conflicts = append(conflicts, i)
			case try < tries-1 && (passing(item.Status) || nodeLost):
				again = append(again, i)
			default:
				return nil, fmt.Errorf("a document was not stored: %w",
					c.refused(max(item.Status, http.StatusBadRequest), item.Error))
			}
		}
		todo = again
		if len(todo) > 0 {
			if err := c.wait(ctx, try); err != nil {
				return nil, err
			}
		}
	}
	return conflicts, nil
}

// bulkLines returns the body of a request for the writes at the given positions.
func bulkLines(writes []write, positions []int) []byte {
	size := 0
	for _, i := range positions {
		size += len(writes[i].id) + len(writes[i].body) + 32
	}
	lines := make([]byte, 0, size)
	for _, i := range positions {
		w := &writes[i]
		lines = append(lines, `{"`+w.verb+`":{"_id":"`+w.id+`"`...)
		if w.at.Term > 0 {
			lines = fmt.Appendf(lines, `,"if_seq_no":%d,"if_primary_term":%d`, w.at.SeqNo, w.at.Term)
		}
		lines = append(lines, "}}\n"...)
		lines = append(lines, w.body...)
	}
	return lines
}

// refresh lets searches see all that has been written.
func (c *client) refresh(ctx context.Context) error {
	for try := 0; ; try++ {
		var reply outcome
		if err := c.call(ctx, http.MethodPost, "_refresh", nil, &reply); err != nil || reply.Shards.Failed == 0 {
			return err
		} else if try == tries-1 {
			return c.whole(reply)
		}
		if err := c.wait(ctx, try); err != nil {
			return err
		}
	}
}

// remove deletes what a query finds.
func (c *client) remove(ctx context.Context, q object) error {
	for range tries {
		var reply struct {
			TimedOut  bool `json:"timed_out"`
			Conflicts int  `json:"version_conflicts"`
			Failures  []struct{}
		}
		if err := c.refresh(ctx); err != nil {
			return err
		}
		err := c.call(ctx, http.MethodPost, "_delete_by_query?conflicts=proceed", object{"query": q}, &reply)
		if err != nil {
			return err
		}
		if !reply.TimedOut && reply.Conflicts+len(reply.Failures) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s did not delete all the old documents; run the command again", c.address)
}
