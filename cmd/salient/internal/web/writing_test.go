package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// post makes a request as the page does, but for the given names and values of headers.
func (s *site) post(path, body string, headers ...string) response {
	r := httptest.NewRequestWithContext(s.t.Context(), http.MethodPost, s.http.URL+path, strings.NewReader(body))
	usual := []string{"Authorization", "Bearer " + token, writeHeader, "yes", "Sec-Fetch-Site", "same-origin"}
	for pair := range slices.Chunk(append(usual, headers...), 2) {
		r.Header.Set(pair[0], pair[1])
	}
	if r.Header.Get("Host") != "" {
		r.Host = r.Header.Get("Host")
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	answer, _ := io.ReadAll(w.Body)
	return response{w.Code, w.Header(), string(answer)}
}

const aMark = `{"doc": "d1", "passage": "banana", "tag": "yellow"}`

func TestOnlyTheOwnerWrites(t *testing.T) {
	o := stored(t, fruit())
	o.Library = &library.Library{Folder: filepath.Join(t.TempDir(), "data")}
	s := start(t, o)
	o.Exposed = true
	exposed := start(t, o)
	for _, path := range []string{"/api/marks", "/api/drafts"} {
		for name, r := range map[string]response{
			"no token":     s.post(path, aMark, "Authorization", ""),
			"a form":       s.post(path, aMark, writeHeader, ""),
			"another site": s.post(path, aMark, "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document"),
			"an origin":    s.post(path, aMark, "Sec-Fetch-Site", "", "Origin", "http://other.test"),
			"another host": s.post(path, aMark, "Host", "classroom.test"),
			"a proxy":      s.post(path, aMark, "X-Forwarded-For", "192.0.2.1"),
			"exposed":      exposed.post(path, aMark),
		} {
			if r.status != http.StatusForbidden && r.status != http.StatusUnauthorized {
				t.Errorf("%s, %s: %d %s", path, name, r.status, r.body)
			}
		}
	}
	if r := s.post("/api/marks", `{"note": "`+strings.Repeat("a", maxJSONBytes)); r.status != http.StatusRequestEntityTooLarge {
		t.Errorf("too large: %d %s", r.status, r.body)
	}
	if _, err := os.Stat(o.Library.Folder); err == nil || marks.Exist(o.Path) {
		t.Error("something was written")
	}
	if r := s.post("/api/marks", aMark); r.status != http.StatusOK {
		t.Errorf("the owner: %d %s", r.status, r.body)
	}
	if r := exposed.get("/api/search?q=banana&where=tag%3Dyellow&fields=tag&format=csv"); strings.Count(r.body, "\n") != 2 {
		t.Errorf("a visitor's search by tag: %s", r.body)
	}

	check(t, os.WriteFile(marks.PathFor(o.Path), []byte("\xff"), 0o600))
	if r := s.get("/api/corpus"); r.status != http.StatusOK {
		t.Errorf("damaged marks close the corpus: %s", r.body)
	}
	if r := s.get("/api/terms?group-by=tag"); !strings.Contains(r.body, "UTF-8") {
		t.Errorf("damaged marks go unmentioned: %s", r.body)
	}
}

func TestVisitorsSeeNoPaths(t *testing.T) {
	folder := t.TempDir()
	texts, path := filepath.Join(folder, "texts"), filepath.Join(folder, "test.db")
	check(t, os.Mkdir(texts, 0o700))
	check(t, os.WriteFile(filepath.Join(texts, "a.txt"), []byte("tea"), 0o600))
	_, err := index.Update(t.Context(), path, index.Change{Sources: []corpus.Source{{Path: texts}}})
	check(t, err)
	o := Options{Path: path, Token: token, Library: &library.Library{Folder: folder}}
	o.Given = []Argument{{Flag: &pflag.Flag{Name: "index", Usage: "the index `FILE`"}, Value: path}}
	owner := start(t, o)
	o.Exposed = true
	visitor := start(t, o)
	for _, address := range []string{"/api/info", "/api/search?q=tea", "/api/command/terms", "/api/library"} {
		if r := owner.get(address); !strings.Contains(r.body, filepath.Base(filepath.Dir(folder))) {
			t.Errorf("%s shows the owner no path: %s", address, r.body)
		}
		if r := visitor.get(address); strings.Contains(r.body, filepath.Base(filepath.Dir(folder))) {
			t.Errorf("%s shows a visitor a path: %s", address, r.body)
		}
	}
	if r := owner.get("/api/original?doc=texts/a.txt"); r.status != http.StatusNotFound {
		t.Errorf("a file that is no PDF: %d %s", r.status, r.body)
	}
}

func TestATicketWorksOnce(t *testing.T) {
	o := stored(t, fruit())
	o.Ticket = "TICKET"
	s := start(t, o)
	got := []int{s.getWith("/api/corpus?token=TICKET").status, s.getWith("/?token=TICKET").status, s.getWith("/?token=TICKET").status}
	if want := []int{http.StatusUnauthorized, http.StatusSeeOther, http.StatusUnauthorized}; !slices.Equal(got, want) {
		t.Errorf("the statuses are %v, want %v", got, want)
	}
}

func TestAnUploadThatIsCutShortIsDiscarded(t *testing.T) {
	o := stored(t, fruit())
	o.Library = &library.Library{Folder: t.TempDir()}
	s := start(t, o)
	const part = "--b\r\nContent-Disposition: form-data; name=\"a.txt\"\r\n\r\ntea"
	for _, body := range []string{part, part + "\r\n--b\r\nContent-Disp"} {
		d, err := o.Library.NewDraft()
		check(t, err)
		sent := s.post("/api/drafts/"+d.ID+"/files", body, "Content-Type", "multipart/form-data; boundary=b")
		saved := s.post("/api/drafts/"+d.ID+"/save", `{"name": "Half"}`)
		if sent.status == http.StatusOK || saved.status != http.StatusNotFound {
			t.Errorf("%q: sending gives %d, and saving %s", body, sent.status, saved.body)
		}
	}
}
