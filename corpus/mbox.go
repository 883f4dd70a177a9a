package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// readMbox reads a file of messages, holding one in memory at a time.
func (r *reader) readMbox(in input) error {
	in.Reader = withoutBOM(in.Reader)
	head, err := in.peek(sniffSize)
	if err != nil {
		return err
	}
	if bytes.Contains(head, []byte("\r")) && !bytes.Contains(head, []byte("\n")) {
		in.Reader = crToLF{in.Reader}
	}
	lines := bufio.NewReaderSize(in, 64<<10)
	var message []byte
	number := 0
	for {
		start := len(message)
		message, err = appendLine(message, lines)
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return err
		}
		line := message[start:]
		if bytes.HasPrefix(line, []byte(">")) && bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
			message = append(message[:start], line[1:]...) // the > only kept it from starting a message
		} else if bytes.HasPrefix(line, []byte("From ")) {
			next, _ := lines.Peek(100) // an error will come again with the next line
			if startsMessage(line, next) {
				if err := r.addNumbered(in.name, &number, message[:start]); err != nil {
					return err
				}
				message = make([]byte, 0, 4096) // documents may share the memory of the last
			}
		}
		if atEnd {
			return r.addNumbered(in.name, &number, message)
		}
	}
}

// addNumbered adds the next message of an mbox, or reports it as failed.
func (r *reader) addNumbered(file string, number *int, raw []byte) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		return nil
	}
	*number++
	id := r.ids.numbered(file, *number)
	return r.readPart(id, func() error { return r.addMessage(file, id, raw) })
}

func appendLine(b []byte, lines *bufio.Reader) ([]byte, error) {
	for len(b) <= decode.MaxText {
		piece, err := lines.ReadSlice('\n')
		b = append(b, piece...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return b, err
		}
	}
	return nil, errors.New("holds a message that is over the limit of 1 GB; take it out in a mail program")
}

var (
	fromLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^From (?:\S*\s*$|.*\d:\d\d)`) })
	headerLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^>?[\w-]+:`) })
)

// startsMessage reports whether a line such as "From ann Mon May 3 10:00:00 1999"
// starts a message. Not every program marks the lines of a letter that start
// with "From", so it must also have a time, and a header must come next.
func startsMessage(line, next []byte) bool {
	return bytes.HasPrefix(line, []byte("From ")) && fromLine().Match(line) && headerLine().Match(next)
}

// crToLF reads a file from an old Macintosh, whose lines end in CR.
type crToLF struct{ io.Reader }

func (c crToLF) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i := range n {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
