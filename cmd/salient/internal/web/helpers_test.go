package web

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// fruit is the corpus of the worked values in the manual.
func fruit() []corpus.Document {
	doc := func(id, text, year string) corpus.Document {
		return corpus.Document{ID: id, Text: text, Fields: []corpus.Field{{Name: "year", Value: year}}, Place: corpus.Place{Line: 1}}
	}
	return []corpus.Document{doc("d1", "apple apple banana", "1901"), doc("d2", "banana cherry", "1902"), doc("d3", "banana cherry cherry date", "1902")}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const token = "SECRET"

// stored returns the options that serve an index file of these documents.
func stored(t *testing.T, docs []corpus.Document) Options {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	_, err := index.Update(t.Context(), path, index.Change{Put: slices.Values(docs)})
	check(t, err)
	return Options{Path: path, Token: token}
}

// A site is a server that listens on loopback.
type site struct {
	*Server
	http *httptest.Server
	t    *testing.T
}

func start(t *testing.T, o Options) *site {
	t.Helper()
	s, err := New(t.Context(), o)
	check(t, err)
	t.Cleanup(s.Close)
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	server.Client().CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &site{s, server, t}
}

type response struct {
	status int
	header http.Header
	body   string
}

// get sends a request with the token.
func (s *site) get(path string) response { return s.getWith(path, "Authorization", "Bearer "+token) }

// getWith sends a request with the given names and values as headers. If that fails, its status is 0.
func (s *site) getWith(path string, headers ...string) response {
	r, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.http.URL+path, nil)
	if err != nil {
		return response{body: err.Error()}
	}
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	r.Host = r.Header.Get("Host")
	res, err := s.http.Client().Do(r)
	if err != nil {
		return response{body: err.Error()}
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err != nil {
		return response{body: err.Error()}
	}
	return response{res.StatusCode, res.Header, string(body)}
}

func getJSON[T any](s *site, path string) (value T) {
	s.t.Helper()
	r := s.get(path)
	if r.status != http.StatusOK {
		s.t.Fatalf("%s: %d %s", path, r.status, r.body)
	}
	check(s.t, json.Unmarshal([]byte(r.body), &value))
	return value
}
