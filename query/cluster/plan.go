package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/salient-search/salient/index"
)

// Which sources are read, and which missing files stay, is decided by package
// index, as for a file. This file adds what is particular to a cluster: sources
// belong to machines, and each file has a record of its own.

// An intake is a source to read, with its record. That of a new source has no File yet.
type intake struct {
	index.Intake
	record *stored
}

// plan drops what has gone, and lists the files that may need loading.
func (l *loader) plan(ctx context.Context) error {
	err := l.look(ctx, func(s *snapshot) (err error) {
		l.sources, err = s.records(ctx, term("kind", sourceKind))
		if err != nil {
			return err
		}
		return l.forget(ctx, s)
	})
	if err != nil {
		return err
	}
	intakes, err := l.intakes()
	if err != nil {
		return err
	}
	for _, in := range intakes {
		err := l.look(ctx, func(s *snapshot) error { return l.list(ctx, s, in) })
		if err != nil {
			return err
		}
	}
	return l.look(ctx, func(s *snapshot) error {
		t, err := s.totals(ctx, isDocument())
		if err == nil && t.docs == 0 && l.Norms != NormsNever {
			l.stats = newStats()
		}
		return err
	})
}

// forget drops sources. Their records go last, so a killed run can be repeated.
func (l *loader) forget(ctx context.Context, s *snapshot) error {
	for _, name := range l.Forget {
		sources := make([]index.Source, len(l.sources))
		for i, r := range l.sources {
			sources[i] = r.Source.Source
			if r.Source.Machine != l.Machine {
				sources[i].Path = "" // its path means nothing here, so only its name can match
			}
		}
		found, err := index.FindSources(sources, []string{name})
		if err != nil {
			return usagef("%w", err)
		}
		i := found[0]
		files, err := s.records(ctx, filesOf(l.sources[i]))
		if err != nil {
			return err
		}
		if err := l.drop(ctx, files); err != nil {
			return err
		}
		if err := l.writeAll(ctx, "delete", l.sources[i:i+1]); err != nil {
			return err
		}
		l.sources = slices.Delete(l.sources, i, i+1)
		l.report.Written = true
	}
	return nil
}

// intakes returns the sources to read, matched to those that this machine has loaded before.
func (l *loader) intakes() ([]*intake, error) {
	var known []index.Source
	var records []*stored
	for _, r := range l.sources {
		if r.Source.Machine == l.Machine || r.Source.Kind == index.FS {
			known, records = append(known, r.Source.Source), append(records, r)
		}
	}
	planned, err := index.PlanIntakes(known, l.Sources, false, nil)
	if err != nil {
		return nil, err
	}
	var intakes []*intake
	for i, in := range planned {
		switch {
		case in.Input == nil:
		case in.Kind == index.Stream:
			return nil, usagef("%s is a pipe, which could not be read again if the load stopped; "+
				"save it to a file, and load that", in.Path)
		case in.Known:
			intakes = append(intakes, &intake{in, records[i]})
		default:
			fresh := &stored{Format: format, record: record{Kind: sourceKind, Source: &Source{Machine: l.Machine}}}
			intakes = append(intakes, &intake{in, fresh})
		}
	}
	return intakes, nil
}

// claim stores a source's record. A name belongs to whoever creates it first:
// two machines that shared one would each delete the other's files.
func (l *loader) claim(ctx context.Context, in *intake) error {
	r, verb := in.record, "index"
	r.Source.Source = in.Source
	if r.File == "" {
		l.clock = max(l.clock+1, time.Now().UnixNano())
		verb, r.File = "create", fmt.Sprintf("%016x", l.clock)
	}
	w := r.write(verb)
	conflicts, err := l.bulk(ctx, []write{w})
	if err != nil || conflicts == nil {
		return err
	}
	owners, err := l.get(ctx, []string{w.id})
	if err != nil || owners[0].Source.File == r.File { // the request was repeated
		return err
	}
	owner := cmp.Or(owners[0].Source.Source, new(Source))
	return usagef("%s already has a source named %q, from %s on %s; "+
		"rename this one, replace that one with `Change.Forget` %[2]q, or if they are the same, set SALIENT_MACHINE=%[4]s",
		l.address, in.Name, owner.Path, owner.Machine)
}

// list finds which of a source's files may need loading, and drops those that have gone.
func (l *loader) list(ctx context.Context, s *snapshot, in *intake) error {
	listedAt := time.Now()
	listing, err := in.List(ctx, l.report)
	if listing == nil {
		return err
	}
	if err := l.claim(ctx, in); err != nil {
		return err
	}
	records, err := s.records(ctx, filesOf(in.record))
	if err != nil {
		return err
	}
	unseen := make(map[string]*stored, len(records))
	for _, r := range records {
		unseen[r.File] = r
	}
	for _, listed := range listing.Files {
		f := &file{source: in, listed: listed, settings: listing.Settings}
		f.File, f.Path = in.record.File+pathKey(listed.Path), listed.Path
		if !index.TooRecent(&listed, listedAt) {
			f.Stamp = fmt.Sprint(listed.Size, listed.Modified, listed.Changed, listing.Settings)
		}
		f.old = unseen[f.File]
		delete(unseen, f.File)
		hadDocuments := f.old != nil && len(f.old.Names) > 0
		if listed.Size == 0 && hadDocuments && in.Keeps(f.Path, l.report) {
			continue
		}
		if f.old != nil && f.old.Kind == fileKind && f.Stamp != "" && f.Stamp == f.old.Stamp {
			l.report.Unchanged++
		} else {
			l.files = append(l.files, f)
		}
	}
	gone := slices.DeleteFunc(records,
		func(r *stored) bool { return unseen[r.File] == nil || in.Keeps(r.Path, l.report) })
	return l.drop(ctx, gone)
}
