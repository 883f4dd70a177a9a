package segment

import (
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
)

// Stems remembers an analyzer's stems from one segment to the next, where
// stemming costs more than all else that is done to a form. It is safe for
// concurrent use.
type Stems struct {
	analyzer *analysis.Analyzer
	costly   bool // whether stemming takes longer than a look-up
	mu       sync.Mutex
	words    interner
	stems    stringList
}

// These bound the memory of Stems.
const (
	maxStems    = 1 << 19
	longestWord = 64
)

// NewStems returns an empty memory of a's stems.
func NewStems(a *analysis.Analyzer) *Stems {
	s := &Stems{analyzer: a, costly: a.StemsSlowly()}
	s.words.reset()
	return s
}

// grow makes room for the words of a first segment with that many forms.
func (s *Stems) grow(forms int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.words.len() == 0 && s.costly {
		s.words.grow(min(2*forms, maxStems) - 1)
	}
}

// stem replaces each word by its stem.
func (s *Stems) stem(words []string) {
	if !s.costly {
		for i, word := range words {
			words[i] = s.analyzer.Stem(word)
		}
		return
	}
	missing := make([]int, 0, len(words))
	s.mu.Lock()
	s.words.prefetch(words)
	for i, word := range words {
		if id, ok := s.words.find(word); ok {
			words[i] = s.stems.at(id)
		} else {
			missing = append(missing, i)
		}
	}
	s.mu.Unlock()
	stems := make([]string, len(missing))
	for j, i := range missing {
		stems[j] = s.analyzer.Stem(words[i])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for j, i := range missing {
		s.remember(words[i], stems[j])
		words[i] = stems[j]
	}
}

func (s *Stems) remember(word, stem string) {
	if s.stems.len() >= maxStems || len(word) > longestWord {
		return
	}
	id := s.words.intern(word)
	if int(id) == s.stems.len() { // or else another goroutine has just added it
		s.stems.add(stem)
	}
}
