package corpus

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// openZip opens a zip file, which Office's files are too. archive/zip holds
// each member to the size that it declares, so the limit is checked just once.
func (r *reader) openZip(in input) (*zip.Reader, error) {
	in, err := r.seekable(in)
	if err != nil {
		return nil, err
	}
	z, err := zip.NewReader(in.at, in.size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("damaged, locked with a password, or not of the type that its extension says; " +
			"open it and save it again")
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name is used as a path
		return nil, err
	}
	for _, f := range z.File {
		if err := r.expand(f.UncompressedSize64, r.fileSize()); err != nil {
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
	a := r.newArchive(in.name)
	for _, f := range z.File {
		if name, ok := a.choose(r.zipName(f), f.Mode()); ok {
			open := func() (io.ReadCloser, error) { return openZipMember(f) }
			a.members = append(a.members, member{name: name, size: int64(f.UncompressedSize64), open: open})
		}
	}
	return a.read()
}

// zipName returns a member's name in UTF-8.
func (r *reader) zipName(f *zip.File) string {
	if name, ok := unicodeName(f); ok {
		return name
	}
	if utf8.ValidString(f.Name) {
		return f.Name
	}
	enc := cmp.Or[encoding.Encoding](r.encoding, charmap.CodePage437)
	name, _ := enc.NewDecoder().String(f.Name) // a decoder replaces what it cannot read
	return name
}

// unicodeName returns the name that WinZip, WinRAR and Info-ZIP store in an extra
// field, beside one in the computer's own encoding.
func unicodeName(f *zip.File) (string, bool) {
	const unicodePath = 0x7075
	for extra := f.Extra; len(extra) >= 4; {
		tag, size := binary.LittleEndian.Uint16(extra), int(binary.LittleEndian.Uint16(extra[2:]))
		field := extra[4:min(4+size, len(extra))]
		extra = extra[4+len(field):]
		if tag != unicodePath || len(field) <= 5 {
			continue
		}
		// After a version comes a checksum of the other name, which shows if only that was changed.
		current := binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name))
		return string(field[5:]), current && utf8.Valid(field[5:])
	}
	return "", false
}

func openZipMember(f *zip.File) (io.ReadCloser, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return nil, errors.New("locked with a password; unpack the archive and name its folder")
	}
	content, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("%w; unpack the archive and name its folder", err)
	}
	return content, nil
}
