package index

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/corpus"
)

// This file has the planning that an update of a file shares with a load of a
// cluster: which sources are read, and which of their files may be dropped.

// An Intake is a source of the index to be. It is plumbing for query/cluster,
// and not for users.
type Intake struct {
	// Source is what the index is to remember.
	Source
	// Input is what to read, or nil if the source stays as it is.
	Input *corpus.Source
	// Known says that the index has the source already.
	Known bool

	// unreachable has the paths that the listing found empty or could not list.
	// Each is true once the report has told of it.
	unreachable map[string]bool
}

// FindSources returns the positions of the sources that have the given paths or,
// failing that, names. Its error matches ErrNoSource. It is not for users.
func FindSources(sources []Source, names []string) ([]int, error) {
	if len(names) == 0 {
		return nil, nil
	}
	byPath, byName := SourcesByPath(sources), make(map[string]int, len(sources))
	for i, s := range sources {
		byName[s.Name] = i
	}
	var found []int
	for _, name := range names {
		i, ok := byPath(name), true
		if i < 0 {
			i, ok = byName[strings.TrimRight(name, `/\`)]
		}
		if !ok {
			return nil, unknownSource(name, sources)
		}
		found = append(found, i)
	}
	return found, nil
}

// PlanIntakes matches inputs to the sources that an index knows. It returns those
// in their order, and then the new ones. With refresh, all that are on disk are
// to be read. The files in except are never read. It is not for users.
func PlanIntakes(known []Source, inputs []corpus.Source, refresh bool, except []string) ([]Intake, error) {
	intakes := make([]Intake, len(known))
	for i, s := range known {
		intakes[i] = Intake{Source: s, Known: true}
	}
	finder := newFinder(known)
	for _, in := range inputs {
		given, err := describe(in)
		if err != nil {
			return nil, err
		}
		i := finder.find(given)
		if i < 0 || intakes[i].Input != nil { // corpus.Name refuses one that is given twice
			intakes = append(intakes, Intake{Source: given, Input: &in})
			continue
		}
		s := &intakes[i]
		if s.Kind == Stream {
			return nil, fmt.Errorf("the index already holds text from %s, which could not be read again; "+
				"add `Change.Forget` %[1]s to replace it, or save the new text to a file", in.Path)
		}
		if reflect.ValueOf(in.Options).IsZero() {
			in.Options = s.Options
		} else {
			s.Guesses = s.Guesses.After(s.Options, given.Options)
			s.Options = given.Options
		}
		s.Name, s.Input = cmp.Or(in.Name, s.Name), &in
	}
	return intakes, nameIntakes(intakes, refresh, except)
}

// nameIntakes gives each new source a name that no other has, and completes the inputs.
func nameIntakes(intakes []Intake, refresh bool, except []string) error {
	var named []corpus.Source
	var owners []*Intake
	for i := range intakes {
		s := &intakes[i]
		in := corpus.Source{Path: s.Path, Options: s.Options}
		if s.Input != nil {
			in = *s.Input
		} else if s.Kind != Disk {
			continue
		}
		in.Name, in.Guesses = s.Name, s.Guesses
		in.Except = slices.Concat(in.Except, s.except(in.Except), except)
		named, owners = append(named, in), append(owners, s)
	}
	if err := corpus.Name(named); err != nil {
		return err
	}
	for i, s := range owners {
		s.Name = named[i].Name
		if s.Input != nil || refresh {
			s.Input = &named[i]
		}
	}
	return nil
}

// List lists the input's files, and adds what it notices to the report. A known
// source that cannot be listed keeps its documents, since an unplugged drive
// looks like a missing or empty folder: the listing and the error are then nil.
func (s *Intake) List(ctx context.Context, report *Report) (*corpus.Listing, error) {
	listing, err := s.Input.List(ctx)
	if err == nil {
		report.Note(listing.Notes, listing.Skipped, listing.Failed)
		s.Guesses = listing.Guesses
		s.unreachable = map[string]bool{}
		for path := range listing.Empty {
			s.unreachable[path] = false
		}
		for _, failure := range listing.Failed {
			s.unreachable[failure.Path] = true
		}
		return listing, nil
	}
	if !s.Known || ctx.Err() != nil {
		return nil, err
	}
	report.fail(fmt.Errorf("%w. Its documents stay in the index; `Change.Forget` %s drops them", err, s.Name))
	return nil, nil
}

// Keeps reports whether the index must keep a file's documents as they are: the
// file is, or lies in, something that List found empty or could not list. Ask it
// of each file that has documents and is now missing or has no bytes.
func (s *Intake) Keeps(file string, report *Report) bool {
	for {
		told, found := s.unreachable[file]
		if found && !told {
			s.unreachable[file] = true
			report.fail(s.emptyError(file))
		}
		if found || file == "" {
			return found
		}
		file = file[:max(strings.LastIndexByte(file, '/'), 0)]
	}
}

func (s *Intake) emptyError(file string) error {
	if file == "" {
		return fmt.Errorf("%s is empty. Its documents stay in the index; `Change.Forget` %[1]s drops them", s.Name)
	}
	return fmt.Errorf("%s is empty. Its documents stay in the index; if they should go, delete it and refresh",
		path.Join(s.Name, file))
}

// TooRecent reports whether a file was listed so soon after a change that
// another change could leave its times the same. It is not for users.
func TooRecent(f *corpus.File, listedAt time.Time) bool {
	// File systems tick every few milliseconds, or every second or two.
	tick := 50 * time.Millisecond
	if f.Modified%int64(10*time.Millisecond) == 0 && f.Changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	latest := max(f.Modified, f.Changed)
	return latest <= 0 || latest > listedAt.Add(-tick).UnixNano()
}
