package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
)

const (
	// Each question uses all cores, so more at once would only take more memory.
	// With fewer, a slow one would hold up searches.
	maxWorking  = 4
	maxRequests = 512 // working or waiting

	maxHeaderBytes = 128 << 10
	maxJSONBytes   = 256_000 // of a request that changes something
	maxReplyBytes  = 64_000_000
	maxUnsentBytes = 4 * maxReplyBytes // of all replies together
	// maxRanked is the most rows of a list that is made whole before it is written.
	maxRanked = 100_000
	// maxNgrams is the most n-grams that a URL can ask to have counted.
	maxNgrams = 40_000_000

	readTime = 10 * time.Second
	workTime = time.Minute // waiting included
	sendTime = time.Minute
	idleTime = 2 * time.Minute
)

// limits bound what all requests together can take.
type limits struct {
	working          chan struct{}
	requests, unsent atomic.Int64
	workTime         time.Duration
}

func newLimits() *limits {
	return &limits{working: make(chan struct{}, maxWorking), workTime: workTime}
}

// run calls work in its turn. Its context ends when the client goes, or time is up.
func (l *limits) run(ctx context.Context, work func(context.Context) error) error {
	defer l.requests.Add(-1)
	if l.requests.Add(1) > maxRequests {
		return busy()
	}
	ctx, cancel := context.WithTimeout(ctx, l.workTime)
	defer cancel()
	select {
	case l.working <- struct{}{}:
		defer func() { <-l.working }()
	case <-ctx.Done():
		return busy()
	}
	err := work(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return refusef(http.StatusServiceUnavailable, "this takes longer than the %.0f seconds that the server allows; "+
			"choose fewer documents, or use the command line", l.workTime.Seconds())
	}
	return err
}

func busy() error {
	return refusef(http.StatusServiceUnavailable, "the server is too busy; try again in a moment")
}

// A reply is an answer in the making. Its bytes count until it is released.
type reply struct {
	limits              *limits
	mediaType, fileName string
	body                []byte
}

func (r *reply) Write(p []byte) (int, error) {
	if len(r.body)+len(p) > maxReplyBytes {
		return 0, ask.Usagef("the answer is over the %s that the server sends; "+
			"ask for fewer rows, or use the command line", ask.Bytes(maxReplyBytes))
	}
	if r.limits.unsent.Add(int64(len(p))) > maxUnsentBytes {
		r.limits.unsent.Add(-int64(len(p)))
		return 0, busy()
	}
	r.body = append(r.body, p...)
	return len(p), nil
}

func (r *reply) writeJSON(v any) error { return json.NewEncoder(r).Encode(v) }

func (r *reply) release() { r.limits.unsent.Add(-int64(len(r.body))) }
