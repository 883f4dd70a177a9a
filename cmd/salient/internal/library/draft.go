package library

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// The limits of one draft, and of how many there are.
const (
	MaxBytes  = 4_000_000_000
	MaxFiles  = 200_000
	maxDepth  = 32
	maxDrafts = 8
)

// A Draft holds the files that were sent, apart from every corpus until it is saved.
type Draft struct {
	ID string

	library *Library
	folder  string
	begun   time.Time

	mu        sync.Mutex
	files     int
	room      int64 // in bytes
	discarded bool
}

func (l *Library) draftsFolder() string { return filepath.Join(l.Folder, ".drafts") }

func (l *Library) newTemporary() (string, error) {
	folder := filepath.Join(l.draftsFolder(), rand.Text())
	if err := os.MkdirAll(folder, private); err != nil {
		return "", fmt.Errorf("cannot write in %s: %w; make room there, or name another folder in SALIENT_HOME",
			l.Folder, cause(err))
	}
	return folder, nil
}

// NewDraft starts an upload. A page may be closed without a word, so the oldest
// draft makes way if there are too many.
func (l *Library) NewDraft() (*Draft, error) {
	l.sweep()
	folder, err := l.newTemporary()
	if err != nil {
		return nil, err
	}
	d := &Draft{ID: filepath.Base(folder), library: l, folder: folder, begun: time.Now(), room: MaxBytes}
	l.mu.Lock()
	if l.drafts == nil {
		l.drafts = map[string]*Draft{}
	}
	l.drafts[d.ID] = d
	oldest, tooMany := d, len(l.drafts) > maxDrafts
	for _, other := range l.drafts {
		if other.begun.Before(oldest.begun) {
			oldest = other
		}
	}
	l.mu.Unlock()
	if tooMany {
		oldest.Discard()
	}
	return d, nil
}

// sweep removes what a program that was killed has left. Newer drafts may be another server's.
func (l *Library) sweep() {
	entries, _ := os.ReadDir(l.draftsFolder())
	for _, entry := range entries {
		info, err := entry.Info()
		ours, _ := l.Draft(entry.Name())
		if ours == nil && err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(l.draftsFolder(), entry.Name())) // or else the next time
		}
	}
}

// Draft returns one that NewDraft made.
func (l *Library) Draft(id string) (*Draft, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drafts[id] == nil {
		return nil, errDiscarded
	}
	return l.drafts[id], nil
}

const errDiscarded = notFound("this upload has been discarded; choose the files again")

// Close discards every draft.
func (l *Library) Close() {
	l.mu.Lock()
	drafts := l.drafts
	l.drafts = nil
	l.mu.Unlock()
	for _, d := range drafts {
		d.Discard()
	}
}

// Discard removes the draft's files, once any work on them has ended.
func (d *Draft) Discard() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.discard()
}

func (d *Draft) discard() {
	d.library.mu.Lock()
	delete(d.library.drafts, d.ID)
	d.library.mu.Unlock()
	d.discarded = true
	_ = os.RemoveAll(d.folder) // or else a sweep will
}

func (d *Draft) filesFolder() string { return filepath.Join(d.folder, "files") }

// Put adds a file. Its name may have folders, and is made safe to use. A failure
// discards the draft, so that a corpus is never saved with a part of what was chosen.
func (d *Draft) Put(name string, content io.Reader) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.discarded {
		return errDiscarded
	}
	err := d.put(name, content)
	if err != nil {
		d.discard()
	}
	if err != nil && !errors.Is(err, query.ErrUsage) {
		return fmt.Errorf("cannot copy %s: %w; check that the disk has room, and try again", safePath(name), cause(err))
	}
	return err
}

func (d *Draft) put(name string, content io.Reader) error {
	name = safePath(name)
	d.files++
	if d.files > MaxFiles || strings.Count(name, "/") > maxDepth {
		return query.Usagef("the page takes at most %s files at a time, in folders at most %d deep; "+
			"add them in lots, or use salient index", wording.Thousands(MaxFiles), maxDepth)
	}
	f, err := d.create(name)
	if err != nil {
		return err
	}
	size, err := io.Copy(f, io.LimitReader(content, d.room+1))
	d.room -= size
	if err := cmp.Or(err, f.Close()); err != nil {
		return err
	}
	if d.room < 0 {
		return query.Usagef("the page takes at most %d GB at a time; add the files in lots, or use salient index",
			MaxBytes/1_000_000_000)
	}
	return nil
}

// create makes a file. If its name is taken, it gets a number.
func (d *Draft) create(name string) (*os.File, error) {
	root, err := os.OpenRoot(d.folder) // which no name can lead out of, whatever safePath has missed
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name = "files/" + name
	if err := root.MkdirAll(path.Dir(name), private); err != nil {
		return nil, err
	}
	free, extension := name, path.Ext(name)
	for {
		f, err := root.OpenFile(free, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		if free != name {
			d.files++
		}
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), d.files, extension)
	}
}

// safePath turns any name into a relative path, with slashes, that every system can hold.
func safePath(name string) string {
	var parts []string
	for part := range strings.FieldsFuncSeq(norm.NFC.String(name), func(r rune) bool { return r == '/' || r == '\\' }) {
		part = strings.TrimRight(strings.Map(safeRune, part), ". ") // so . and .. go too
		if part == "" {
			continue
		}
		if !filepath.IsLocal(part) { // such as NUL on Windows
			part = "_" + part
		}
		parts = append(parts, shortened(part))
	}
	return cmp.Or(strings.Join(parts, "/"), "unnamed")
}

func safeRune(r rune) rune {
	if unicode.IsControl(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"|?*`, r) {
		return '_'
	}
	return r
}

// shortened keeps a name's start and its end, which has its type.
func shortened(name string) string {
	const most, end = 240, 20 // bytes
	if len(name) <= most {
		return name
	}
	return strings.ToValidUTF8(name[:most-end]+name[len(name)-end:], "")
}
