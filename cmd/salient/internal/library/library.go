// Package library keeps the corpora that a user saves from the page, in her own data folder:
//
//	NAME/NAME.db          the index, an ordinary one
//	NAME/NAME.marks.csv   its marks
//	NAME/files/           copies of the files and folders, each of which is a source
//	.drafts/ID/           files that have been sent and are not yet saved (draft.go)
//
// It writes nowhere else.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// Prefix starts the name of a saved corpus on the command line, as in -i saved:Letters.
const Prefix = "saved:"

// ErrNotFound is the cause when there is no corpus or upload of some name.
var ErrNotFound = errors.New("not found")

// notFound is an ErrNotFound with a message of its own.
type notFound string

func (e notFound) Error() string { return string(e) }
func (notFound) Unwrap() error   { return ErrNotFound }

// The texts may be private, so no other user of the machine can enter the folders.
const private = 0o700

// A Library is one user's saved corpora. It is safe for concurrent use.
type Library struct {
	// Folder need not exist until something is saved.
	Folder string

	changing sync.Mutex // held while a corpus is saved or deleted
	mu       sync.Mutex
	drafts   map[string]*Draft
}

// OfUser returns the library in $SALIENT_HOME, or else where the system keeps programs' data.
func OfUser() (*Library, error) {
	folder := os.Getenv("SALIENT_HOME")
	if folder == "" {
		data, err := dataFolder()
		if err != nil {
			return nil, fmt.Errorf("cannot find a folder for saved corpora: %w; name one in SALIENT_HOME", err)
		}
		folder = filepath.Join(data, "salient")
	}
	folder, err := filepath.Abs(folder)
	return &Library{Folder: folder}, err
}

func dataFolder() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // Local, as Roaming may be copied to a server at each login
	case "darwin":
		return os.UserConfigDir() // Application Support
	}
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (l *Library) indexOf(name string) string { return filepath.Join(l.Folder, name, name+".db") }
func (l *Library) filesOf(name string) string { return filepath.Join(l.Folder, name, "files") }

// names returns those of the saved corpora.
func (l *Library) names() (names []string) {
	entries, _ := os.ReadDir(l.Folder) // with no folder, there are none
	for _, entry := range entries {
		if _, err := os.Stat(l.indexOf(entry.Name())); err == nil {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Find returns a corpus's name as it was saved, and the path of its index. Case does not count.
func (l *Library) Find(name string) (saved, path string, err error) {
	names := l.names()
	for _, saved := range names {
		if strings.EqualFold(norm.NFC.String(saved), norm.NFC.String(name)) {
			return saved, l.indexOf(saved), nil
		}
	}
	advice := "save one in the page of salient serve"
	if names != nil {
		advice = "the saved ones are " + wording.Some(names, 20)
	}
	return "", "", notFound(fmt.Sprintf("there is no saved corpus %q; %s", name, advice))
}

// maxName is in characters. At four bytes each, NAME.marks.csv still fits every file system.
const maxName = 50

// checkName refuses a name that could not be a folder's on every system.
func checkName(name string) error {
	isOdd := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) && !strings.ContainsRune(" -–_.,'’()&+", r)
	}
	switch {
	case name == "":
		return query.Usagef("the corpus needs a name")
	case utf8.RuneCountInString(name) > maxName:
		return query.Usagef("a name has at most %d characters; shorten it", maxName)
	case strings.ContainsFunc(name, isOdd) || strings.Trim(name, ". ") != name || !filepath.IsLocal(name):
		return query.Usagef("%q cannot be the name of a folder; use letters, digits, spaces and hyphens", name)
	}
	return nil
}

// A Summary describes a saved corpus.
type Summary struct {
	Name      string    `json:"name"`
	Documents int       `json:"documents"`
	Words     int64     `json:"words"`
	Changed   time.Time `json:"changed"`
	Marked    bool      `json:"marked"`
	// HasFiles says that it has copies of files, which can be read again.
	HasFiles bool `json:"has_files"`
	// Choices are those that its latest source was read with.
	Choices Choices `json:"choices"`
	// Problem says why it cannot be opened.
	Problem string `json:"problem,omitempty"`
}

// List describes the saved corpora, the most lately changed first.
func (l *Library) List() []Summary {
	list := []Summary{}
	for _, name := range l.names() {
		list = append(list, l.summarize(name))
	}
	slices.SortStableFunc(list, func(a, b Summary) int { return b.Changed.Compare(a.Changed) })
	return list
}

func (l *Library) summarize(name string) Summary {
	path := l.indexOf(name)
	s := Summary{Name: name, Marked: marks.Exist(path), HasFiles: entriesOf(l.filesOf(name)) != nil}
	if info, err := os.Stat(path); err == nil {
		s.Changed = info.ModTime()
	}
	ix, err := index.Open(path)
	if err != nil {
		s.Problem = err.Error()
		return s
	}
	defer ix.Close()
	var options corpus.Options
	for _, source := range ix.Sources() {
		if source.Kind == index.Disk {
			options = source.Options
		}
	}
	words, _ := ix.Defaults()
	s.Documents, s.Words, s.Choices = ix.Len(), ix.Totals().Words, choicesOf(options, words.Lang)
	return s
}

// Delete removes a corpus, with its marks and its copies of the files.
func (l *Library) Delete(name string) error {
	if !l.changing.TryLock() {
		return errBusy()
	}
	defer l.changing.Unlock()
	name, _, err := l.Find(name)
	if err != nil {
		return err
	}
	// It is moved first, so that it is either whole or gone.
	bin, err := l.newTemporary()
	if err != nil {
		return err
	}
	err = cmp.Or(os.Rename(filepath.Join(l.Folder, name), filepath.Join(bin, name)), os.RemoveAll(bin))
	if err != nil {
		return fmt.Errorf("cannot delete %s: %w; close any program that has its files open", name, cause(err))
	}
	return nil
}

func errBusy() error {
	return query.Usagef("another corpus is being saved; try again when that is done")
}

// cause returns a system's error without its paths.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return failed.Err
	}
	return err
}
