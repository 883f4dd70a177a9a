package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/corpus"
)

const (
	// batchBytes is the text that is analysed at a time. Each batch pays for its
	// own lexicon, so it makes several requests.
	batchBytes = 8 << 20
	// requestBytes ends a request. Some hosts allow only 10 MB.
	requestBytes = 4 << 20
)

// A batch is some documents, each with its file and its position there.
type batch struct {
	docs  []corpus.Document
	files []*file
	seqs  []int
	bytes int
	read  int64 // about how many of the files' bytes they took
}

func (b *batch) add(d corpus.Document, f *file, seq int) {
	const overhead = 100 // so that empty documents fill a batch too
	b.docs = append(b.docs, d)
	b.files = append(b.files, f)
	b.seqs = append(b.seqs, seq)
	b.bytes += len(d.Text) + len(d.Title) + overhead
	for _, field := range d.Fields {
		b.bytes += len(field.Value)
	}
}

// read gives fn each piece of the files in order, and work their documents in
// batches, several at once.
func (l *loader) read(
	ctx context.Context, files []*file,
	fn func(*file, *corpus.Batch) error, work func(context.Context, *counter, *batch) error,
) error {
	listed := make([]corpus.File, len(files))
	for i, f := range files {
		listed[i] = f.listed
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	start := func(b *batch) {
		group.Go(func() error {
			k := l.counters.Get().(*counter)
			defer l.counters.Put(k)
			return work(ctx, k, b)
		})
	}
	next, seq := new(batch), 0
	for b := range corpus.Read(ctx, listed) {
		f := files[b.File]
		if err := fn(f, &b); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		next.read += b.Bytes
		for _, d := range b.Docs {
			next.add(d, f, seq)
			seq++
			if next.bytes >= batchBytes {
				start(next)
				n := len(next.docs) * 9 / 8
				next = &batch{docs: make([]corpus.Document, 0, n), files: make([]*file, 0, n), seqs: make([]int, 0, n)}
			}
		}
		if b.Last {
			seq = 0
		}
	}
	start(next)
	err := context.Cause(ctx) // Wait cancels it
	return cmp.Or(group.Wait(), err)
}

func (f *file) versionOf(sum uint64) string { return digest(fmt.Sprint(f.File, sum, f.settings))[:16] }

// survey reads the files through before any is sent. So one that breaks half
// way keeps its old documents, and one that was only touched is passed over.
func (l *loader) survey(ctx context.Context) error {
	seen := map[string]bool{}
	guessed := map[*intake]bool{} // the sources that have new guesses to store
	err := l.read(ctx, l.files, func(f *file, b *corpus.Batch) error {
		l.report.Note(b.Notes, b.Skipped, b.Failed)
		if b.Err == nil && f.source.Guesses.Add(b.Guesses) {
			guessed[f.source] = true
		}
		for i := range b.Docs {
			d := &b.Docs[i]
			if len(d.Text)+len(d.Title) > maxText {
				b.Err = fmt.Errorf("%s has over %d MB of text, which is too much for one request; "+
					"cut it up with `corpus.Options.Split`", d.ID, maxText>>20)
			}
			for place, field := range d.Fields {
				if !seen[field.Name] && field.Value != "" {
					seen[field.Name] = true
					f.Names = append(f.Names, fmt.Sprintf("%04d%s%s", place, fieldMark, field.Name))
				}
				if len(field.Name)+len(field.Value) >= maxValue && !slices.Contains(f.Long, field.Name) {
					f.Long = append(f.Long, field.Name)
				}
			}
		}
		if b.Err != nil && !f.failed {
			f.failed = true
			l.report.Failed = append(l.report.Failed, b.Err)
		}
		f.partial = f.partial || len(b.Failed) > 0
		if b.Last {
			f.Version = f.versionOf(b.Sum)
			clear(seen)
		}
		return nil
	}, func(_ context.Context, k *counter, b *batch) error {
		if l.stats != nil {
			l.stats.add(k, b.docs)
		}
		return nil
	})
	var touched []*stored
	l.files = slices.DeleteFunc(l.files, func(f *file) bool {
		same := !f.failed && f.old != nil && f.old.Kind == fileKind && f.old.Version == f.Version
		if same {
			f.Kind = fileKind
			touched = append(touched, &f.stored)
			l.report.Unchanged++
		}
		return same || f.failed
	})
	if err != nil {
		return err
	}
	for in := range guessed {
		if err := l.claim(ctx, in); err != nil {
			return err
		}
	}
	return l.writeAll(ctx, "index", touched)
}

// send marks all the files as pending, and then loads them some at a time.
func (l *loader) send(ctx context.Context) error {
	records := make([]*stored, len(l.files))
	for i, f := range l.files {
		f.Kind = pendingKind
		l.versions[f.File] = f.Version
		l.total += f.listed.Size
		records[i] = new(f.stored)
		if f.old != nil { // its old documents are still there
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
	return l.read(ctx, files, func(f *file, b *corpus.Batch) error {
		if b.Last && b.Err == nil && f.versionOf(b.Sum) != f.Version {
			return fmt.Errorf("%s changed while it was being loaded; run the command again", f.listed.Name())
		}
		return b.Err
	}, l.put)
}

// put stores a batch, a request at a time.
func (l *loader) put(ctx context.Context, k *counter, b *batch) (err error) {
	basis := ""
	if l.stats != nil {
		basis = l.stats.basis(l.Weights)
	}
	var writes []write
	var s stored
	lines := make([]byte, 0, min(4*b.bytes, requestBytes*9/8))
	k.each(b.docs, func(i int) {
		if err != nil {
			return
		}
		s = newStored(&b.docs[i])
		s.File, s.Version, s.Seq = b.files[i].File, b.files[i].Version, b.seqs[i]
		s.Basis = basis
		if l.stats != nil {
			s.norms = k.norms(l.stats, l.Weights)
		}
		start := len(lines)
		lines = k.appendLine(lines, &s)
		writes = append(writes, write{verb: "create", id: documentID(s.ID), body: lines[start:]})
		if len(lines) >= requestBytes || i == len(b.docs)-1 {
			first := i + 1 - len(writes)
			err = l.store(ctx, &batch{docs: b.docs[first:], files: b.files[first:], seqs: b.seqs[first:]}, writes)
			l.advance(b.read*int64(i+1)/int64(len(b.docs)) - b.read*int64(first)/int64(len(b.docs)))
			lines, writes = lines[:0], writes[:0]
		}
	})
	return err
}

func (l *loader) advance(bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.done += bytes
	if l.Progress != nil {
		l.Progress(l.done, l.total)
	}
}

// store makes a write for each of a batch's first documents. It only ever
// repositions a document that it has looked at.
func (l *loader) store(ctx context.Context, b *batch, writes []write) error {
	positions := make(map[string]int, len(writes))
	for i, w := range writes {
		if j, ok := positions[w.id]; ok {
			return errSameID(b.docs[i].ID, b.files[j].listed.Name(), b.files[i].listed.Name())
		}
		positions[w.id] = i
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
			w, old, i := writes[conflicts[j]], &olds[j].Source, positions[ids[j]]
			version, reloading := l.versions[old.File]
			mine := old.Version == b.files[i].Version && old.Seq == b.seqs[i]
			w.verb, w.at = "index", olds[j].revision
			switch {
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
	return fmt.Errorf("documents in %s keep changing; "+
		"let other loads of the same source end, and run the command again", l.address)
}

func errSameID(id, first, second string) error {
	return fmt.Errorf("%s and %s both have a document with the id %q; "+
		"make the ids differ, or leave out `corpus.Options.ID`, and run the command again", first, second, id)
}

// get returns documents or records as they are now. One that is missing is zero.
func (c *client) get(ctx context.Context, ids []string) ([]hit, error) {
	var reply struct {
		Docs []struct {
			hit
			Error *fault
		}
	}
	if err := c.call(ctx, http.MethodPost, "_mget?_source_excludes=*terms,*words,*broken", object{"ids": ids}, &reply); err != nil {
		return nil, err
	}
	hits := make([]hit, len(ids))
	for i, d := range reply.Docs[:min(len(ids), len(reply.Docs))] {
		hits[i] = d.hit
		if d.Error != nil {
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
		records[i] = new(f.stored)
		if f.partial { // its failed members stay, and are tried again
			records[i].Stamp, records[i].Version = "", ""
		} else if f.old != nil {
			keys, versions = append(keys, f.File), append(versions, f.Version)
		}
		records[i].Kind = fileKind
		l.report.Bytes += f.listed.Size
		if f.old == nil {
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
