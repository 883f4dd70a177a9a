package web

import (
	"context"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// A source lends out the newest edition of the index. An update replaces the
// file, so requests that began before it can end on the old one.
type source struct {
	options Options
	// linger, if not 0, is how long the file stays open with no user.
	linger time.Duration

	mu      sync.Mutex
	current *edition
	idle    *time.Timer
}

// An edition is one version of the index.
type edition struct {
	ix       *index.Index
	file     os.FileInfo // nil if it is in memory
	defaults query.Settings
	marks    *marks.Book // nil if it is in memory
	// users counts requests, and the source while this is current. Index.Close
	// does not wait for a question that is between two of its steps.
	users int

	recent ask.Recent
}

func newSource(o Options) *source {
	s := &source{options: o}
	if runtime.GOOS == "windows" && o.Index == nil { // where an open file cannot be replaced
		s.linger = 500 * time.Millisecond
	}
	return s
}

// with calls use with the newest edition, which stays open until it returns.
func (s *source) with(use func(*edition) error) error {
	e, err := s.borrow()
	if err != nil {
		return err
	}
	defer s.giveBack(e)
	return use(e)
}

func (s *source) borrow() (*edition, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil || s.current.replacedAt(s.options.Path) {
		// If the new file cannot be opened, the old one still answers.
		e, err := s.open()
		if err == nil {
			s.retire()
			s.current = e
		} else if s.current == nil {
			return nil, err
		}
	}
	s.current.users++
	return s.current, nil
}

func (s *source) open() (e *edition, err error) {
	e = &edition{ix: s.options.Index, users: 1}
	if e.ix == nil {
		// In this order, a replacement between the two only costs a second opening.
		e.file, err = os.Stat(s.options.Path)
		if err != nil {
			return nil, err
		}
		e.ix, err = index.Open(s.options.Path)
		if err != nil {
			return nil, err
		}
		e.marks = marks.Open(s.options.Path, e.ix)
	}
	e.defaults = query.Defaults(e.ix)
	if s.options.Settings != nil {
		e.defaults, err = s.options.Settings(e.defaults)
		if err != nil {
			e.leave()
			return nil, err
		}
	}
	return e, nil
}

func (s *source) giveBack(e *edition) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.leave()
	if s.idle != nil {
		s.idle.Reset(s.linger)
	} else if s.linger > 0 {
		s.idle = time.AfterFunc(s.linger, s.close)
	}
}

// close lets go of the index, until it is next asked for.
func (s *source) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire()
}

func (s *source) retire() {
	if s.current != nil {
		s.current.leave()
		s.current = nil
	}
}

// leave is called under the source's lock.
func (e *edition) leave() {
	e.users--
	if e.users == 0 && e.file != nil {
		_ = e.ix.Close() // it was only read
	}
}

func (e *edition) replacedAt(path string) bool {
	if e.file == nil {
		return false
	}
	now, err := os.Stat(path)
	if err != nil {
		return false
	}
	return !os.SameFile(now, e.file) || !now.ModTime().Equal(e.file.ModTime()) || now.Size() != e.file.Size()
}

// corpus returns the edition under some settings.
func (e *edition) corpus(ctx context.Context, s query.Settings) (*query.Corpus, error) {
	ngram := s.Analysis.Ngram
	lengths := int64(max(0, ngram.Max-max(ngram.Min, 2)+1))
	if ngram != e.defaults.Analysis.Ngram && lengths*e.ix.Totals().Words > maxNgrams {
		return nil, ask.Usagef("this corpus has more such n-grams than the %s that a page can ask for; "+
			"ask for fewer lengths, or start salient serve with --ngram %s", wording.Thousands(maxNgrams), ngram)
	}
	return e.recent.Corpus(ctx, e.ix, s)
}

// stored returns the edition's index if it is in a file, and otherwise nil.
func (e *edition) stored() *index.Index {
	if e.file == nil {
		return nil
	}
	return e.ix
}

// name says what the corpus is, for the record in a chart or workbook. It gives no path away.
func (e *edition) name() string {
	if e.file != nil {
		return e.file.Name()
	}
	var names []string
	for _, source := range e.ix.Sources() {
		names = append(names, source.Name)
	}
	return wording.Some(names, 5)
}
