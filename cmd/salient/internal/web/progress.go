package web

import (
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"
)

// jobParam is a name that a client makes up for a request, to ask how far it has come.
const jobParam = "job"

// jobs are the requests that are in some long work, by name.
type jobs struct{ running sync.Map }

// A step is how far a job has come.
type step struct {
	label       string
	done, total atomic.Int64
}

// progress returns what a question tells its progress to, as ask.Request.Progress.
func (j *jobs) progress(name string) func(label string) (func(done, total int64), func()) {
	if name == "" {
		return nil
	}
	return func(label string) (report func(done, total int64), finish func()) {
		s := &step{label: label}
		j.running.Store(name, s)
		report = func(done, total int64) {
			s.done.Store(done)
			s.total.Store(total)
		}
		return report, func() { j.running.Delete(name) }
	}
}

// ServeHTTP tells of a job. It does not wait for a turn, which the job itself may be holding.
func (j *jobs) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	state := map[string]any{}
	if found, ok := j.running.Load(r.URL.Query().Get(jobParam)); ok {
		s := found.(*step)
		state = map[string]any{"label": s.label, "done": s.done.Load(), "total": s.total.Load()}
	}
	body, _ := json.Marshal(state) // strings and numbers cannot fail
	send(w, http.StatusOK, jsonType, body)
}
