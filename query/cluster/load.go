package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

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
	stems    *segment.Stems
	sources  []*stored
	clock    int64 // the last new source's time

	files    []*file
	versions map[string]string // of files, by key
	// census, if not nil, is of the whole corpus to be, so documents can be
	// stored with their norms and need not be written twice.
	census      *census
	done, total int64
}

// A file is one to load, with its record to be.
type file struct {
	stored
	old      *stored // or nil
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
	for _, step := range []func(context.Context) error{l.open, l.plan, l.survey, l.send, l.finish} {
		if err := step(ctx); err != nil {
			return l.report, err
		}
	}
	return l.report, nil
}

func (l *loader) newCounter() *counter { return newCounter(l.analyzer, l.stems) }

// open makes the index or checks it, and stores the default weights.
func (l *loader) open(ctx context.Context) (err error) {
	settings, want := &query.Settings{Analysis: l.Analysis, Weights: l.Weights}, &mark{format, l.Analysis, l.Weights}
	if l.analyzer, err = l.servable(settings, want); err != nil {
		return err
	}
	l.stems = segment.NewStems(l.analyzer)
	m, err := l.readMark(ctx)
	if errors.Is(err, ErrNoIndex) && len(l.Sources) > 0 {
		if _, _, err := l.name(); err != nil {
			return err
		}
		for _, s := range l.Sources { // a slip should leave no empty index behind
			if _, err := s.List(ctx); err != nil {
				return err
			}
		}
		if err := l.create(ctx, want, cmp.Or(l.Shards, DefaultShards), l.Replicas); err != nil {
			return err
		}
		m, err = l.readMark(ctx)
	} else if err == nil && (l.Shards != 0 || l.Replicas != nil) {
		l.report.Notes = append(l.report.Notes, "the index was there already, so it keeps its shards and replicas")
	}
	if err != nil {
		return err
	}
	if _, err := l.servable(settings, m); err != nil {
		return usagef("%s was made with other word rules, stop words or stems, which a cluster cannot change; leave those flags out, or load a new index", l.address)
	}
	if reflect.DeepEqual(m.Weights, l.Weights) {
		return nil
	}
	l.report.Written = true
	return l.call(ctx, http.MethodPut, "_mapping", object{"_meta": want.meta()}, nil)
}

// plan drops what has gone, and lists the files that may need loading.
func (l *loader) plan(ctx context.Context) error {
	if err := l.look(ctx, func(s *snapshot) (err error) {
		if l.sources, err = s.records(ctx, term("kind", sourceKind)); err != nil {
			return err
		}
		return l.forget(ctx, s)
	}); err != nil {
		return err
	}
	inputs, records, err := l.name()
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = l.look(ctx, func(s *snapshot) error { return l.list(ctx, s, inputs[i], records[i]) })
	}
	if err != nil {
		return err
	}
	return l.look(ctx, func(s *snapshot) error {
		t, err := s.totals(ctx, isDocument())
		if err == nil && t.docs == 0 && l.Norms != NormsNever {
			l.census = &census{df: map[string]int{}}
		}
		return err
	})
}

// A batch is the documents of one request.
type batch struct {
	docs  []corpus.Document
	files []*file
	seqs  []int
	bytes int
}

// read gives fn each piece of the files, and send their documents in batches.
func read(ctx context.Context, files []*file, fn func(*file, *corpus.Batch) error, send func(*batch)) error {
	listed := make([]corpus.File, len(files))
	for i, f := range files {
		listed[i] = f.listed
	}
	next, seq := new(batch), 0
	for b := range corpus.Read(ctx, listed) {
		f := files[b.File]
		if err := fn(f, &b); err != nil {
			return err
		}
		for _, d := range b.Docs {
			next.docs, next.files, next.seqs = append(next.docs, d), append(next.files, f), append(next.seqs, seq)
			seq, next.bytes = seq+1, next.bytes+len(d.Text)+len(d.Title)+100
			for _, field := range d.Fields {
				next.bytes += len(field.Value)
			}
			// A request is about three times its text, and some hosts allow 10 MB.
			if next.bytes >= 3<<19 {
				send(next)
				next = new(batch)
			}
		}
		if b.Last {
			seq = 0
		}
	}
	send(next)
	return context.Cause(ctx)
}

func (f *file) versionOf(sum uint64) string { return digest(fmt.Sprint(f.File, sum, f.settings))[:16] }

// survey reads the files through before any is sent. So one that breaks half
// way keeps its old documents, and one that was only touched is passed over.
func (l *loader) survey(ctx context.Context) error {
	k, seen := l.newCounter(), map[string]bool{}
	err := read(ctx, l.files, func(f *file, b *corpus.Batch) error {
		l.report.Note(b.Notes, b.Skipped, b.Failed)
		for i := range b.Docs {
			d := &b.Docs[i]
			if len(d.Text)+len(d.Title) > maxText {
				b.Err = fmt.Errorf("%s has over %d MB of text, which is too much for one request; cut it up with --split", d.ID, maxText>>20)
			}
			for place, field := range d.Fields {
				if !seen[field.Name] && field.Value != "" {
					seen[field.Name], f.Names = true, append(f.Names, fmt.Sprintf("%04d%s%s", place, fieldMark, field.Name))
				}
				if len(field.Name)+len(field.Value) >= maxValue && !slices.Contains(f.Long, field.Name) {
					f.Long = append(f.Long, field.Name)
				}
			}
		}
		if b.Err != nil && !f.failed {
			f.failed, l.report.Failed = true, append(l.report.Failed, b.Err)
		}
		if f.partial = f.partial || len(b.Failed) > 0; b.Last {
			f.Version = f.versionOf(b.Sum)
			clear(seen)
		}
		return nil
	}, func(b *batch) {
		if l.census != nil {
			l.census.add(k, b.docs)
		}
	})
	var touched []*stored
	l.files = slices.DeleteFunc(l.files, func(f *file) bool {
		same := !f.failed && f.old != nil && f.old.Kind == fileKind && f.old.Version == f.Version
		if same {
			f.Kind, touched = fileKind, append(touched, &f.stored)
			l.report.Unchanged++
		}
		return same || f.failed
	})
	if err != nil {
		return err
	}
	return l.writeAll(ctx, "index", touched)
}

// send marks all the files as pending, and then loads them some at a time.
func (l *loader) send(ctx context.Context) error {
	records := make([]*stored, len(l.files))
	for i, f := range l.files {
		f.Kind, l.versions[f.File], l.total = pendingKind, f.Version, l.total+f.listed.Size
		if records[i] = new(f.stored); f.old != nil { // its old documents are still there
			records[i].Names, records[i].Long = union(f.Names, f.old.Names), union(f.Long, f.old.Long)
		}
		if f.partial {
			f.Names, f.Long = records[i].Names, records[i].Long
		}
	}
	if err := cmp.Or(l.writeAll(ctx, "index", records), l.refresh(ctx)); err != nil {
		return err
	}
	for files := l.files; len(files) > 0; {
		n := 0
		for size := int64(0); n < min(len(files), filesAtOnce) && size < bytesAtOnce; n++ {
			size += files[n].listed.Size
		}
		if err := l.sendFiles(ctx, files[:n]); err != nil {
			return err
		}
		if err := l.settle(ctx, files[:n]); err != nil {
			return err
		}
		files = files[n:]
	}
	return nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (l *loader) sendFiles(ctx context.Context, files []*file) error {
	counters := make(chan *counter, senders)
	for range senders {
		counters <- l.newCounter()
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	err := read(ctx, files, func(f *file, b *corpus.Batch) error {
		if l.done += b.Bytes; l.Progress != nil {
			l.Progress(l.done, l.total)
		}
		if b.Last && b.Err == nil && f.versionOf(b.Sum) != f.Version {
			return fmt.Errorf("%s changed while it was being loaded; run the command again", f.listed.Name())
		}
		return b.Err
	}, func(b *batch) {
		group.Go(func() error {
			k := <-counters
			defer func() { counters <- k }()
			return l.put(ctx, k, b)
		})
	})
	return cmp.Or(group.Wait(), err)
}

// put stores a batch. It only ever replaces a document that it has looked at.
func (l *loader) put(ctx context.Context, k *counter, b *batch) error {
	writes, scheme, basis := make([]write, len(b.docs)), l.Weights.Scheme(weight.Cosine), ""
	if l.census != nil {
		basis = l.census.basis(l.Weights)
	}
	k.each(b.docs, func(i int) {
		s := newStored(&b.docs[i])
		s.File, s.Version, s.Seq, s.Basis = b.files[i].File, b.files[i].Version, b.seqs[i], basis
		if k.fill(&s); l.census != nil {
			s.Norm = k.norm(&scheme, l.census.df, l.census.n(l.Weights))
		}
		writes[i] = write{verb: "create", id: digest(s.ID), body: appendLine(nil, &s)}
	})
	places := make(map[string]int, len(writes))
	for i, w := range writes {
		if j, ok := places[w.id]; ok {
			return errSameID(b.docs[i].ID, b.files[j].listed.Name(), b.files[i].listed.Name())
		}
		places[w.id] = i
	}
	for range tries {
		conflicts, err := l.bulk(ctx, writes)
		if err != nil || conflicts == nil {
			return err
		}
		ids := make([]string, len(conflicts))
		for j, i := range conflicts {
			ids[j] = writes[i].id
		}
		olds, err := l.get(ctx, ids)
		if err != nil {
			return err
		}
		var again []write
		for j, was := range documentsOf(olds) {
			w, old, i := writes[conflicts[j]], &olds[j].Source, places[ids[j]]
			version, reloading := l.versions[old.File]
			mine := old.Version == b.files[i].Version && old.Seq == b.seqs[i]
			switch w.verb, w.at = "index", olds[j].revision; {
			case w.at.Term == 0: // it has gone since
				w.verb = "create"
			case mine && reflect.DeepEqual(newStored(&was), newStored(&b.docs[i])):
				continue // an earlier try stored it
			case !mine && (!reloading || version == old.Version):
				return errSameID(was.ID, cmp.Or(was.Field("file"), "another file"), b.files[i].listed.Name())
			}
			again = append(again, w)
		}
		writes = again
	}
	return fmt.Errorf("documents in %s keep changing; let other loads of the same source end, and run the command again", l.address)
}

func errSameID(id, first, second string) error {
	return fmt.Errorf("%s and %s both have a document with the id %q; make the ids differ, or leave out --id, and run the command again", first, second, id)
}

// get returns documents or records as they are now. One that is missing is zero.
func (c *client) get(ctx context.Context, ids []string) ([]hit, error) {
	var reply struct {
		Docs []struct {
			hit
			Error *fault
		}
	}
	if err := c.call(ctx, http.MethodPost, "_mget?_source_excludes=*terms,*words", object{"ids": ids}, &reply); err != nil {
		return nil, err
	}
	hits := make([]hit, len(ids))
	for i, d := range reply.Docs[:min(len(ids), len(reply.Docs))] {
		if hits[i] = d.hit; d.Error != nil {
			return nil, c.refused(http.StatusServiceUnavailable, *d.Error)
		}
	}
	return hits, nil
}

// settle deletes what is left of files' older versions, and records them as loaded.
func (l *loader) settle(ctx context.Context, files []*file) error {
	var keys, versions []string
	records := make([]*stored, len(files))
	for i, f := range files {
		if records[i] = new(f.stored); f.partial { // its failed members stay, and are tried again
			records[i].Stamp, records[i].Version = "", ""
		} else if f.old != nil {
			keys, versions = append(keys, f.File), append(versions, f.Version)
		}
		if records[i].Kind, l.report.Bytes = fileKind, l.report.Bytes+f.listed.Size; f.old == nil {
			l.report.Added++
		} else {
			l.report.Changed++
		}
	}
	if keys != nil {
		if err := l.remove(ctx, allOf(oneOf("file", keys), not(oneOf("version", versions)), isDocument())); err != nil {
			return err
		}
	}
	return l.writeAll(ctx, "index", records)
}

// finish stores the norms if they are stale. Of loads that end together, each
// looks after recording its own files, so at least one finds none pending.
func (l *loader) finish(ctx context.Context) error {
	r, norms := l.report, l.Norms
	r.Written = r.Written || r.Added+r.Changed+r.Removed > 0
	for again := true; again; norms = NormsNever {
		if err := l.look(ctx, func(s *snapshot) error {
			t, err := s.totals(ctx, isDocument())
			if err != nil {
				return err
			}
			_, fresh := t.terms(l.Weights)
			if r.Documents, again = t.docs, !fresh && (norms == NormsAlways || norms == NormsIfLast && t.pending == 0); again {
				r.Written = true
				return l.storeNorms(ctx, s, t)
			}
			if r.Notes = append(r.Notes, t.notes()...); !fresh {
				r.Notes = append(r.Notes, l.errStale().Error())
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) errStale() error {
	return fmt.Errorf("cosines need norms, and documents have changed since those were stored; once all loads have ended, run salient index -i %s", c.address)
}

func (t *totals) notes() []string {
	if t.pending == 0 {
		return nil
	}
	return []string{fmt.Sprintf("a load is under way or was cut short (files left: %d), so documents may be missing or old; if it has stopped, run it again", t.pending)}
}
