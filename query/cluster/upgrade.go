package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
)

// The rules for words differ between formats, but each document's stored text is
// exact. So an upgrade makes the terms again from that, in place, with no need of
// the sources. The index's mark changes first, which keeps older programs out.
// Each document names its own format, so an upgrade that stops can be taken up.

// isOutdated finds the documents whose terms were made under an earlier format.
func isOutdated() object { return allOf(isDocument(), not(term("format", format))) }

// errOutdated refuses a question. Unlike a file, the index is not upgraded
// unasked: that takes as long as a load, and others may be using it.
func (c *client) errOutdated() error {
	return fmt.Errorf("%s was loaded by an earlier salient, whose terms differ; "+
		"salient index -i %[1]s upgrades it from its stored text, with no need of the sources", c.address)
}

// upgrade brings the records and documents of an earlier format up to date.
func (l *loader) upgrade(ctx context.Context) error {
	return l.look(ctx, func(s *snapshot) error {
		if err := l.upgradeSources(ctx, s); err != nil {
			return err
		}
		t, err := s.totals(ctx, isDocument())
		if err != nil || t.outdated == 0 {
			return err
		}
		l.report.Written = true
		if err := l.storeNorms(ctx, s, t); err != nil {
			return err
		}
		l.report.Notes = append(l.report.Notes,
			"upgraded "+wording.Plural(t.outdated, "document")+" from an earlier salient's format")
		return nil
	})
}

// upgradeSources makes each source's exceptions relative to it. Format 2 had their
// full paths, which may be another system's. It also notes how each was read, so
// that the next load loses no documents.
func (l *loader) upgradeSources(ctx context.Context, s *snapshot) error {
	records, err := s.records(ctx, term("kind", sourceKind))
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(r *stored) bool { return r.Format == format })
	slashed := func(path string) string { return strings.ReplaceAll(path, `\`, "/") }
	for _, r := range records {
		var inside []string
		for _, path := range r.Source.Except {
			if rel, ok := strings.CutPrefix(slashed(path), slashed(r.Source.Path)+"/"); ok {
				inside = append(inside, rel)
			}
		}
		r.Format, r.Source.Except = format, inside
		files, err := s.records(ctx, filesOf(r))
		if err != nil {
			return err
		}
		var paths []string
		for _, f := range files {
			paths = append(paths, f.Path)
		}
		r.Source.Guesses = corpus.GuessesFromPaths(paths)
		r.Source.Options.Follow = index.NeedsFollow(r.Source.Source, paths)
	}
	return l.writeAll(ctx, "index", records)
}
