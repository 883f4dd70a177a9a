package decode

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
)

// Markup is String for HTML and XML, whose own declaration overrules named.
func Markup(b []byte, named encoding.Encoding) (string, error) {
	switch {
	case hasAt(b, 0, "<\x00?\x00"): // XML may be in UTF-16 with no byte order mark
		return Labelled(b, "utf-16le", nil)
	case hasAt(b, 0, "\x00<\x00?"):
		return Labelled(b, "utf-16be", nil)
	case utf8.Valid(b) && bytes.IndexByte(b, escape) < 0: // no declaration could change it
		return String(b, named)
	}
	label := Declared(b)
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // it cannot be, since it could be read as ASCII
		label = "utf-8"
	}
	return Labelled(b, label, named)
}

// escape shifts ISO-2022-JP, which is all ASCII, between its alphabets.
const escape = 0x1B

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<!--.*?-->|<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)`)
})

// Declared returns the encoding that an HTML or XML file declares, or "".
func Declared(file []byte) string {
	for rest := file[:min(len(file), 64<<10)]; ; {
		match := declaration().FindSubmatchIndex(rest)
		if match == nil {
			return ""
		}
		if match[2] >= 0 { // and not a comment
			return string(rest[match[2]:match[3]])
		}
		rest = rest[match[1]:]
	}
}

// Labelled is String for text that comes with the name of its encoding, which
// overrules named. A label is passed over only where it is plainly false.
func Labelled(b []byte, label string, named encoding.Encoding) (string, error) {
	enc, err := Lookup(label)
	switch {
	case label == "" || err != nil:
	case enc == nil && isMostlyUTF8(b) && signatureOf(b) == nil:
		return String(bytes.ToValidUTF8(b, []byte("\uFFFD")), nil)
	case enc == nil: // it says UTF-8, and is ASCII or has no character of UTF-8 to show for it
	case named != nil && strings.HasSuffix(strings.ToLower(label), "ascii"):
	default:
		named = enc
	}
	return String(b, named)
}

// isMostlyUTF8 reports whether b is UTF-8 with a few stray bytes.
func isMostlyUTF8(b []byte) bool {
	if utf8.Valid(b) {
		return false
	}
	good, bad := 0, 0
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
		b = b[size:]
	}
	return good >= bad
}

// lookupOther knows the names of encodings that browsers do not.
func lookupOther(name string) encoding.Encoding {
	switch name {
	case "latin-1":
		return charmap.Windows1252
	case "macroman", "mac-roman":
		return charmap.Macintosh
	case "cp932", "cp936", "cp949", "cp950":
		number, _ := strconv.Atoi(name[len("cp"):])
		return CodePage(number)
	}
	enc, _ := ianaindex.IANA.Encoding(name) // nil if it is unknown
	return enc
}

// CodePage returns the encoding that Windows knows by a number, or else Windows-1252.
func CodePage(number int) encoding.Encoding {
	name := "cp" + strconv.Itoa(number)
	switch number {
	case 1252:
		return charmap.Windows1252
	case 65001:
		return unicode.UTF8
	case 874:
		name = "windows-874"
	case 932:
		name = "shift_jis"
	case 936:
		name = "gbk"
	case 949:
		name = "euc-kr"
	case 950:
		name = "big5"
	case 10000:
		name = "macintosh"
	}
	enc, err := Lookup(name)
	if err != nil {
		return charmap.Windows1252
	}
	return enc
}
