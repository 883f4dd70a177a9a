package corpus

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// A compressed file may expand to freeExpansion plus maxRatio times its size.
// Prose shrinks about 3 times, and a spreadsheet's XML about 20.
const (
	freeExpansion = 256 << 20
	maxRatio      = 100
)

var errExpansion = fmt.Errorf("expands past the limit of %d MB plus %d times its size; if you trust it, unpack it and name what it holds",
	freeExpansion>>20, maxRatio)

// expand charges n unpacked bytes to a file of the given size.
func (r *reader) expand(n uint64, size int64) error {
	if r.expanded += int64(min(n, 1<<60)); r.expanded > freeExpansion+maxRatio*size {
		return errExpansion
	}
	return nil
}

func (r *reader) gunzip(in input) (input, error) {
	z, err := gzip.NewReader(in.Reader)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) {
		err = errors.New("not in gzip format; if it was unpacked already, take .gz off its name")
	}
	return input{Reader: gunzipper{z, r}, name: in.name}, err
}

type gunzipper struct {
	z *gzip.Reader
	r *reader
}

func (g gunzipper) Read(p []byte) (int, error) {
	n, err := g.z.Read(p)
	// Measuring against what was read so far stops a large bomb as soon as a small one.
	return n, cmp.Or(g.r.expand(uint64(n), max(g.r.in.read, g.r.in.readAt)), damaged(err))
}

// damaged adds the next step to the errors of decompression.
func damaged(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, zip.ErrChecksum) {
		return fmt.Errorf("damaged (%w); fetch or pack it again", err)
	}
	return err
}

// openZip opens a zip, Word or Excel file. Members are only ever read into
// memory, and archive/zip holds each to the size that it declares.
func (r *reader) openZip(in input) (*zip.Reader, error) {
	if in.at == nil {
		b, err := in.all()
		if err != nil {
			return nil, err
		}
		in.at, in.size = bytes.NewReader(b), int64(len(b))
	}
	z, err := zip.NewReader(in.at, in.size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("damaged, locked with a password, or not of the type that its extension says; open it and save it again")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	for _, f := range z.File {
		if err := r.expand(f.UncompressedSize64, max(r.file.Size, r.in.read)); err != nil {
			return nil, err
		}
	}
	return z, nil
}

// readZip reads an archive as if it were a folder.
func (r *reader) readZip(in input) error {
	z, err := r.openZip(in)
	if err != nil {
		return err
	}
	members := r.members(z, in.name)
	if len(members) == 0 && r.file.Path == "" {
		return noFiles(r.batch.Skipped)
	}
	var names []string
	for i, m := range members {
		name := join(in.name, m.Name)
		names = append(names, name)
		if len(r.batch.Docs) > 0 && r.size+4*int(m.UncompressedSize64) > batchSize {
			r.flush() // so that a small member falls within one batch
		}
		before := r.sent + len(r.batch.Docs)
		err := errors.New("the archive holds two files of this name, and only the first was read; unpack it and rename one")
		if i == 0 || m.Name != members[i-1].Name {
			err = r.readMember(m, name)
		}
		if err == nil {
			continue
		}
		if r.sent > before { // some of the member has left, and cannot be taken back
			return fmt.Errorf("%s: %w", m.Name, err)
		}
		if errors.Is(err, errExpansion) || r.ctx.Err() != nil {
			return err
		}
		r.batch.Docs = r.batch.Docs[:before-r.sent]
		r.batch.Failed = append(r.batch.Failed, &FileError{r.file.Path, name, explain(damaged(err))})
	}
	r.batch.Notes = append(r.batch.Notes, r.misfits(slices.Values(names))...)
	return nil
}

// members returns the files to read, in order and with clean names.
func (r *reader) members(z *zip.Reader, archive string) []*zip.File {
	c := r.chooser()
	if c.name = archive; r.file.Path != "" {
		c.include = nil // it chose the archive
	}
	c.typed = c.typed && r.format.kind != zipArchive
	leave := func(reason string, f *zip.File) {
		r.batch.Skipped = skip(r.batch.Skipped, reason, join(archive, f.Name))
	}
	var members []*zip.File
	for _, f := range z.File {
		if !utf8.ValidString(f.Name) {
			f.Name, _ = cmp.Or[encoding.Encoding](r.encoding, charmap.CodePage437).NewDecoder().String(f.Name)
		}
		if f.Name = strings.ReplaceAll(f.Name, `\`, "/"); f.Mode().IsDir() {
			continue
		}
		f.Name = path.Clean("/" + f.Name)[1:]
		switch reason := cmp.Or(c.barredAbove(f.Name), c.unwanted(f.Name)); {
		case reason != "":
			leave(reason, f)
		case !f.Mode().IsRegular():
			leave(skipSpecial, f)
		case formatOf(f.Name).kind == zipArchive:
			leave(skipNested, f)
		default:
			members = append(members, f)
		}
	}
	slices.SortStableFunc(members, func(a, b *zip.File) int { return Compare(a.Name, b.Name) })
	return dropTables(c, members, func(f *zip.File) string { return f.Name }, func(f *zip.File) { leave(skipTable, f) })
}

func (r *reader) readMember(m *zip.File, name string) error {
	if m.Flags&1 != 0 {
		return errors.New("locked with a password; unpack the archive and name its folder")
	}
	content, err := m.Open()
	if err != nil {
		return fmt.Errorf("%w; unpack the archive and name its folder", err)
	}
	defer content.Close()
	f := r.formatOf(name)
	if f.kind == zipArchive { // --type named the archive's own
		f = formatOf(name)
		f.kind = max(f.kind, plainText)
	}
	return r.read(input{Reader: content, name: name, size: int64(m.UncompressedSize64)}, f)
}
