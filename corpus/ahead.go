package corpus

import (
	"bytes"
	"io"
	"runtime"

	"github.com/salient-search/salient/corpus/internal/extract"
)

// A container is read by one worker, which would leave the other cores idle
// while a program reads each scan or PDF in it. So those members are started
// before their turn.

// largestAhead is the size of the largest member that is started early, as it
// waits in memory.
const largestAhead = 16 << 20

// An earlyRead is a member that is being read before its turn.
type earlyRead struct {
	done  chan struct{}
	text  extract.Text
	notes []string
	err   error
}

// readAhead starts on those of the next few members that another program reads.
func (a *archive) readAhead(next []member) {
	for i := range min(len(next), runtime.GOMAXPROCS(0)) {
		m := &next[i]
		// An old Office file may prove to be a table or a message, which has more than a text.
		textOnly := m.typ.program && !m.typ.unsure && m.typ.compression == nil
		if m.early == nil && textOnly && m.size <= largestAhead {
			m.early = a.reader.startEarly(m, join(a.name, m.name))
		}
	}
}

func (r *reader) startEarly(m *member, id string) *earlyRead {
	e := &earlyRead{done: make(chan struct{})}
	content, err := m.all()
	if err != nil {
		e.err = err
		close(e.done)
		return e
	}
	helper := &reader{ctx: r.ctx, source: r.source, office: r.office, depth: r.depth + 1}
	go func() {
		defer close(e.done)
		defer helper.cleanUp(0)
		e.text, e.err = m.typ.text(helper, input{Reader: bytes.NewReader(content), name: id, size: m.size})
		e.notes = helper.batch.Notes
	}()
	r.cleanups = append(r.cleanups, func() { <-e.done })
	return e
}

func (m *member) all() ([]byte, error) {
	content, err := m.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// addEarly waits for a member that was started early, and adds it.
func (r *reader) addEarly(e *earlyRead, id string) error {
	<-e.done
	r.batch.Notes = append(r.batch.Notes, e.notes...)
	if e.err != nil {
		return e.err
	}
	text := e.text
	e.text = extract.Text{}
	return r.addText(id, id, text)
}
