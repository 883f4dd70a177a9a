package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// An archive reads the members of a container as if they lay in a folder. The
// container's own reader offers each entry to choose, adds the chosen ones to
// members, and then calls read.
type archive struct {
	reader  *reader
	name    string // as in ids
	chooser chooser
	members []member
}

// A member is a file inside another.
type member struct {
	name string // its path in the container
	size int64
	open func() (io.ReadCloser, error)
}

func (r *reader) newArchive(name string) *archive {
	c := r.chooser()
	c.name = name
	if r.file.Path != "" {
		c.include = nil // the globs chose the archive, so they do not choose within it
	}
	c.typed = c.typed && !r.forced.isArchive()
	return &archive{reader: r, name: name, chooser: c}
}

// choose cleans an entry's name, and reports whether the entry is to be read.
func (a *archive) choose(name string, mode fs.FileMode) (string, bool) {
	if mode.IsDir() {
		return "", false
	}
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	reason := cmp.Or(a.chooser.barredAbove(name), a.chooser.unwanted(name))
	switch {
	case reason != "":
		a.skip(reason, name)
	case !mode.IsRegular():
		a.skip(skipSpecial, name)
	case typeOf(name).isArchive():
		a.skip(skipNested, name)
	default:
		return name, true
	}
	return "", false
}

func (a *archive) skip(reason, name string) {
	a.reader.batch.Skipped = skip(a.reader.batch.Skipped, reason, join(a.name, name))
}

var errSameName = errors.New("the archive holds two files of this name, and only the first was read; " +
	"unpack it and rename one")

// read adds the documents of the members, in the order of their names.
func (a *archive) read() error {
	r := a.reader
	slices.SortStableFunc(a.members, func(x, y member) int { return Compare(x.name, y.name) })
	nameOf := func(m member) string { return m.name }
	members, holds := textsOrTables(a.chooser, r.guess(a.name).Holds, a.members, nameOf, a.skip)
	r.remember(a.name, Guess{Holds: holds})
	if len(members) == 0 && r.file.Path == "" {
		return noFiles(r.batch.Skipped)
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = join(a.name, m.name)
		if i > 0 && m.name == members[i-1].name {
			m.open = func() (io.ReadCloser, error) { return nil, errSameName }
		}
		if err := r.readMember(m, names[i], r.memberType(names[i])); err != nil {
			return err
		}
	}
	r.batch.Notes = append(r.batch.Notes, r.misfits(slices.Values(names))...)
	return nil
}

// memberType says how to read a member of an archive.
func (r *reader) memberType(name string) fileType {
	if !r.forced.isArchive() {
		return r.typeOf(name)
	}
	t := typeOf(name) // Options.Type named the archive's own type
	t.format = cmp.Or(t.format, plainText)
	return t
}

// readMember adds the documents of a member, or reports it as failed. It
// returns an error only if the container cannot be read further.
func (r *reader) readMember(m member, id string, t fileType) error {
	if len(r.batch.Docs) > 0 && r.size+4*int(m.size) > batchSize {
		r.flush() // so that a small member falls within one batch
	}
	before := r.sent + len(r.batch.Docs)
	content, err := m.open()
	if err == nil {
		defer content.Close()
		err = r.read(input{Reader: content, name: id, size: m.size}, t)
	}
	switch {
	case err == nil:
		return nil
	case r.sent > before: // some of its documents have been sent, and cannot be taken back
		return fmt.Errorf("%s: %w", m.name, err)
	case errors.Is(err, errExpansion) || r.ctx.Err() != nil:
		return err
	}
	r.batch.Docs = r.batch.Docs[:before-r.sent]
	r.batch.Failed = append(r.batch.Failed, &FileError{r.file.Path, id, explain(damaged(err))})
	return nil
}
