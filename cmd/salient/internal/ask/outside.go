package ask

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

// outside returns the text of the file that --to names, or nil if it names none.
func (v *file) outside(ctx context.Context) (*query.OutsideText, error) {
	if !v.given() {
		return nil, nil
	}
	// Even a file that is not plain text is read this way first, which keeps output from replacing it.
	text, err := v.read()
	if !corpus.IsPlainText(v.path) {
		text, err = extract(ctx, v.path, v.flags.Lookup("encoding").Value.String())
	}
	if err != nil {
		return nil, err
	}
	if v.path == "-" {
		return &query.OutsideText{ID: "stdin", Text: text}, nil
	}
	return &query.OutsideText{ID: filepath.Base(v.path), Text: text}, nil
}

// extract returns the words of a file, read as a source's are.
func extract(ctx context.Context, path, encoding string) (string, error) {
	listing, err := corpus.Source{Path: path, Options: corpus.Options{Encoding: encoding}}.List(ctx)
	if err != nil {
		return "", fmt.Errorf("--to: %w", err)
	}
	var text strings.Builder
	for batch := range corpus.Read(ctx, listing.Files) {
		if batch.Err != nil {
			return "", fmt.Errorf("--to: %w", batch.Err)
		}
		for _, d := range batch.Docs {
			text.WriteString(d.Text + ".\n")
			if d.Heading == 0 { // last, so that it moves no offset in the text
				text.WriteString(d.Title + ".\n")
			}
		}
	}
	return text.String(), ctx.Err()
}
