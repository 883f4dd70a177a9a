package corpus

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
	"github.com/salient-search/salient/corpus/internal/program"
)

// pdf reads a PDF's text and, with Options.OCR, the pages that have none.
func (r *reader) pdf(in input) (extract.Text, error) {
	head, err := in.peek(1024)
	if err != nil {
		return extract.Text{}, err
	}
	if !bytes.Contains(head, []byte("%PDF-")) {
		return extract.Text{}, errors.New("not a PDF; correct its extension, or fetch it again")
	}
	path, err := r.pathOf(in)
	if err != nil {
		return extract.Text{}, err
	}
	pages, sizes, err := r.pdfPages(path)
	if err != nil {
		return extract.Text{}, err
	}
	var blank []int
	for i, page := range pages {
		if strings.TrimSpace(page) == "" {
			blank = append(blank, i)
		}
	}
	switch {
	case len(blank) == 0:
	case r.ocr != "":
		err = r.recognise(path, pages, sizes, blank)
	case len(blank) == len(pages):
		err = errors.New("the PDF has no text layer, so it is probably a scan; " +
			"read it with `Options.OCR` and its language, such as `Options.OCR` eng")
	default:
		r.note(in.name, "no text on %d of its %d pages; if they are scans, `Options.OCR` reads them", len(blank), len(pages))
	}
	return extract.Text{Body: strings.Join(pages, "\f"), Page: 1}, err
}

// pdfPages returns the text of each page, and its longer side in points.
func (r *reader) pdfPages(path string) (pages []string, sizes []float64, err error) {
	var layout extract.PDFLayout
	err = program.PDFLayout(r.ctx, path, &layout)
	if layout.TooLong() {
		return nil, nil, decode.ErrTooLong
	}
	text := layout.String()
	if err == nil && layout.RightToLeft {
		text, err = program.PDFText(r.ctx, path)
		text = strings.ToValidUTF8(strings.TrimSuffix(text, "\f"), "\uFFFD")
	}
	pages = strings.Split(text, "\f")
	sizes = make([]float64, len(pages))
	copy(sizes, layout.Sizes)
	return pages, sizes, err
}

// recognise fills in the blank pages by OCR, on all cores.
func (r *reader) recognise(path string, pages []string, sizes []float64, blank []int) error {
	scan, err := program.NewScan(path, r.ocr)
	if err != nil {
		return err
	}
	var reporting sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(r.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range blank {
		group.Go(func() error {
			text, err := scan.Page(ctx, i+1, sizes[i])
			pages[i] = text
			reporting.Lock()
			defer reporting.Unlock()
			done++
			if r.depth == 0 {
				r.pace(int64(done), int64(len(blank)))
				r.report()
			}
			return err
		})
	}
	return group.Wait()
}

// image reads a picture of text.
func (r *reader) image(in input) (extract.Text, error) {
	if r.ocr == "" {
		return extract.Text{}, errors.New("not text but an image; " +
			"read it with `Options.OCR` and its language, such as `Options.OCR` eng, or leave it out with `Options.Ignore`")
	}
	if in.size > decode.MaxText {
		return extract.Text{}, decode.ErrTooLong
	}
	path, err := r.pathOf(in)
	if err != nil {
		return extract.Text{}, err
	}
	scan, err := program.NewScan(path, r.ocr)
	if err != nil {
		return extract.Text{}, err
	}
	body, err := scan.Image(r.ctx)
	return extract.Text{Body: body, Page: 1}, err
}
