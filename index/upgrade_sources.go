package index

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
)

// Format 1 recorded no guesses, and its readers followed every link. So that the
// first refresh loses no documents, both are worked out from what the file holds.

// A witness goes through an old index's documents in order, and notes in each
// source how its files were read.
type witness struct {
	sources []*sourcePlan
	file    int // in sources[0]
	seen    int // of that file's documents
	member  string
	rows    int // seen of that member
}

func (w *witness) see(d *corpus.Document) {
	const enoughRows = 100
	s, file := w.next()
	if s.Kind == Program || s.Kind == Stream {
		return
	}
	// A member of an archive has a longer path than its file has.
	member, inside := strings.CutPrefix(memberOf(d), s.Name+"/")
	if !inside && s.Name != "" {
		member = ""
	}
	if w.seen == 1 || member != w.member {
		w.member, w.rows = member, 0
	}
	w.rows++
	if w.rows > enoughRows {
		return
	}
	holder := ""
	if member != file.path {
		holder = file.path
	}
	if s.Guesses == nil {
		s.Guesses = corpus.Guesses{}
	}
	guess := s.Guesses[holder]
	if !d.Place.Row {
		guess.Holds = corpus.Texts
	} else if guess.Holds == "" {
		guess.Holds = corpus.Tables
	}
	s.Guesses[holder] = guess
	if d.Place.Row && len(s.Options.Text) == 0 {
		guess := s.Guesses[member]
		for _, f := range d.Fields {
			if !slices.Contains(guess.NotText, f.Name) {
				guess.NotText = append(guess.NotText, f.Name)
			}
		}
		s.Guesses[member] = guess
	}
}

// next returns the source and the file of the next document.
func (w *witness) next() (*sourcePlan, *filePlan) {
	for {
		s := w.sources[0]
		switch {
		case w.file == len(s.files):
			w.sources, w.file = w.sources[1:], 0
		case w.seen == int(s.files[w.file].record.docs):
			w.file, w.seen = w.file+1, 0
		default:
			w.seen++
			return s, &s.files[w.file]
		}
	}
}

// NeedsFollow reports whether a link led outside a source to any of its files, or
// may have, since the source is out of reach.
//
// It is plumbing, not for users.
func NeedsFollow(s Source, files []string) bool {
	if s.Kind != Disk || slices.Equal(files, []string{""}) {
		return false
	}
	root, err := filepath.EvalSymlinks(s.Path)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(files, func(file string) bool {
		target, err := filepath.EvalSymlinks(filepath.Join(root, file))
		if err != nil { // gone, or behind a link that leads nowhere just now
			return behindLink(root, file)
		}
		_, within := inside(root, target)
		return !within
	})
}

// behindLink reports whether any part of a path below root is a link.
func behindLink(root, rel string) bool {
	for part := range strings.SplitSeq(rel, "/") {
		root = filepath.Join(root, part)
		if _, err := os.Readlink(root); err == nil {
			return true
		}
	}
	return false
}
