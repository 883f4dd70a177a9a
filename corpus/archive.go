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

	typ   fileType
	early *earlyRead // or nil
}

func (r *reader) newArchive(name string) *archive {
	c := r.chooser()
	c.name = name
	if !r.atSource() && !slices.Contains(c.include, "*") {
		c.include = nil // the globs chose the archive, so they do not choose within it
	}
	c.typed = c.typed && !r.typeIsOuter()
	c.tables = c.tables || r.envelope != nil
	return &archive{reader: r, name: name, chooser: c}
}

// atSource reports whether the container that is being read is itself the source.
func (r *reader) atSource() bool { return r.file.Path == "" && r.depth == 0 && r.envelope == nil }

// typeIsOuter reports whether Options.Type is about a container, and not its members.
func (r *reader) typeIsOuter() bool { return r.forced.isArchive() || r.envelope != nil }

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
	if len(members) == 0 && r.atSource() {
		return noFiles(r.batch.Skipped)
	}
	names := make([]string, len(members))
	var done, total int64
	for i := range members {
		m := &members[i]
		names[i] = join(a.name, m.name)
		m.typ = r.memberType(names[i])
		if i > 0 && m.name == members[i-1].name {
			m.open = func() (io.ReadCloser, error) { return nil, errSameName }
		}
		total += m.size
	}
	for i := range members {
		m := &members[i]
		a.readAhead(members[i:])
		if err := r.readPart(names[i], func() error { return r.readMember(m, names[i]) }); err != nil {
			return err
		}
		done += m.size
		r.pace(done, total)
		if m.typ.program {
			r.report()
		}
	}
	if r.envelope == nil { // nobody names attachments by a pattern
		r.batch.Notes = append(r.batch.Notes, r.misfits(slices.Values(names))...)
	}
	return nil
}

// memberType says how to read a member of an archive.
func (r *reader) memberType(name string) fileType {
	if r.typeIsOuter() {
		return typeOf(name).orText()
	}
	return r.typeOf(name)
}

func (r *reader) readMember(m *member, id string) error {
	if m.early != nil {
		return r.addEarly(m.early, id)
	}
	content, err := m.open()
	if err != nil {
		return err
	}
	defer content.Close()
	return r.read(input{Reader: content, name: id, size: m.size}, m.typ)
}

const (
	// deepest is the most levels of archives and messages within one another.
	deepest = 10
	// partCost counts against the limit of expansion for each part, so that an
	// archive of countless empty files is refused too.
	partCost = 256
)

var errTooDeep = fmt.Errorf("lies more than %d archives or messages deep; unpack the outer ones", deepest)

// readPart has read add the documents of a member or a message. If that fails,
// it takes them back and reports the part. It returns an error only if the
// container cannot be read further.
func (r *reader) readPart(id string, read func() error) error {
	if err := cmp.Or(r.ctx.Err(), r.expand(partCost, r.fileSize())); err != nil {
		return err
	}
	before := r.sent + len(r.batch.Docs)
	err := errTooDeep
	if r.depth < deepest {
		r.depth++
		err = read()
		r.depth--
	}
	switch {
	case err == nil:
	case errors.Is(err, errExpansion) || r.ctx.Err() != nil:
		return err
	case !r.takeBack(before):
		return fmt.Errorf("%s: %w", path.Base(id), err)
	default:
		r.batch.Failed = append(r.batch.Failed, &FileError{r.file.Path, id, explain(damaged(err))})
	}
	r.deliverIfDue()
	return nil
}
