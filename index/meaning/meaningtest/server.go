// Package meaningtest has a stand-in for a model's server, so that tests need no model.
package meaningtest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Model is the name of the only model that the server has.
const Model = "toy"

// synonyms are the words to which the toy model gives the meaning of another.
var synonyms = map[string]string{
	"vessel": "shipwreck", "foundered": "shipwreck", "sank": "shipwreck",
	"physician": "doctor", "surgeon": "doctor",
}

// Vector is the toy model: the sum of a random direction for each word. Another
// seed makes another model.
func Vector(text string, size int, seed uint64) []float64 {
	sum := make([]float64, size)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range append(words, "") { // so that a text with no words has a direction too
		if meant, ok := synonyms[word]; ok {
			word = meant
		}
		random := rand.New(rand.NewPCG(xxhash.Sum64String(word), seed))
		for i := range sum {
			sum[i] += random.NormFloat64()
		}
	}
	return sum
}

// Size is how many numbers the server's vectors have at first.
const Size = 100

// A Server speaks the protocol for embeddings on loopback. Change its fields only between requests.
type Server struct {
	*httptest.Server
	Size int
	Seed uint64
	// Longest, if not 0, is the most bytes in a text that it accepts.
	Longest int
	// Intercept, if not nil, sees each request first, and reports whether it has answered it.
	Intercept func(http.ResponseWriter, *http.Request) bool

	mu    sync.Mutex
	texts []string
}

// Start starts a server, which the caller must Close.
func Start() *Server {
	s := &Server{Size: Size}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Take returns the texts that were embedded since the last call, but for the
// first of each request, which is the probe.
func (s *Server) Take() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts, s.texts = s.texts, nil
	return texts
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Intercept != nil && s.Intercept(w, r) {
		return
	}
	refuse := func(status int, message string) {
		http.Error(w, fmt.Sprintf(`{"error": {"message": %q}}`, message), status)
	}
	var request struct {
		Model string
		Input []string
	}
	err := json.NewDecoder(r.Body).Decode(&request)
	switch {
	case err != nil || r.URL.Path != "/v1/embeddings" || len(request.Input) == 0 || slices.Contains(request.Input, ""):
		refuse(http.StatusBadRequest, "bad request")
	case request.Model != Model:
		refuse(http.StatusNotFound, "model "+request.Model+" not found")
	case s.Longest > 0 && slices.ContainsFunc(request.Input, func(text string) bool { return len(text) > s.Longest }):
		refuse(http.StatusInternalServerError, "input is too large to process")
	default:
		var data []map[string]any
		for i, text := range slices.Backward(request.Input) { // the protocol allows any order
			data = append(data, map[string]any{"index": i, "embedding": Vector(text, s.Size, s.Seed)})
		}
		s.texts = append(s.texts, request.Input[1:]...)
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data}) // the client may have gone
	}
}
