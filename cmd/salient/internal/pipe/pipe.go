// Package pipe is the conversation between the Python package and the child
// process that holds its corpus, over that process's standard input and output.
// The two are always of one version, so the protocol may change freely.
//
// A message is a head, and any number of parts:
//
//	the head's length in bytes   4 bytes, little-endian
//	the head                     a JSON object, whose "sizes" are those of the parts
//	the parts                    one after another
//
// Python sends a [Request], and every message about it carries its id. While the
// work goes on, the child may report its progress, or ask for the next rows of a
// frame, and Python may cancel. Then comes exactly one [Reply], cancelled or not.
// When its input ends, as it does if Python dies, the child stops work and exits.
package pipe

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/table"
)

// A Request is the head of a message from Python.
type Request struct {
	ID int `json:"id"`
	// Do is "open", "index" or a question's name. Their first part is Python's
	// working folder, and any others are paths. Or else it is "cancel", or "rows",
	// which has a part for each column, or none once there are no more rows.
	Do    string `json:"do"`
	Sizes []int  `json:"sizes"`
	// Values are the keyword arguments that have one value, which is nil for
	// None, and Lists those that were given a collection.
	Values map[string]*string  `json:"values"`
	Lists  map[string][]string `json:"lists"`
	// Frame, if not nil, is to be indexed.
	Frame *struct {
		Columns []string `json:"columns"`
		Rows    int64    `json:"rows"`
	} `json:"frame"`

	parts [][]byte
}

// A Call is a request that is being answered.
type Call struct {
	Request
	out    *output
	cancel context.CancelFunc
	chunks chan [][]byte
}

// Dir returns the folder that the call's relative paths start from.
func (c *Call) Dir() string { return string(c.parts[0]) }

// Paths returns those that the call names.
func (c *Call) Paths() (paths []string) {
	for _, part := range c.parts[1:] {
		paths = append(paths, string(part))
	}
	return paths
}

// Serve answers calls one at a time, until in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, answer func(context.Context, *Call) *Reply) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	o := &output{w: bufio.NewWriterSize(out, 64<<10)}
	// Only calls that were cancelled are ever waiting, so the reader is not held up.
	work := make(chan func() error, 1024)
	go func() {
		defer close(work)
		stop(listen(bufio.NewReaderSize(in, 64<<10), func(r Request) *Call {
			ctx, cancel := context.WithCancel(ctx)
			call := &Call{Request: r, out: o, cancel: cancel, chunks: make(chan [][]byte, chunksAhead)}
			work <- func() error {
				defer cancel()
				return o.send(call.ID, answer(ctx, call))
			}
			return call
		}))
	}()
	for do := range work {
		if err := do(); err != nil {
			return err
		}
	}
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// listen reads messages until it cannot. It starts calls, and passes on what is meant for the latest.
func listen(in io.Reader, start func(Request) *Call) error {
	var latest *Call
	for {
		r, err := receive(in)
		if err != nil {
			return err
		}
		switch {
		case r.Do != "cancel" && r.Do != "rows":
			latest = start(r)
		case latest == nil || latest.ID != r.ID:
		case r.Do == "cancel":
			latest.cancel()
		default:
			latest.chunks <- r.parts // there is room, since they were asked for
		}
	}
}

func receive(in io.Reader) (r Request, err error) {
	var length uint32
	if err := binary.Read(in, binary.LittleEndian, &length); err != nil {
		return r, err
	}
	// It grows as it is read, in case someone has typed at the command.
	head, err := io.ReadAll(io.LimitReader(in, int64(length)))
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(head, &r); err != nil {
		return r, errors.New("this is no message from the Python package, which alone should run salient pipe")
	}
	for _, size := range r.Sizes {
		part := make([]byte, size)
		if _, err := io.ReadFull(in, part); err != nil {
			return r, err
		}
		r.parts = append(r.parts, part)
	}
	return r, nil
}

// output sends whole messages, from any goroutine.
type output struct {
	mu sync.Mutex
	w  *bufio.Writer
}

func (o *output) send(id int, r *Reply) error {
	r.ID, r.Sizes = id, make([]int, len(r.parts))
	for i, part := range r.parts {
		for _, piece := range part {
			r.Sizes[i] += len(piece)
		}
	}
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	// Flush reports the error of any write.
	_, _ = o.w.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(head))))
	_, _ = o.w.Write(head)
	for _, part := range r.parts {
		for _, piece := range part {
			_, _ = o.w.Write(piece)
		}
	}
	return o.w.Flush()
}

// Progress starts to report some long work, as ask.Request.Progress does.
func (c *Call) Progress(label string) (report func(done, total int64), finish func()) {
	const pause = 100 * time.Millisecond
	var mu sync.Mutex
	last := time.Now()
	report = func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) >= pause {
			last = time.Now()
			_ = c.out.send(c.ID, &Reply{Is: "progress", Text: label, Done: done, Total: total}) // the reply will fail too
		}
	}
	return report, func() {}
}

// chunksAhead is how many chunks of rows Python prepares while others are indexed.
const chunksAhead = 3

// Rows returns a function that gives the next row of the call's frame, or io.EOF.
// A row lasts until the next is asked for.
func (c *Call) Rows(ctx context.Context) func() ([][]byte, error) {
	report, _ := c.Progress("indexing")
	row := make([][]byte, len(c.Frame.Columns)+1)
	var chunk [][]byte
	var done int64
	asked := 0
	return func() ([][]byte, error) {
		if done == c.Frame.Rows {
			return nil, io.EOF
		}
		if chunk == nil || len(chunk[0]) == 0 {
			for ; asked < chunksAhead; asked++ {
				if err := c.out.send(c.ID, &Reply{Is: "more"}); err != nil {
					return nil, err
				}
			}
			select {
			case chunk = <-c.chunks:
				asked--
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			if len(chunk) != len(row) {
				return nil, errors.New("the frame changed while it was read; index it again")
			}
			report(done, c.Frame.Rows)
		}
		for i := range row {
			row[i], chunk[i], _ = bytes.Cut(chunk[i], []byte{table.TextEnd})
		}
		done++
		return row, nil
	}
}
