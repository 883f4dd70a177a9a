package web

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// original sends the PDF that a document was read from, for the browser to open at a
// page. A request names a document and never a path, so no other file can be had.
func (s *Server) original(w http.ResponseWriter, r *http.Request) {
	if !isOwner(r.Context()) { // a file may hold more than its text, such as its author's name
		fail(w, errVisitor())
		return
	}
	var f *os.File
	err := s.source.with(func(e *edition) (err error) {
		f, err = openOriginal(r.Context(), e.ix, r.URL.Query().Get("doc"))
		return err
	})
	if err != nil { // a person reads this, in a tab of its own
		serveFile(w, http.StatusNotFound, "no-original.html")
		return
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/pdf")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": info.Name()}))
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'") // the usual policy would stop the viewer
	http.ServeContent(w, r, "", info.ModTime(), f)
}

var errNoOriginal = errors.New("no PDF among the sources has that name")

func openOriginal(ctx context.Context, ix *index.Index, id string) (*os.File, error) {
	for _, s := range ix.Sources() {
		if s.Kind != index.Disk || !strings.HasPrefix(id, s.Name) {
			continue
		}
		listing, err := corpus.Source{Path: s.Path, Name: s.Name, Options: s.Options, Guesses: s.Guesses}.List(ctx)
		if err != nil {
			continue
		}
		for _, f := range listing.Files {
			part, inside := strings.CutPrefix(id, f.Name()+":")
			if id == f.Name() || inside && strings.Trim(part, "0123456789") == "" {
				return openPDF(filepath.Join(s.Path, filepath.FromSlash(f.Path)))
			}
		}
	}
	return nil, errNoOriginal
}

func openPDF(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	head, _ := io.ReadAll(io.NewSectionReader(f, 0, 1024)) // readers look this far for the signature
	if !strings.EqualFold(filepath.Ext(path), ".pdf") || !strings.Contains(string(head), "%PDF-") {
		_ = f.Close()
		return nil, errNoOriginal
	}
	return f, nil
}
