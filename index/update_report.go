package index

import (
	"slices"

	"github.com/salient-search/salient/corpus"
)

// A Report says what Build or Update did.
type Report struct {
	// Added, Changed, Removed and Unchanged count files.
	Added, Changed, Removed, Unchanged int
	// Put and Deleted count the documents that a program gave or took by id.
	Put, Deleted int
	// EditedLists has the paths of the lists of words that had changed.
	EditedLists []string
	// Bytes is the size of the files that were read.
	Bytes int64
	// Documents is how many the index now holds.
	Documents int
	// Written says whether a new file replaced the old, which it does not if
	// nothing changed.
	Written bool

	// Failed has an error for each file or source that could not be read. The
	// index keeps any earlier version of it.
	Failed  []error
	Skipped []corpus.Skipped
	Notes   []string
}

func (r *Report) fail(err error) { r.Failed = append(r.Failed, err) }

func (r *Report) count(read *filePlan) {
	if read.first < 0 {
		r.Added++
	} else {
		r.Changed++
	}
}

// maxNotes keeps the account short where thousands of files each have a note.
const maxNotes = 20

// Note adds what listing or reading found, for a caller that reads sources itself.
//
// It is plumbing, not for users.
func (r *Report) Note(notes []string, skipped []corpus.Skipped, failed []*corpus.FileError) {
	for _, note := range notes {
		if len(r.Notes) < maxNotes && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		} else if len(r.Notes) == maxNotes {
			r.Notes = append(r.Notes, "further notes on files are left out")
		}
	}
	for _, s := range skipped {
		i := slices.IndexFunc(r.Skipped, func(t corpus.Skipped) bool { return t.Reason == s.Reason })
		if i >= 0 {
			r.Skipped[i].Count += s.Count
		} else {
			r.Skipped = append(r.Skipped, s)
		}
	}
	for _, err := range failed {
		r.fail(err)
	}
}
