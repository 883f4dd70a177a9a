package corpus

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"unicode/utf8"
)

// readTar reads an archive as if it were a folder. A tar has no list of its
// members and no order, so the chosen ones are first found, and set aside in a
// spool unless they can be read where they lie.
func (r *reader) readTar(in input) error {
	t := tarFile{archive: r.newArchive(in.name), in: in, spool: r.newSpool(), contents: map[string]*io.SectionReader{}}
	source := in.Reader
	if in.at != nil {
		t.seeker = io.NewSectionReader(in.at, 0, in.size)
		source = t.seeker
	}
	r.pace(0, 1)
	entries := tar.NewReader(source)
	for {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			if _, err := io.Copy(io.Discard, source); err != nil { // a checksum may come at the end
				return err
			}
			return t.read()
		case errors.Is(err, tar.ErrHeader):
			return errors.New("damaged, or not a tar archive; fetch it again, or correct its extension")
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // no member's name is used as a path
			return err
		}
		if err := t.add(header, entries); err != nil {
			return err
		}
	}
}

type tarFile struct {
	*archive
	in       input
	seeker   *io.SectionReader // or nil, if the archive comes as a stream
	spool    *spool
	contents map[string]*io.SectionReader // of the chosen members, for hard links to them
}

func (t *tarFile) add(header *tar.Header, entry io.Reader) error {
	if header.Typeflag == tar.TypeXGlobalHeader { // git's note of its commit
		return nil
	}
	mode := header.FileInfo().Mode()
	content := t.contents[header.Linkname]
	if header.Typeflag == tar.TypeLink && content == nil {
		mode = fs.ModeSymlink
	}
	name, ok := t.choose(t.nameOf(header), mode)
	if !ok {
		return nil
	}
	var err error
	if header.Typeflag == tar.TypeLink {
		err = t.reader.expand(uint64(content.Size()), t.reader.fileSize())
	} else {
		content, err = t.setAside(header, entry)
	}
	if err != nil {
		return err
	}
	t.contents[header.Name] = content
	open := func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(content, 0, content.Size())), nil
	}
	t.members = append(t.members, member{name: name, size: content.Size(), open: open})
	return nil
}

func (t *tarFile) nameOf(header *tar.Header) string {
	if t.reader.encoding == nil || utf8.ValidString(header.Name) {
		return printable(header.Name)
	}
	name, _ := t.reader.encoding.NewDecoder().String(header.Name) // a decoder replaces what it cannot read
	return name
}

// setAside returns a member's bytes, to be read later.
func (t *tarFile) setAside(header *tar.Header, entry io.Reader) (*io.SectionReader, error) {
	sparse := header.Typeflag == tar.TypeGNUSparse ||
		header.PAXRecords["GNU.sparse.major"]+header.PAXRecords["GNU.sparse.size"] != ""
	if sparse { // its runs of zeros are not stored, so it expands
		if err := t.reader.expand(uint64(header.Size), t.reader.fileSize()); err != nil {
			return nil, err
		}
	} else if t.seeker != nil {
		start, err := t.seeker.Seek(0, io.SeekCurrent)
		return io.NewSectionReader(t.in.at, start, header.Size), err
	}
	start := t.spool.size
	_, err := io.Copy(t.spool, entry)
	return io.NewSectionReader(&meter{ctx: t.reader.ctx, at: t.spool}, start, header.Size), err
}
