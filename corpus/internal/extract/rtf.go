package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// RTF returns the text of a file in Rich Text Format, by the rules of DOCX. The
// parser is ours, as the Go libraries know neither fonts' code pages nor notes.
//
// RTF is a tree of {groups} that hold text and \control words. A control word
// sets a property until its group ends, or says what the group is for.
func RTF(ctx context.Context, file []byte) (Text, error) {
	file = bytes.TrimLeft(bytes.TrimPrefix(file, []byte("\uFEFF")), " \t\r\n")
	if !bytes.HasPrefix(file, []byte(`{\rtf`)) {
		return Text{}, errors.New("not in Rich Text Format; correct its extension, or give `Options.Type` txt")
	}
	r := &rtfFile{rest: file[1:], fonts: map[int]int{}, codePage: 1252, isUTF8: utf8.Valid(file)}
	r.group = rtfGroup{to: &r.body, substitutes: 1, font: -1}
	for steps := 0; !r.ended; steps++ {
		if steps%(1<<16) == 0 && ctx.Err() != nil {
			return Text{}, ctx.Err()
		}
		if err := r.step(); err != nil {
			return Text{}, err
		}
	}
	r.body.block(r.notes.String())
	return Text{Body: r.body.String()}, nil
}

type rtfFile struct {
	rest  []byte
	ended bool
	group rtfGroup
	outer []rtfGroup

	codePage    int         // of the document
	fonts       map[int]int // the code page of each font that has its own
	defaultFont int
	isUTF8      bool // so its bytes are no code page's: scripts write RTF so, against its rules

	body, notes writer
	pending     []byte // text in the font's code page, whose characters may take two bytes
	toSkip      int    // substitutes still to come after a \u
	surrogate   rune   // the first half of a pair, or 0
	raisedIn    *writer
	raisedFrom  position
}

// An rtfGroup holds the properties that end with a group.
type rtfGroup struct {
	to              *writer // nil if its text is left out
	fontTable       bool
	optional        bool // it began with \*, so it is left out unless it is known
	font            int
	substitutes     int // characters that follow each \u, for programs that know no Unicode
	hidden, deleted bool
	raised          bool
}

const symbolCodePage = 42

// step reads one brace, control word or run of text.
func (r *rtfFile) step() error {
	if len(r.rest) == 0 {
		return errors.New("ends too early; check that the file is complete")
	}
	c := r.rest[0]
	if c >= utf8.RuneSelf && r.isUTF8 {
		r.write(string(r.take(func(c byte) bool { return c >= utf8.RuneSelf })))
		return nil
	}
	r.rest = r.rest[1:]
	switch c {
	case '\r', '\n', 0:
	case '{':
		const deepest = 1000
		if len(r.outer) == deepest {
			return fmt.Errorf("has groups within one another more than %d deep; save it as text", deepest)
		}
		r.flush()
		r.outer = append(r.outer, r.group)
	case '}':
		r.flush()
		r.toSkip = 0
		last := len(r.outer) - 1
		r.ended = last < 0
		if r.ended {
			r.group.raised = false
		} else {
			r.group, r.outer = r.outer[last], r.outer[:last]
		}
		r.trackRaised()
	case '\\':
		r.control()
	default:
		r.addByte(c)
		r.addRun()
	}
	return nil
}

func (r *rtfFile) addByte(c byte) {
	if r.toSkip > 0 {
		r.toSkip--
	} else if r.shown() {
		r.pending = append(r.pending, c)
	}
}

// addRun takes the plain text that follows in one step.
func (r *rtfFile) addRun() {
	if r.toSkip > 0 {
		return
	}
	run := r.take(func(c byte) bool { return ' ' <= c && c < utf8.RuneSelf && c != '\\' && c != '{' && c != '}' })
	if r.shown() {
		r.pending = append(r.pending, run...)
	}
}

func (r *rtfFile) shown() bool { return r.group.to != nil && !r.group.hidden && !r.group.deleted }

// flush decodes and writes the pending text.
func (r *rtfFile) flush() {
	if len(r.pending) == 0 {
		return
	}
	font := r.group.font
	if font < 0 {
		font = r.defaultFont
	}
	codePage := cmp.Or(r.fonts[font], r.codePage)
	if codePage == symbolCodePage {
		for _, c := range r.pending {
			r.group.to.flow(symbolFont(c))
		}
	} else {
		enc := decode.CodePage(codePage)
		text, _ := enc.NewDecoder().Bytes(r.pending) // a decoder replaces what it cannot read
		r.group.to.flow(string(text))
	}
	r.pending = r.pending[:0]
}

func (r *rtfFile) write(text string) {
	r.flush()
	if r.shown() {
		r.group.to.exact(text)
	}
}

func (r *rtfFile) part(g gap) {
	r.flush()
	if r.group.to != nil {
		r.group.to.part(g)
	}
}

// trackRaised notes where a superscript starts, and settles it where it ends.
func (r *rtfFile) trackRaised() {
	if r.raisedIn != nil && (!r.group.raised || r.group.to != r.raisedIn) {
		r.raisedIn.raise(r.raisedFrom, false)
		r.raisedIn = nil
	}
	if r.raisedIn == nil && r.group.raised && r.group.to != nil {
		r.raisedIn, r.raisedFrom = r.group.to, r.group.to.position()
	}
}

// control reads what follows a backslash.
func (r *rtfFile) control() {
	letters := r.take(func(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' })
	if len(letters) == 0 {
		r.symbol()
		return
	}
	digits := r.take(func(c byte) bool { return c == '-' || '0' <= c && c <= '9' })
	r.rest = bytes.TrimPrefix(r.rest, []byte(" "))
	number := 1 // a switch with no number is on
	if len(digits) > 0 {
		number, _ = strconv.Atoi(string(digits))
	}
	r.flush()
	r.toSkip = 0
	if !r.destination(string(letters)) {
		r.word(string(letters), number)
	}
	r.trackRaised()
}

// take reads the bytes that fit.
func (r *rtfFile) take(fits func(byte) bool) []byte {
	n := 0
	for n < len(r.rest) && fits(r.rest[n]) {
		n++
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// symbol reads a control symbol: a backslash and one sign.
func (r *rtfFile) symbol() {
	if len(r.rest) == 0 {
		return
	}
	sign := r.rest[0]
	r.rest = r.rest[1:]
	switch sign {
	case '\'':
		hex := r.rest[:min(2, len(r.rest))]
		if code, err := strconv.ParseUint(string(hex), 16, 8); err == nil {
			r.rest = r.rest[len(hex):]
			r.addByte(byte(code))
		}
	case '\\', '{', '}':
		r.addByte(sign)
	case '*':
		r.group.optional = true
	case '~':
		r.write("\u00A0")
	case '_':
		r.write("-")
	case '\r', '\n':
		r.part(paragraphGap)
	}
}

// destination reports whether a control word says what its group is for.
func (r *rtfFile) destination(word string) bool {
	g := &r.group
	optional := g.optional
	g.optional = false
	switch word {
	case "footnote", "shptxt": // a text box would cut its sentence, as a note would
		if g.to != nil {
			r.part(markGap)
			g.to, g.raised = &r.notes, false
			r.part(paragraphGap)
		}
	case "shpinst": // holds a text box, among properties that are left out
	case "fonttbl":
		g.to, g.fontTable = nil, true
	case "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "listtext", "pntext", "pntxta", "pntxtb",
		"header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf",
		"annotation", "sp", "shprslt", "nonesttables", "nonshppict", "xe", "tc", "filetbl", "revtbl":
		g.to = nil
	default:
		if optional {
			g.to = nil
		}
		return optional && word != "bin"
	}
	return true
}

// word carries out a control word that is no destination.
func (r *rtfFile) word(word string, number int) {
	g := &r.group
	switch word {
	case "par", "sect", "page", "row", "nestrow", "column":
		r.part(paragraphGap)
	case "line":
		r.part(lineGap)
	case "tab", "cell", "nestcell":
		r.part(cellGap)
	case "emspace", "enspace", "qmspace":
		r.part(wordGap)
	case "u":
		r.unicode(rune(uint16(number)))
	case "uc":
		g.substitutes = number
	case "bin":
		r.rest = r.rest[max(0, min(number, len(r.rest))):]
	case "plain":
		g.hidden, g.deleted, g.raised, g.font = false, false, false, -1
	case "v":
		g.hidden = number != 0
	case "deleted":
		g.deleted = number != 0
	case "super":
		g.raised = number != 0
	case "sub", "nosupersub":
		g.raised = false
	case "f":
		g.font = number
	case "deff":
		r.defaultFont = number
	case "fcharset":
		if g.fontTable {
			r.fonts[g.font] = charsetCodePage(number)
		}
	case "ansicpg":
		r.codePage = number
	case "mac":
		r.codePage = 10000
	case "pc":
		r.codePage = 437
	case "pca":
		r.codePage = 850
	default:
		r.write(rtfPunctuation(word))
	}
}

// unicode writes one unit of UTF-16.
func (r *rtfFile) unicode(unit rune) {
	r.toSkip = r.group.substitutes
	first := r.surrogate
	r.surrogate = 0
	switch {
	case unit < ' ':
		r.part(wordGap)
	case unit>>8 == 0xF0: // a code in a font of symbols
		r.write(symbolFont(byte(unit)))
	case !utf16.IsSurrogate(unit):
		r.write(string(unit))
	case first == 0:
		r.surrogate = unit
	default:
		r.write(string(utf16.DecodeRune(first, unit)))
	}
}

func rtfPunctuation(word string) string {
	switch word {
	case "lquote":
		return "‘"
	case "rquote":
		return "’"
	case "ldblquote":
		return "“"
	case "rdblquote":
		return "”"
	case "endash":
		return "–"
	case "emdash":
		return "—"
	case "bullet":
		return "•"
	}
	return ""
}

// charsetCodePage returns the code page of a font's character set, or 0 for the document's.
func charsetCodePage(charset int) int {
	return map[int]int{
		2: symbolCodePage, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
		177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
	}[charset]
}
