package decode

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
)

// A signature is the bytes by which a type of file is known.
type signature struct {
	offset int
	bytes  string
	kind   string // the type's usual extension
	what   string // its name in a message
}

var signatures = [...]signature{
	{0, "PK\x03\x04", "zip", "a zip, Office or EPUB file"},
	{0, "\x1F\x8B\x08", "gz", "a compressed file (.gz)"},
	{0, "\xFD7zXZ\x00", "xz", "a compressed file (.xz)"},
	{0, "\x28\xB5\x2F\xFD", "zst", "a compressed file (.zst)"},
	{0, "\x50\x2A\x4D\x18", "zst", "a compressed file (.zst)"}, // as pzstd starts it
	{257, "ustar\x00", "tar", "a tar archive"},
	{257, "ustar  \x00", "tar", "a tar archive"},
	{0, "%PDF-", "pdf", "a PDF"},
	{0, `{\rtf`, "rtf", "Rich Text (.rtf)"},
	{0, "PAR1\x15", "parquet", "a Parquet table"},
	{0, "\xD0\xCF\x11\xE0", "ole", "an old Office file (.doc, .xls, .ppt or .msg)"},
	{0, "\x89PNG", "image", "an image"},
	{0, "\xFF\xD8\xFF", "image", "an image"},
	{0, "II*\x00", "image", "an image"},
	{0, "MM\x00*", "image", "an image"},
	{0, "GIF87a", "image", "an image"},
	{0, "GIF89a", "image", "an image"},
	{8, "WEBPVP8", "image", "an image"},
	{0, "\x00\x00\x00\x0CjP  ", "image", "an image"},
	{0, "7z\xBC\xAF\x27\x1C", "other", "a 7z archive"},
	{0, "Rar!\x1A\x07", "other", "a RAR archive"},
	{0, "SQLite format 3\x00", "other", "a database"},
	{0, "!BDN", "other", "an Outlook mailbox (.pst)"},
	{0, "\x7FELF", "other", "a program"},
}

func signatureOf(head []byte) *signature {
	for i := range signatures {
		s := &signatures[i]
		if hasAt(head, s.offset, s.bytes) {
			return s
		}
	}
	switch { // the first letters of these could start a text
	case hasAt(head, 0, "BZh") && (hasAt(head, 4, "1AY&SY") || hasAt(head, 4, "\x17rE8P")):
		return &signature{kind: "bz2", what: "a compressed file (.bz2)"}
	case hasAt(head, 0, "BM") && hasAt(head, 6, "\x00\x00\x00\x00") && hasAt(head, 15, "\x00\x00\x00"):
		return &signature{kind: "image", what: "an image"}
	}
	return nil
}

func hasAt(b []byte, offset int, s string) bool {
	return len(b) >= offset+len(s) && string(b[offset:offset+len(s)]) == s
}

// Sniff returns the type of a file that is not text, from its first 512 bytes:
// its usual extension, or "ole", "image" or "other". It returns "" for the rest.
func Sniff(head []byte) string {
	s := signatureOf(head)
	if s == nil {
		return ""
	}
	return s.kind
}

// refusal says what a file is, and what to do with it.
func (s *signature) refusal() error {
	switch s.kind {
	case "image":
		return errors.New("not text but an image; give it an image's extension and read it with `Options.OCR`, " +
			"or leave it out with `Options.Ignore`")
	case "other":
		return fmt.Errorf("not text but %s; save what it holds as files, or leave it out with `Options.Ignore`", s.what)
	case "ole":
		return fmt.Errorf("not text but %s; correct its extension, or save it as .docx, .xlsx or .eml", s.what)
	}
	return fmt.Errorf("not text but %s; correct its extension or `Options.Type`", s.what)
}

var errBinary = errors.New("not text but binary data; leave it out with `Options.Ignore`")

// isBinary reports whether bytes hold more control codes than a text does, in
// any encoding but UTF-16 and UTF-32. Compressed data has one in 10, and most
// other data more. A run of NULs counts once, as old texts are padded with them.
// Prose from an old word processor has its codes too, but is mostly words.
func isBinary(b []byte) bool {
	// Binary data has NULs or is not UTF-8. Looking for that is much faster than counting.
	if bytes.IndexByte(b, 0) < 0 && fastutf8.Valid(b[:wholeRunes(b)]) {
		return false
	}
	controls, prose, total := 0, 0, 0
	for i, c := range b {
		if c == 0 && i > 0 && b[i-1] == 0 {
			continue
		}
		total++
		if c < ' ' && isControl(rune(c)) {
			controls++
		} else if c == ' ' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			prose++
		}
	}
	manyControls := controls >= 4 && controls*25 > total || controls*2 > total && len(b) >= 16
	return manyControls && prose*4 < total*3
}

// isControl leaves out the codes that lay text out, strike it over, colour it,
// shift its alphabet, end it, or part its fields.
func isControl(r rune) bool {
	const inTexts = 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' |
		1<<0x0E | 1<<0x0F | 1<<0x1A | 1<<0x1B | 1<<0x1E | 1<<0x1F
	return r < ' ' && uint32(inTexts)>>r&1 == 0
}

// inManyBlocks tries blocks all through a file, whose start may be text. It
// reports whether a quarter of them are binary.
func inManyBlocks(b []byte, isBinary func([]byte) bool) bool {
	binary, blocks := 0, 0 // a short last block, which may be a trailer, is not counted
	for start := 0; start == 0 || start+headSize/2 < len(b); start += max(headSize, len(b)/16) {
		blocks++
		block := b[start:min(start+headSize, len(b))]
		if isBinary(block) && len(bytes.Trim(block, "\x00")) > 0 {
			binary++
		}
	}
	return binary > 0 && binary*4 >= blocks
}

// decodesToNoise is isBinary for UTF-16 and UTF-32.
func decodesToNoise(b []byte, wide encoding.Encoding) bool {
	text, _ := wide.NewDecoder().Bytes(b) // a decoder replaces what it cannot read
	return isNoise(text)
}

// isNoise reports whether many of the characters in some UTF-8 mean nothing.
func isNoise(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	odd := 0
	for _, r := range string(text) {
		if r == utf8.RuneError || isControl(r) || unicode.Is(unicode.Co, r) {
			odd++
		}
	}
	return odd >= 8 && odd*25 > utf8.RuneCount(text)
}
