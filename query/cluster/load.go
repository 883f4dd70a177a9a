package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"sync"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// A Change says what to load into an index, or take out.
type Change struct {
	// Sources are added, or brought up to date. One with zero Options keeps
	// those that the index remembers.
	Sources []corpus.Source
	// Forget drops sources, by name or path.
	Forget []string
	// Machine names this machine. It can update only the sources that it added.
	Machine string

	// Analysis is fixed when the index is made. Weights become its defaults.
	Analysis analysis.Options
	Weights  weight.Options
	// Shards and Replicas shape a new index. It has DefaultShards if Shards is
	// 0, and if Replicas is nil, one replica whenever there is a second node.
	Shards   int
	Replicas *int

	// Norms says when to store the norms that cosines need.
	Norms Norms
	// Progress, if not nil, is told how many of the bytes to load have been.
	Progress func(done, total int64)
}

// DefaultShards is how many shards a new index has, unless told.
const DefaultShards = 4

// Norms say whether a load ends by storing norms, which rewrites every document.
type Norms int

// The choices.
const (
	NormsIfLast Norms = iota // unless another load is unfinished
	NormsAlways
	NormsNever
)

// A load records its progress after this many files or bytes.
const (
	filesAtOnce = 20_000
	bytesAtOnce = 256 << 20
)

// A loader is one run of Load.
type loader struct {
	*client
	Change
	report   *index.Report
	analyzer *analysis.Analyzer
	counters sync.Pool
	sources  []*stored
	clock    int64 // the last new source's time

	files    []*file
	versions map[string]string // of files, by key
	// stats, if not nil, are of the whole corpus to be, so documents can be
	// stored with their norms and need not be written twice.
	stats       *stats
	mu          sync.Mutex // for done, and calls of Progress
	done, total int64
}

// A file is one to load, with its record to be.
type file struct {
	stored
	old      *stored // or nil
	source   *intake
	listed   corpus.File
	settings uint64
	failed   bool
	partial  bool // an archive with members that failed
}

// Defaults returns the settings of an index, and its sources without their counts.
func Defaults(ctx context.Context, a Access) (s query.Settings, sources []Source, err error) {
	c, err := newClient(a)
	if err != nil {
		return s, nil, err
	}
	defer c.http.CloseIdleConnections()
	m, err := c.readMark(ctx)
	if err != nil {
		return s, nil, err
	}
	err = c.look(ctx, func(now *snapshot) error {
		records, err := now.records(ctx, term("kind", sourceKind))
		for _, r := range records {
			sources = append(sources, *r.Source)
		}
		return err
	})
	return query.Settings{Analysis: m.Analysis, Weights: m.Weights}, sources, err
}

// look runs fn on a snapshot of all that has been written.
func (c *client) look(ctx context.Context, fn func(*snapshot) error) error {
	if err := c.refresh(ctx); err != nil {
		return err
	}
	s, err := c.snapshot(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	return fn(s)
}

// Load changes an index, making it if there is none. Searches can go on
// meanwhile, and so can other machines' loads. After a failure, the same call
// does what is left. The report is never nil.
func Load(ctx context.Context, a Access, change Change) (*index.Report, error) {
	c, err := newClient(a)
	if err != nil {
		return new(index.Report), err
	}
	defer c.http.CloseIdleConnections()
	l := &loader{client: c, Change: change, report: new(index.Report), versions: map[string]string{}}
	for _, step := range []func(context.Context) error{l.open, l.upgrade, l.plan, l.survey, l.send, l.finish} {
		if err := step(ctx); err != nil {
			return l.report, err
		}
	}
	return l.report, nil
}

// open makes the index or checks it, upgrades it, and stores the default weights.
func (l *loader) open(ctx context.Context) (err error) {
	settings := &query.Settings{Analysis: l.Analysis, Weights: l.Weights}
	want := &mark{format, l.Analysis, l.Weights}
	l.analyzer, err = l.servable(settings, want)
	if err != nil {
		return err
	}
	stems := segment.NewStems(l.analyzer)
	l.counters.New = func() any { return newCounter(l.analyzer, stems) }
	m, err := l.readMark(ctx)
	if errors.Is(err, ErrNoIndex) && len(l.Sources) > 0 {
		m, err = l.makeIndex(ctx, want)
	} else if err == nil && (l.Shards != 0 || l.Replicas != nil) {
		l.report.Notes = append(l.report.Notes, "the index was there already, so it keeps its shards and replicas")
	}
	if err != nil {
		return err
	}
	if _, err := l.servable(settings, m); err != nil {
		return usagef("%s was made with other word rules, stop words or stems, which a cluster cannot change; "+
			"leave those flags out, or load a new index", l.address)
	}
	if m.Format == format && reflect.DeepEqual(m.Weights, l.Weights) {
		return nil
	}
	l.report.Written = true
	return l.call(ctx, http.MethodPut, "_mapping", want.mapping(), nil)
}

// makeIndex creates the index once it is sure of the sources and the server, so
// that a slip leaves no empty index behind. Another machine's may get there first.
func (l *loader) makeIndex(ctx context.Context, want *mark) (*mark, error) {
	if _, err := l.intakes(); err != nil {
		return nil, err
	}
	for _, s := range l.Sources {
		if _, err := s.List(ctx); err != nil {
			return nil, err
		}
	}
	if err := l.checkVersion(ctx); err != nil {
		return nil, err
	}
	if err := l.create(ctx, want, cmp.Or(l.Shards, DefaultShards), l.Replicas); err != nil {
		return nil, err
	}
	return l.readMark(ctx)
}

// finish stores the norms if they are stale. Of loads that end together, each
// looks after recording its own files, so at least one finds none pending.
func (l *loader) finish(ctx context.Context) error {
	r := l.report
	r.Written = r.Written || r.Added+r.Changed+r.Removed > 0
	rewritten := false
	err := l.look(ctx, func(s *snapshot) error {
		t, err := s.totals(ctx, isDocument())
		if err != nil {
			return err
		}
		_, fresh := t.terms(l.Weights)
		due := l.Norms == NormsAlways || l.Norms == NormsIfLast && t.pending == 0
		if fresh || !due {
			l.account(t)
			return nil
		}
		rewritten, r.Written = true, true
		return l.storeNorms(ctx, s, t)
	})
	if err != nil || !rewritten {
		return err
	}
	return l.look(ctx, func(s *snapshot) error {
		t, err := s.totals(ctx, isDocument())
		if err == nil {
			l.account(t)
		}
		return err
	})
}

// account reports the state that the index is left in.
func (l *loader) account(t *totals) {
	l.report.Documents = t.docs
	l.report.Notes = append(l.report.Notes, t.notes()...)
	if _, fresh := t.terms(l.Weights); !fresh {
		l.report.Notes = append(l.report.Notes, l.errStale().Error())
	}
}

func (c *client) errStale() error {
	return fmt.Errorf("cosines need norms, and documents have changed since those were stored; "+
		"once all loads have ended, run salient index -i %s", c.address)
}

func (t *totals) notes() []string {
	if t.pending == 0 {
		return nil
	}
	return []string{fmt.Sprintf("a load is under way or was cut short (files left: %d), "+
		"so documents may be missing or old; if it has stopped, run it again", t.pending)}
}
