package index

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

const (
	// textInFlight bounds the text that all workers hold together, and with it
	// the memory: a worker needs about five times its segment's text.
	textInFlight = 48 << 20
	maxWorkers   = 8
	maxSegment   = 24 << 20
	// batchBytes is the text that is handed to a worker at a time.
	batchBytes = 256 << 10
	// A document of more than hugeText is indexed with nothing else under way.
	hugeText = 32 << 20
	// maxText keeps positions and offsets within 32 bits.
	maxText = 1 << 30
)

// A part is a segment of the index being made.
type part struct {
	record  segmentRecord
	seg     *segment.Segment // nil while it is only in the new file
	from    *store.Blob      // if it is to be copied from the old index
	stats   *stats           // its old ones, if so
	vectors store.Ref        // its table, if the index has a model
	// statsSize is known while the segment is at hand, for readBack.
	statsSize int64
}

// A job is a run of documents for one worker. It makes one part, or more if
// the text has very many distinct words.
type job struct {
	docs     chan []*corpus.Document
	expected int  // about how many bytes
	small    bool // set before docs is closed
	bytes    int  // likewise
	parts    []part
	done     chan struct{} // closed once the parts are made
}

// A packer cuts a stream of documents into segments, and builds them on all cores.
type packer struct {
	ctx      context.Context
	workers  *errgroup.Group
	queue    chan *job
	writer   *store.Writer // nil in memory
	vectors  *vectorWriter // nil if the index has no model
	limit    int           // the most text in a segment
	perShare int           // the bytes that share last returned

	jobs        []*job
	open        *job
	batch       []*corpus.Document
	batched     int // bytes in batch
	bytes, docs int // in the open job, batch included
}

func newPacker(ctx context.Context, stems *segment.Stems, w *store.Writer, vectors *vectorWriter, limit int) *packer {
	p := &packer{queue: make(chan *job), writer: w, vectors: vectors, limit: limit}
	if limit == 0 {
		p.limit = min(maxSegment, textInFlight/packers())
	}
	p.workers, p.ctx = errgroup.WithContext(ctx)
	for range packers() {
		p.workers.Go(func() error {
			var memory *store.File // workers read no file, but a bug must not end the process
			return memory.Guard(func() error { return p.work(stems) })
		})
	}
	return p
}

func packers() int { return min(parallel.Workers(), maxWorkers) }

// share returns the bytes of source files for each segment that give every
// worker the same number of segments, so that none ends long after the rest.
func (p *packer) share(total int64) int64 {
	round := int64(packers()) * int64(p.limit)
	segments := (total/round + 1) * int64(packers())
	p.perShare = int(max(total/segments+1, int64(p.limit)/16))
	return int64(p.perShare)
}

func (p *packer) work(stems *segment.Stems) error {
	var b *segment.Builder
	for j := range p.queue {
		if b == nil {
			b = segment.NewBuilder(stems)
		}
		for docs := range j.docs {
			if len(j.parts) == 0 && b.Docs() == 0 {
				b.Grow(j.expected)
			}
			for _, d := range docs {
				if b.Full() {
					if err := p.finish(b, j); err != nil {
						return err
					}
				}
				b.Add(d)
				*d = corpus.Document{} // the text of a very long one can go now
			}
		}
		if err := p.finish(b, j); err != nil {
			return err
		}
		if len(j.parts) == 1 {
			j.parts[0].record.Small, j.parts[0].record.Bytes = j.small, j.bytes
		}
		close(j.done)
	}
	return nil
}

// finish makes a segment of the builder's documents, if it has any, and stores it.
func (p *packer) finish(b *segment.Builder, j *job) (err error) {
	if b.Docs() == 0 {
		return nil
	}
	if err := context.Cause(p.ctx); err != nil {
		return err
	}
	if p.writer == nil {
		j.parts = append(j.parts, part{seg: b.Finish(false)})
		return nil
	}
	seg := b.Finish(true)
	made := part{statsSize: statsSize(seg)}
	if p.vectors != nil {
		made.vectors, err = p.vectors.cutAndPut(seg)
		if err != nil {
			return err
		}
	}
	made.record.Text, err = p.writer.Put(seg.Bind) // the last use of seg, so that Put can free it
	j.parts = append(j.parts, made)
	return err
}

// add adds a document to the open segment, or to the next if that is full. It
// takes the document over.
func (p *packer) add(d *corpus.Document) error {
	size := len(d.ID) + len(d.Title) + len(d.Text) + len(d.Cues)
	for _, f := range d.Fields {
		size += min(len(f.Value), 4) + max(len(f.Value)-64, 0) // short values mostly repeat
	}
	switch {
	case d.ID == "":
		return fmt.Errorf("a document has no id: %.40q", d.Text)
	case size > maxText:
		return fmt.Errorf("%s is over 1 GiB, the limit for one document; cut it up with `corpus.Options.Split`", d.ID)
	case d.Heading < 0 || d.Heading > len(d.Text):
		return fmt.Errorf("%s has a heading that lies outside its text", d.ID)
	}
	if p.bytes+size > p.limit || p.docs == segment.MaxDocs {
		if err := p.cut(); err != nil {
			return err
		}
	}
	p.batch = append(p.batch, d)
	p.batched += size
	p.bytes += size
	p.docs++
	if size > hugeText {
		return p.cutAndWait()
	}
	if p.batched >= batchBytes {
		return p.send()
	}
	return nil
}

// cutAndWait ends the open segment, and waits until it is made.
func (p *packer) cutAndWait() error {
	if err := p.cut(); err != nil {
		return err
	}
	select {
	case <-p.jobs[len(p.jobs)-1].done:
		return nil
	case <-p.ctx.Done():
		return context.Cause(p.ctx)
	}
}

// send hands the batch to the open job, which it starts if need be.
func (p *packer) send() error {
	if p.open == nil {
		// With room for a whole segment, we read on while the worker catches up.
		j := &job{docs: make(chan []*corpus.Document, p.limit/batchBytes+2), done: make(chan struct{})}
		j.expected = p.batched
		if p.batched >= batchBytes {
			j.expected = min(p.limit, cmp.Or(p.perShare, p.limit))
		}
		select {
		case p.queue <- j:
			p.open = j
			p.jobs = append(p.jobs, j)
		case <-p.ctx.Done():
			return context.Cause(p.ctx)
		}
	}
	p.open.docs <- p.batch
	p.batch = make([]*corpus.Document, 0, len(p.batch)+len(p.batch)/4)
	p.batched = 0
	return context.Cause(p.ctx)
}

// small reports whether the open segment has documents, but too few to stand alone.
func (p *packer) small() bool { return p.docs > 0 && p.bytes < p.limit/4 && p.docs < segment.MaxDocs/4 }

// cut ends the open segment.
func (p *packer) cut() error {
	if len(p.batch) > 0 {
		if err := p.send(); err != nil {
			return err
		}
	}
	if p.open != nil {
		p.open.small, p.open.bytes = p.small(), p.bytes
		close(p.open.docs)
	}
	p.open, p.bytes, p.docs = nil, 0, 0
	return nil
}

// copyOld adds a whole segment of the old index.
func (p *packer) copyOld(old part) error {
	err := p.cut()
	p.jobs = append(p.jobs, &job{parts: []part{old}})
	return err
}

// wait stops the workers, and returns the parts in order. It may be called twice.
func (p *packer) wait() ([]part, error) {
	if p.open != nil {
		close(p.open.docs)
	}
	if p.queue != nil {
		close(p.queue)
	}
	err := p.workers.Wait()
	p.open, p.queue = nil, nil // only now, as the workers read the field
	var parts []part
	for _, j := range p.jobs {
		parts = append(parts, j.parts...)
	}
	return parts, err
}
