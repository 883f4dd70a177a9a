package extract

import (
	"cmp"
	"io"
	"mime"
	"net/mail"
	"net/textproto"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// fields returns who sent a message to whom, and when.
func (m *mailReader) fields(header textproto.MIMEHeader) []Field {
	var fields []Field
	for _, name := range [...]string{"from", "to", "cc"} {
		list := m.addresses(strings.Join(header.Values(name), ", "))
		if list != "" {
			fields = append(fields, Field{name, list})
		}
	}
	date, err := mail.ParseDate(header.Get("Date"))
	if err != nil {
		date, err = mail.ParseDate(header.Get("Date") + " +0000") // some leave out the zone
	}
	switch {
	case err == nil: // by the sender's clock, as a letter is dated
		fields = append(fields, Field{"date", date.Format("2006-01-02T15:04:05")}, Field{"year", date.Format("2006")})
	case header.Get("Date") != "":
		fields = append(fields, Field{"date", m.headerText(header.Get("Date"))})
	}
	return fields
}

// addresses writes a list in one way, however the sender's program quoted it.
func (m *mailReader) addresses(value string) string {
	parser := mail.AddressParser{WordDecoder: &wordDecoder}
	list, err := parser.ParseList(m.rawText(value))
	if err != nil {
		return m.headerText(value)
	}
	written := make([]string, len(list))
	for i, a := range list {
		written[i] = a.Address
		if a.Name != "" && a.Name != a.Address {
			written[i] = m.headerText(a.Name) + " <" + a.Address + ">" // some programs encode a name inside quotes
		}
	}
	return strings.Join(written, ", ")
}

var wordDecoder = mime.WordDecoder{
	CharsetReader: func(charset string, encoded io.Reader) (io.Reader, error) {
		b, err := io.ReadAll(encoded)
		if err != nil {
			return nil, err
		}
		text, err := decode.Labelled(b, charset, nil)
		return strings.NewReader(text), err
	},
}

// rawText decodes a header that should have been ASCII.
func (m *mailReader) rawText(value string) string {
	text, err := decode.String([]byte(value), m.Encoding)
	if err != nil {
		return strings.ToValidUTF8(value, "\uFFFD")
	}
	return text
}

// headerText decodes words such as =?utf-8?q?caf=C3=A9?=.
func (m *mailReader) headerText(value string) string {
	value = m.rawText(value)
	text, err := wordDecoder.DecodeHeader(value)
	if err != nil {
		text = value
	}
	return squeeze(strings.ToValidUTF8(text, "\uFFFD"))
}

var parameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w-]+)(\*\d+)?(\*)?\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))`)
})

// parameters reads a value such as `text/plain; charset=utf-8`. It does what
// mime.ParseMediaType does, but also takes the file names that mail programs
// write and it refuses: unquoted with spaces, given twice, or not in UTF-8.
func (m *mailReader) parameters(value string) (kind string, parameters map[string]string) {
	kind, list, _ := strings.Cut(value, ";")
	parameters = map[string]string{}
	charsets := map[string]string{}
	for _, match := range parameter().FindAllStringSubmatch(list, 100) {
		name, piece, escaped := strings.ToLower(match[1]), match[2], match[3] != ""
		text := cmp.Or(strings.ReplaceAll(match[4], `\"`, `"`), strings.TrimSpace(match[5]))
		number, _ := strconv.Atoi(strings.TrimPrefix(piece, "*"))
		parts := strings.SplitN(text, "'", 3) // charset'language'text
		if escaped && number == 0 && len(parts) == 3 {
			charsets[name], text = parts[0], parts[2]
		}
		if escaped {
			text = unescapePath(text)
		}
		if number > 0 { // a long value comes in numbered pieces
			text = parameters[name] + text
		}
		parameters[name] = text
	}
	for name, charset := range charsets {
		text, err := decode.Labelled([]byte(parameters[name]), charset, m.Encoding)
		if err == nil {
			parameters[name] = text
		}
	}
	return strings.ToLower(strings.TrimSpace(kind)), parameters
}
