package extract

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/textproto"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// MailOptions say how to read a message.
type MailOptions struct {
	Encoding   encoding.Encoding // of text that declares none and is not UTF-8, or nil
	DropQuoted bool              // leave out quoted replies and signatures
}

// A Message is the text of a mail, with its subject as the title.
type Message struct {
	Text
	Attachments []Attachment
}

// An Attachment is a file that came with a message.
type Attachment struct {
	Name    string // or ""
	Type    string // its media type, such as text/csv
	Charset string // or ""
	Content []byte
}

// deepestPart is the most levels of parts within parts.
const deepestPart = 50

// Mail reads one message. It takes what it can from one that is cut short, as
// mail programs do. The standard library undoes the encodings and reads dates and
// addresses. The parts are found here, since the libraries that were tried lose
// text: go-message refuses a message for one broken line of its header, and both
// it and enmime dropped parts of a damaged one.
func Mail(ctx context.Context, raw []byte, o MailOptions) (Message, error) {
	header, body, err := splitMessage(raw)
	if err != nil {
		return Message{}, err
	}
	m := mailReader{ctx: ctx, MailOptions: o}
	text, err := m.part(header, body, 0)
	message := Message{Attachments: m.attachments}
	message.Title = m.headerText(header.Get("Subject"))
	message.Fields = m.fields(header)
	message.Body = text
	return message, err
}

// IsMail reports whether a file of unknown type starts with the header of a
// message as a mail program saves it, and not just with "From:" as a memo may.
func IsMail(head []byte) bool {
	if !startsWithField(head) {
		return false
	}
	header, _ := parseHeader(head)
	return header["Received"] != nil || header["Mime-Version"] != nil || header["Message-Id"] != nil && header["From"] != nil
}

// splitMessage parts a message's header from its body.
func splitMessage(raw []byte) (textproto.MIMEHeader, []byte, error) {
	raw = bytes.TrimLeft(bytes.TrimPrefix(raw, []byte("\uFEFF")), "\r\n")
	if !bytes.Contains(raw, []byte("\n")) {
		raw = bytes.ReplaceAll(raw, []byte("\r"), []byte("\n"))
	}
	if bytes.HasPrefix(raw, []byte("From ")) { // as a message starts in an mbox
		_, raw, _ = bytes.Cut(raw, []byte("\n"))
	}
	header, body := parseHeader(raw)
	for _, name := range [...]string{"From", "To", "Subject", "Date", "Message-Id", "Content-Type"} {
		if header[name] != nil {
			return header, body, nil
		}
	}
	return nil, nil, errors.New("not a mail message, since it has no From, To, Subject or Date; " +
		"correct its extension, or give `Options.Type` txt")
}

// parseHeader reads lines of "Name: value" up to a blank line. Unlike net/mail,
// which refuses the message, it passes over a broken line among them, and takes
// one after them for the start of the body.
func parseHeader(raw []byte) (header textproto.MIMEHeader, body []byte) {
	header = textproto.MIMEHeader{}
	for len(raw) > 0 {
		length := lineLength(raw)
		if startsWithBlankLine(raw) {
			return header, raw[length:]
		}
		for length < len(raw) && (raw[length] == ' ' || raw[length] == '\t') { // the value goes on
			length += lineLength(raw[length:])
		}
		name, value, _ := strings.Cut(string(raw[:length]), ":")
		switch {
		case startsWithField(raw):
			header.Add(strings.TrimSpace(name), strings.TrimSpace(unfold.Replace(value)))
		case !fieldFollows(raw[length:]):
			return header, raw
		}
		raw = raw[length:]
	}
	return header, nil
}

func startsWithBlankLine(b []byte) bool {
	return len(b) > 0 && len(bytes.TrimRight(b[:lineLength(b)], "\r\n")) == 0
}

// startsWithField reports whether the first line has a name and a colon.
func startsWithField(b []byte) bool {
	name, _, found := bytes.Cut(b[:lineLength(b)], []byte(":"))
	return found && !bytes.ContainsAny(bytes.TrimRight(name, " "), " \t")
}

// fieldFollows reports whether the header goes on within the next few lines.
func fieldFollows(b []byte) bool {
	for range 5 {
		if startsWithBlankLine(b) {
			break
		}
		if startsWithField(b) {
			return true
		}
		b = b[lineLength(b):]
	}
	return false
}

var unfold = strings.NewReplacer("\r", "", "\n", "")

func lineLength(b []byte) int { return cmp.Or(bytes.IndexByte(b, '\n')+1, len(b)) }

type mailReader struct {
	ctx context.Context
	MailOptions
	attachments []Attachment
}

// part returns the text that a part shows, and collects its attachments.
func (m *mailReader) part(header textproto.MIMEHeader, body []byte, depth int) (string, error) {
	if depth > deepestPart {
		return "", fmt.Errorf("has parts within one another more than %d deep; save its text from a mail program", deepestPart)
	}
	mediaType, parameters := m.parameters(header.Get("Content-Type"))
	if mediaType == "multipart/encrypted" || strings.EqualFold(parameters["smime-type"], "enveloped-data") {
		return "", errors.New("encrypted; save it decrypted from a mail program")
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		parts := splitParts(body, parameters["boundary"])
		if len(parts) > 0 {
			return m.parts(mediaType, parts, depth)
		}
		mediaType = "" // it has no parts after all
	}
	if !strings.Contains(mediaType, "/") {
		mediaType = "text/plain"
	}
	disposition, file := m.parameters(header.Get("Content-Disposition"))
	a := Attachment{
		Name:    m.headerText(cmp.Or(file["filename"], parameters["name"])),
		Type:    mediaType,
		Charset: parameters["charset"],
		Content: undoTransfer(body, header.Get("Content-Transfer-Encoding")),
	}
	if a.Name == "" && disposition != "attachment" && (a.Type == "text/plain" || a.Type == "text/html") {
		text, err := m.bodyText(a, parameters)
		if err == nil {
			return text, nil
		}
		// As an attachment it is reported by name, and the rest is still read.
	}
	m.attachments = append(m.attachments, a)
	return "", m.ctx.Err()
}

// A mailPart is a part of a multipart body.
type mailPart struct {
	header textproto.MIMEHeader
	body   []byte
}

// splitParts cuts a body at the lines that start with its boundary. Unlike
// mime/multipart it copies nothing, and loses nothing after a broken header.
func splitParts(body []byte, boundary string) (parts []mailPart) {
	delimiter := []byte("--" + boundary)
	start := -1 // of the open part
	closePart := func(end int) {
		if start >= 0 {
			header, content := parseHeader(body[start:end])
			content = bytes.TrimSuffix(content, []byte("\n")) // the last line end belongs to the boundary
			parts = append(parts, mailPart{header, bytes.TrimSuffix(content, []byte("\r"))})
		}
	}
	for at := 0; at < len(body) && boundary != ""; {
		line := body[at : at+lineLength(body[at:])]
		rest, found := bytes.CutPrefix(line, delimiter)
		switch {
		case found && string(bytes.TrimSpace(rest)) == "--":
			closePart(at)
			return parts
		case found && len(bytes.TrimSpace(rest)) == 0:
			closePart(at)
			start = at + len(line)
		}
		at += len(line)
	}
	closePart(len(body))
	return parts
}

func (m *mailReader) parts(mediaType string, parts []mailPart, depth int) (string, error) {
	var texts []string
	for _, p := range parts {
		if mediaType == "multipart/digest" && p.header.Get("Content-Type") == "" {
			p.header.Set("Content-Type", "message/rfc822")
		}
		text, err := m.part(p.header, p.body, depth+1)
		if err != nil {
			return "", err
		}
		texts = append(texts, text)
	}
	if mediaType == "multipart/alternative" {
		return bestAlternative(texts), nil
	}
	var w writer
	for _, text := range texts {
		w.block(text)
	}
	return w.String(), nil
}

// bestAlternative chooses among versions of one text. The first is the
// plainest, but may only say that the message needs HTML.
func bestAlternative(texts []string) string {
	best := texts[0]
	for _, text := range texts[1:] {
		if len(text) > 2*len(best) {
			best = text
		}
	}
	return best
}

func (m *mailReader) bodyText(a Attachment, parameters map[string]string) (string, error) {
	charset := a.Charset
	if charset == "" && a.Type == "text/html" {
		charset = decode.Declared(a.Content)
	}
	text, err := decode.Labelled(a.Content, charset, m.Encoding)
	if err != nil {
		return "", err
	}
	if a.Type == "text/html" {
		var page htmlPage
		if m.DropQuoted {
			page.omit = isQuotedElement
		}
		if err := page.read(m.ctx, text); err != nil {
			return "", err
		}
		text = page.body.String()
	}
	text = withLF(text)
	if m.DropQuoted {
		text = withoutQuoted(text)
	}
	if strings.EqualFold(parameters["delsp"], "yes") { // a line was wrapped there, perhaps inside a word
		text = strings.ReplaceAll(text, " \n", "")
	}
	return strings.TrimSpace(text), nil
}

// undoTransfer undoes the encoding in which a part travelled, as far as it can.
func undoTransfer(body []byte, name string) []byte {
	switch strings.ToLower(name) {
	case "base64":
		return decodeBase64(body)
	case "quoted-printable":
		return decodeQuotedPrintable(body)
	}
	return body
}

// decodeBase64 goes on after padding and stray signs, as mail programs do.
func decodeBase64(body []byte) []byte {
	content, err := base64.StdEncoding.AppendDecode(nil, body)
	if err == nil {
		return content
	}
	content = content[:0]
	for piece := range bytes.SplitSeq(body, []byte("=")) {
		digits := bytes.Map(func(r rune) rune {
			if r < 0x80 && isWordRune(r) || r == '+' || r == '/' {
				return r
			}
			return -1
		}, piece)
		content, _ = base64.RawStdEncoding.AppendDecode(content, digits) // it decodes all but a last lone digit
	}
	return content
}

// decodeQuotedPrintable keeps a line as it is if it cannot be decoded.
func decodeQuotedPrintable(body []byte) []byte {
	content := bytes.NewBuffer(make([]byte, 0, len(body)+bytes.MinRead))
	if _, err := content.ReadFrom(quotedprintable.NewReader(bytes.NewReader(body))); err == nil {
		return content.Bytes()
	}
	content.Reset()
	for line := range bytes.Lines(body) {
		whole := bufio.NewReaderSize(bytes.NewReader(line), len(line)+4096) // the decoder takes no longer line
		decoded, err := io.ReadAll(quotedprintable.NewReader(whole))
		if err != nil {
			decoded = line
		}
		content.Write(decoded)
	}
	return content.Bytes()
}
