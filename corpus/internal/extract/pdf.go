package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// PDF returns a PDF's text, with a form feed between pages. It runs poppler's
// pdftotext, since the Go libraries lose the spaces between words.
func PDF(ctx context.Context, file []byte) (string, error) {
	if !bytes.Contains(file[:min(len(file), 1024)], []byte("%PDF-")) {
		return "", errors.New("not a PDF; correct its extension, or fetch it again")
	}
	cmd := exec.CommandContext(ctx, "pdftotext", "-enc", "UTF-8", "-eol", "unix", "-", "-")
	var out, complaints bytes.Buffer
	stdout := &limited{&out, decode.MaxText}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(file), stdout, &limited{&complaints, 1 << 20}
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("reading a PDF needs pdftotext, which is not installed; " +
			"install poppler (apt install poppler-utils, brew install poppler or scoop install poppler)")
	case stdout.room < 0:
		return "", decode.ErrTooLong
	case err != nil:
		last := strings.TrimSpace(complaints.String())
		last = last[strings.LastIndexByte(last, '\n')+1:]
		return "", fmt.Errorf("pdftotext cannot read it (%s); if it opens in a viewer, save a copy with no password", cmp.Or(last, err.Error()))
	case len(bytes.TrimSpace(out.Bytes())) == 0:
		return "", errors.New("the PDF has no text layer, so it is probably a scan; run OCR on it first, as with ocrmypdf")
	}
	return strings.ToValidUTF8(strings.TrimSuffix(out.String(), "\f"), "\uFFFD"), nil
}

// A limited writer drops what it has no room for.
type limited struct {
	w    io.Writer
	room int
}

func (l *limited) Write(p []byte) (int, error) {
	l.room -= len(p)
	if l.room < 0 {
		return len(p), nil
	}
	return l.w.Write(p)
}
