package office

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// Files finds the parts of a file that may have thousands, as a presentation or
// a book may, without searching its list for each.
type Files struct {
	byName map[string]*zip.File
	used   map[*zip.File]bool
}

// NewFiles indexes the parts of z.
func NewFiles(z *zip.Reader) *Files {
	f := &Files{byName: make(map[string]*zip.File, len(z.File)), used: map[*zip.File]bool{}}
	for _, part := range z.File {
		f.byName[key(part.Name)] = part
	}
	return f
}

func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// Has reports whether there is a part of this name.
func (f *Files) Has(name string) bool { return f.byName[key(name)] != nil }

// FirstUse reports whether this is the first call for a part. A reader that
// follows links asks it, so that a small file cannot repeat a part without end.
func (f *Files) FirstUse(name string) bool {
	part := f.byName[key(name)]
	first := part == nil || !f.used[part]
	f.used[part] = true
	return first
}

// only returns an archive that holds just the named part, if there is one.
func (f *Files) only(name string) *zip.Reader {
	if !f.Has(name) {
		return &zip.Reader{}
	}
	return &zip.Reader{File: []*zip.File{f.byName[key(name)]}}
}

// Walk visits all of a part's tokens.
func (f *Files) Walk(name string, visit func(*Part, xml.Token) error) error {
	return Walk(f.only(name), name, visit)
}

// Links returns the links from a part.
func (f *Files) Links(part string) ([]Link, error) {
	dir, name := path.Split(part)
	return Links(f.only(dir+"_rels/"+name+".rels"), part)
}

// Read returns a part's bytes.
func (f *Files) Read(name string) ([]byte, error) {
	part := f.byName[key(name)]
	if part == nil {
		return nil, Damaged(name, errors.New("it is missing"))
	}
	if part.UncompressedSize64 > decode.MaxText {
		return nil, decode.ErrTooLong
	}
	r, err := part.Open()
	if err != nil {
		return nil, Damaged(name, err)
	}
	defer r.Close()
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, Damaged(name, err)
	}
	return content, nil
}

// Damaged describes a fault in a part.
func Damaged(part string, err error) error {
	return fmt.Errorf("damaged in %s (%w); open the file and save it again", part, err)
}
