package corpus

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus/internal/extract"
	"github.com/salient-search/salient/corpus/internal/program"
)

// A reader is one worker of Read. It turns files into batches.
type reader struct {
	ctx    context.Context
	out    chan<- []Batch
	office *program.Office
	turn   <-chan struct{} // as in job, or nil outside Read

	*source
	file     File
	in       meter
	reported int64 // bytes of the file that earlier batches account for
	paced    int64 // bytes of the file to count as done, or -1 for those read
	expanded int64 // bytes that came out of it, if it is compressed
	batch    Batch
	size     int // of batch
	sent     int // documents in earlier batches

	depth    int             // of the input, in archives and messages
	envelope []extract.Field // of the message that the input is attached to, or nil
	cleanups []func()        // for what the open inputs have set up

	ready     []Batch // not yet delivered
	readySize int
	holding   bool // the batches are of a member that may yet fail

	texts, ids slab
	fieldSlab  []Field
}

// run reads the files of one job.
func (r *reader) run(j job, files []File) {
	defer close(j.out)
	r.out, r.turn = j.out, j.turn
	for i := j.first; i < j.end && r.ctx.Err() == nil; i++ {
		r.file, r.source, r.batch = files[i], files[i].source, Batch{File: i}
		r.in, r.reported, r.expanded = meter{ctx: r.ctx}, 0, 0
		r.paced = -1
		r.in.sum.Reset()
		if err := r.readFile(); err != nil {
			r.batch.Docs, r.batch.Err = nil, r.failure(r.file.Path, err)
		} else {
			r.batch.Sum = r.in.sum.Sum64()
		}
		r.batch.Last = true
		r.flush()
	}
	r.deliver()
}

func (r *reader) readFile() error {
	in := input{Reader: &r.in, name: r.file.Name(), size: r.file.Size}
	if r.stream {
		pipe := r.openStream()
		defer pipe.Close()
		stop := context.AfterFunc(r.ctx, func() { pipe.Close() })
		defer stop()
		r.in.r = pipe
	} else {
		f, err := r.file.open()
		if err != nil {
			return err
		}
		defer f.Close()
		r.in.r = f
		if r.fs == nil {
			in.path = r.diskPath(r.file.Path)
		}
		if at, ok := f.(io.ReaderAt); ok {
			r.in.at = at
			in.at = &r.in
		}
	}
	if err := r.read(in, r.typeOf(in.name)); err != nil || r.in.eof {
		return err
	}
	_, err := io.Copy(io.Discard, &r.in) // for the sum
	return err
}

// openStream reads standard input or a named pipe on a goroutine of its own,
// since nothing can interrupt that read. The goroutine ends when the read does.
func (r *reader) openStream() io.ReadCloser {
	out, in := io.Pipe()
	go func(from io.Reader, path string) {
		if from == nil {
			f, err := os.Open(path)
			if err != nil {
				in.CloseWithError(err)
				return
			}
			defer f.Close()
			from = f
		}
		_, err := io.Copy(in, from)
		in.CloseWithError(err)
	}(r.stdin, r.path)
	return out
}

// add puts a document in the current batch.
func (r *reader) add(d *Document) {
	size := len(d.Text) + len(d.Title) + len(d.Cues) + int(unsafe.Sizeof(*d))
	for _, f := range d.Fields {
		size += len(f.Value) + int(unsafe.Sizeof(f))
	}
	n := len(r.batch.Docs)
	if n > 0 && r.size+size > batchSize {
		r.flush()
		r.batch.Docs = make([]Document, 0, n+n/8)
	}
	r.batch.Docs = append(r.batch.Docs, *d)
	r.size += size
	if len(r.batch.Docs) == cap(r.batch.Docs) && r.size > batchSize/2 && len(r.batch.Docs) > 1 {
		r.size = batchSize // end the batch here rather than copy it to grow
	}
}

func (r *reader) note(name, format string, args ...any) {
	r.batch.Notes = append(r.batch.Notes, name+": "+fmt.Sprintf(format, args...))
}

// flush ends the current batch, and delivers the finished ones if they are large enough.
func (r *reader) flush() {
	done := max(r.in.read, min(r.in.readAt, r.file.Size))
	if r.batch.Last {
		done = max(done, r.file.Size)
	} else if r.paced >= 0 {
		done = max(r.paced, r.reported)
	}
	r.batch.Bytes, r.reported = done-r.reported, done
	r.ready = append(r.ready, r.batch)
	r.sent += len(r.batch.Docs)
	r.readySize += r.size
	r.deliverIfDue()
	r.batch, r.size = Batch{File: r.batch.File}, 0
}

// pace says how far the file has come, where the bytes that have been read from
// it do not show that.
func (r *reader) pace(done, total int64) {
	if r.depth == 0 && total > 0 {
		r.paced = int64(float64(r.file.Size) * float64(done) / float64(total))
	}
}

// report tells the receiver of slow progress, unless it has yet to take the last news.
func (r *reader) report() {
	if len(r.out) == 0 {
		r.flush()
		r.deliver()
	}
}

// takeBack drops the documents after the first n that this worker has added. It
// reports false if some of them have been delivered.
func (r *reader) takeBack(n int) bool {
	waiting := 0
	for _, b := range r.ready {
		waiting += len(b.Docs)
	}
	if n < r.sent-waiting {
		return false
	}
	r.batch.Docs = r.batch.Docs[:max(n-r.sent, 0)]
	for i := len(r.ready) - 1; r.sent > n; i-- {
		docs := r.ready[i].Docs
		dropped := min(len(docs), r.sent-n)
		r.ready[i].Docs = docs[:len(docs)-dropped]
		r.sent -= dropped
	}
	return true
}

// mostHeld is how much of a member's text waits until the member proves sound.
// A fault after that fails the whole container.
const mostHeld = 16 << 20

func (r *reader) deliverIfDue() {
	if r.readySize >= mostHeld || r.readySize >= batchSize/2 && !r.holding {
		r.deliver()
	}
}

// deliver hands over the finished batches. After cancellation it drops them,
// and the next read of the file fails.
func (r *reader) deliver() {
	if len(r.ready) > 0 {
		send(r.ctx, r.out, r.ready)
	}
	r.ready, r.readySize = nil, 0
}

// A meter counts and hashes a file's bytes as they are read.
type meter struct {
	ctx          context.Context
	r            io.Reader
	at           io.ReaderAt
	sum          xxhash.Digest
	read, readAt int64
	eof          bool
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p[:min(len(p), batchSize)]) // hash it while it is in the cache
	_, _ = m.sum.Write(p[:n])                      // never fails
	m.read += int64(n)
	m.eof = err == io.EOF
	return n, err
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	m.readAt += int64(len(p))
	return m.at.ReadAt(p, offset)
}

// A slab makes many short strings from few allocations.
type slab struct{ strings.Builder }

// begin makes room for a string of up to n bytes, and returns where it starts.
func (s *slab) begin(n int) int {
	if s.Cap()-s.Len() < n {
		size := min(2*s.Cap()+1024, 256<<10)
		s.Reset()
		s.Grow(max(n, size))
	}
	return s.Len()
}

func (s *slab) copy(b []byte) string {
	start := s.begin(len(b))
	s.Write(b)
	return s.String()[start:]
}

// numbered returns name:n.
func (s *slab) numbered(name string, n int) string {
	var digits [20]byte
	start := s.begin(len(name) + 1 + len(digits))
	s.WriteString(name)
	s.WriteByte(':')
	s.Write(strconv.AppendInt(digits[:0], int64(n), 10))
	return s.String()[start:]
}

// newFields returns an empty slice with room for n fields.
func (r *reader) newFields(n int) []Field {
	if len(r.fieldSlab) < n {
		r.fieldSlab = make([]Field, max(n, 1024))
	}
	fields := r.fieldSlab[:0:n]
	r.fieldSlab = r.fieldSlab[n:]
	return fields
}
