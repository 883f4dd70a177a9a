package corpus

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
)

// readMail reads a file that is one message.
func (r *reader) readMail(in input) error {
	in.Reader = withoutBOM(in.Reader)
	raw, err := in.all()
	if err != nil {
		return err
	}
	return r.addMessage(in.name, in.name, raw)
}

// withoutBOM decodes mail that an editor has saved with a byte order mark.
func withoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// addMessage adds a message that lies in the named file, and then its attachments.
func (r *reader) addMessage(file, id string, raw []byte) error {
	o := extract.MailOptions{Encoding: r.encoding, DropQuoted: r.Quoted == "drop"}
	message, err := extract.Mail(r.ctx, raw, o)
	if err != nil {
		return err
	}
	outer := r.envelope
	defer func() { r.envelope = outer }()
	if outer != nil { // a forwarded message has its own sender and date
		r.envelope = outer[:1]
	}
	if err := r.addText(file, id, message.Text); err != nil {
		return err
	}
	r.envelope = append([]extract.Field{{Name: "message", Value: id}}, message.Fields...)
	return r.readAttachments(id, message.Attachments)
}

// readAttachments reads the files of a message as if it were a folder.
func (r *reader) readAttachments(id string, attachments []extract.Attachment) error {
	if len(attachments) == 0 {
		return nil
	}
	a := r.newArchive(id)
	uses := map[string]int{}
	for i, attachment := range attachments {
		name := attachmentName(attachment, i+1)
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)%s", stem(name), uses[name], name[len(stem(name)):])
		}
		name, ok := a.choose(name, 0)
		if !ok {
			continue
		}
		content := attachment.Content
		if attachment.Charset != "" && strings.HasPrefix(attachment.Type, "text/") && !typeOf(name).holdsFiles() {
			text, err := decode.Labelled(content, attachment.Charset, r.encoding)
			if err == nil {
				content = []byte(text)
			}
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
		a.members = append(a.members, member{name: name, size: int64(len(content)), open: open})
	}
	return a.read()
}

// attachmentName returns a name whose extension says how to read the file. If
// the sender's does not, the media type may.
func attachmentName(a extract.Attachment, number int) string {
	name := path.Base(strings.ReplaceAll(a.Name, `\`, "/"))
	if strings.Trim(name, "./") == "" {
		name = fmt.Sprint("part-", number)
	}
	t := typeOf(name)
	if t.format != nil || t.compression != nil {
		return name
	}
	family, subtype, _ := strings.Cut(a.Type, "/")
	extension := cmp.Or(mediaTypes[subtype], subtype)
	switch {
	case formats[extension] != nil:
		return name + "." + extension
	case family == "text":
		return name + ".txt"
	}
	return name
}

// mediaTypes has the extensions of the media subtypes that are not named after theirs.
var mediaTypes = map[string]string{
	"rfc822": "eml", "global": "eml", "delivery-status": "txt", "epub+zip": "epub", "x-zip-compressed": "zip",
	"msword": "doc", "vnd.ms-excel": "xls", "vnd.ms-powerpoint": "ppt",
	"vnd.openxmlformats-officedocument.wordprocessingml.document":   "docx",
	"vnd.openxmlformats-officedocument.spreadsheetml.sheet":         "xlsx",
	"vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
	"vnd.oasis.opendocument.text":                                   "odt",
	"vnd.oasis.opendocument.spreadsheet":                            "ods",
}
