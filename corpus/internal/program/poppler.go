package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/salient-search/salient/corpus/internal/decode"
)

const poppler = "poppler (apt install poppler-utils, brew install poppler or scoop install poppler)"

var (
	pdftotext = program{name: "pdftotext", job: "reading a PDF", install: poppler}
	pdftoppm  = program{name: "pdftoppm", job: "reading a scanned PDF", install: poppler}
)

// PDFLayout writes the blocks, lines and words of a PDF as XHTML. Poppler does
// it, since the Go libraries lose the spaces between words. Here and below, the
// path must be absolute, so that it cannot be taken for an option.
func PDFLayout(ctx context.Context, path string, out io.Writer) error {
	return withRemedy(pdftotext.run(ctx, nil, out, "-bbox-layout", "-enc", "UTF-8", path, "-"))
}

// PDFText returns the text of a PDF, with a form feed after each page.
func PDFText(ctx context.Context, path string) (string, error) {
	var text bytes.Buffer
	out := &limited{&text, decode.MaxText}
	err := pdftotext.run(ctx, nil, out, "-enc", "UTF-8", "-eol", "unix", path, "-")
	if out.room < 0 {
		return "", decode.ErrTooLong
	}
	return text.String(), withRemedy(err)
}

// pdfImage returns a picture of a page whose longer side has the given points.
func pdfImage(ctx context.Context, path string, page int, points float64) ([]byte, error) {
	// Tesseract does best at 300 dots an inch. A poster gets fewer, to bound the memory.
	const mostPixels, pointsPerInch = 9000, 72
	resolution := max(1, min(300, mostPixels*pointsPerInch/max(points, 1)))
	number := strconv.Itoa(page)
	var image bytes.Buffer
	err := pdftoppm.run(ctx, nil, &image, "-gray", "-r", strconv.Itoa(int(resolution)), "-f", number, "-l", number, path)
	return image.Bytes(), withRemedy(err)
}

func withRemedy(err error) error {
	if _, ok := errors.AsType[*Failure](err); ok {
		return fmt.Errorf("%w; if it opens in a viewer, save a copy with no password", err)
	}
	return err
}
