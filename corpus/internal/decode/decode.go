// Package decode turns bytes into UTF-8 text. It guesses no encoding: a byte
// order mark decides, then valid UTF-8, then the encoding that the user named.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	fastutf8 "github.com/segmentio/asm/utf8" // ten times as quick as unicode/utf8 on Russian or Chinese
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// MaxText is the most bytes that one document or row may hold.
const MaxText = 1 << 30

// ErrTooLong reports text past MaxText.
var ErrTooLong = errors.New("over the limit of 1 GB for one document; cut it into parts, as `Options.Split` does for text files")

// Lookup returns the named encoding, or nil for "" and UTF-8.
func Lookup(name string) (encoding.Encoding, error) {
	name = strings.ToLower(name)
	if name == "" || name == "utf-8-sig" {
		return nil, nil
	}
	enc, err := htmlindex.Get(name)
	if err != nil {
		enc = lookupOther(name)
	}
	if enc == nil || enc == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %q; use one of windows-1250 to windows-1258, iso-8859-1 to iso-8859-16, "+
			"macintosh, cp437, cp850, cp866, koi8-r, koi8-u, shift_jis, euc-jp, "+
			"iso-2022-jp, euc-kr, gbk, gb18030, big5, utf-16le, utf-16be", name)
	}
	if enc == unicode.UTF8 {
		return nil, nil
	}
	return enc, nil
}

// String decodes a whole file. It takes b over: UTF-8 is not copied.
func String(b []byte, named encoding.Encoding) (string, error) {
	enc, err := choose(b, named)
	if err != nil {
		return "", err
	}
	if enc == nil {
		rest, marked := bytes.CutPrefix(b, []byte(bom))
		switch {
		case fastutf8.Valid(rest):
			return unsafe.String(unsafe.SliceData(rest), len(rest)), nil
		case inManyBlocks(rest, isBinary):
			return "", errBinary
		case marked || named == nil:
			return "", notUTF8(rest, 1, marked)
		}
		enc = named
	}
	b, err = enc.NewDecoder().Bytes(b)
	if isWide(enc) && inManyBlocks(b, isNoise) {
		return "", errBinary
	}
	return unsafe.String(unsafe.SliceData(b), len(b)), err
}

const (
	bom      = "\uFEFF"
	headSize = 4096
)

// isWide reports whether an encoding takes at least two bytes for each character.
func isWide(enc encoding.Encoding) bool {
	if enc == nil {
		return false
	}
	space, _ := enc.NewEncoder().String(" ")
	return len(space) > 1
}

// choose returns the encoding that a file's start calls for, or nil if that
// depends on whether the file is valid UTF-8.
// It refuses a file that is not text.
func choose(b []byte, named encoding.Encoding) (encoding.Encoding, error) {
	head := b[:min(len(b), headSize)]
	s := signatureOf(head)
	if s != nil {
		return nil, s.refusal()
	}
	var wide encoding.Encoding
	order := unmarkedUTF16(head)
	switch {
	case hasAt(head, 0, "\xFF\xFE\x00\x00"), hasAt(head, 0, "\x00\x00\xFE\xFF"):
		wide = utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case hasAt(head, 0, "\xFF\xFE"), hasAt(head, 0, "\xFE\xFF"):
		wide = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case order != "":
		wide, _ = htmlindex.Get(order) // both names are known
		given, _ := htmlindex.Name(named)
		if given != order && !decodesToNoise(head, wide) {
			return nil, fmt.Errorf("looks like UTF-16 without a byte order mark; read it with `Options.Encoding` %s", order)
		}
	case isWide(named) && (isBinary(head) || !utf8.Valid(b[:wholeRunes(b)])):
		wide = named
	case isBinary(head):
		return nil, errBinary
	case named == japanese.ISO2022JP && utf8.RuneCount(b) == len(b): // all ASCII, so also valid UTF-8
		return named, nil
	}
	if wide != nil && decodesToNoise(head, wide) {
		return nil, errBinary
	}
	return wide, nil
}

// wholeRunes returns the length of b less a last character that may have been cut.
func wholeRunes(b []byte) int {
	for end := len(b) - 1; end >= max(0, len(b)-utf8.UTFMax); end-- {
		if utf8.RuneStart(b[end]) {
			return end
		}
	}
	return len(b)
}

// unmarkedUTF16 names the byte order if every other byte is a control code,
// as the high bytes of most alphabets are. Such a file can pass for UTF-8.
func unmarkedUTF16(head []byte) string {
	if bytes.IndexByte(head, 0) < 0 && bytes.IndexByte(head, 4) < 0 { // 4 starts Cyrillic
		return ""
	}
	var low, zero [2]int
	for i, c := range head {
		if c < 0x10 {
			low[i&1]++
		}
		if c == 0 {
			zero[i&1]++
		}
	}
	for i, name := range [...]string{"utf-16be", "utf-16le"} {
		if low[i] >= 2 && low[i]*3 > len(head) && low[i] > low[1-i] && zero[1-i]*4 <= zero[i] {
			return name
		}
	}
	return ""
}

// notUTF8 names the first bad byte of b, which starts on the given line.
func notUTF8(b []byte, line int, mixed bool) error {
	i := 0
	for i < len(b) {
		r, n := utf8.DecodeRune(b[i:])
		if r == utf8.RuneError && n == 1 {
			break
		}
		i += n
	}
	remedy := "name its encoding with `Options.Encoding`, such as `Options.Encoding` windows-1252"
	if mixed {
		remedy = "it starts as UTF-8, so `Options.Encoding` cannot help: correct that line"
	}
	return fmt.Errorf("not UTF-8 (byte 0x%02X on line %d); %s", b[i], line+Breaks(b[:i]), remedy)
}

// Breaks counts the line ends in b: LF, CRLF or CR.
func Breaks(b []byte) int {
	n := bytes.Count(b, []byte("\n"))
	if bytes.IndexByte(b, '\r') >= 0 {
		n += bytes.Count(b, []byte("\r")) - bytes.Count(b, []byte("\r\n"))
	}
	return n
}

// NewReader is String for a stream. The first block that is not ASCII settles
// whether the stream is UTF-8.
func NewReader(r io.Reader, named encoding.Encoding) (io.Reader, error) {
	in := bufio.NewReaderSize(r, 32<<10)
	head, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	enc, err := choose(head, named)
	if err != nil {
		return nil, err
	}
	if enc != nil {
		return enc.NewDecoder().Reader(in), nil
	}
	marked := bytes.HasPrefix(head, []byte(bom))
	if marked {
		_, _ = in.Discard(len(bom)) // it is in the buffer
	}
	return &reader{in: in, named: named, line: 1, settled: marked}, nil
}

type reader struct {
	in      *bufio.Reader
	named   encoding.Encoding
	line    int
	valid   int       // buffered bytes known to be UTF-8
	settled bool      // named no longer applies
	decoded io.Reader // set once the stream proves not to be UTF-8
}

func (r *reader) Read(p []byte) (int, error) {
	if r.valid == 0 && r.decoded == nil {
		if err := r.check(); err != nil {
			return 0, err
		}
	}
	if r.decoded != nil {
		return r.decoded.Read(p)
	}
	n, err := r.in.Read(p[:min(len(p), r.valid)])
	r.valid -= n
	return n, err
}

// check validates the next block.
func (r *reader) check() error {
	b, err := r.in.Peek(r.in.Size())
	if err == nil { // leave the last character, which may be cut, or be the LF of a CRLF
		b = bytes.TrimSuffix(b[:wholeRunes(b)], []byte("\r"))
	} else if len(b) == 0 || !errors.Is(err, io.EOF) {
		return err
	}
	switch {
	case fastutf8.Valid(b):
		r.valid = len(b)
		r.line += Breaks(b)
		r.settled = r.settled || r.named != nil && utf8.RuneCount(b) < len(b)
	case inManyBlocks(b, isBinary):
		return errBinary
	case r.named == nil || r.settled:
		return notUTF8(b, r.line, r.settled)
	default:
		r.decoded = r.named.NewDecoder().Reader(r.in)
	}
	return nil
}
