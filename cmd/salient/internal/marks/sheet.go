package marks

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus/wording"
)

// maxFileBytes is room for some 50,000 marks.
const maxFileBytes = 20_000_000

// byteOrderMark makes Excel take the file for UTF-8, and save it so.
const byteOrderMark = "\ufeff"

// columns are those that a new file has. docs/findings.md explains them.
var columns = []string{"doc", "tag", "note", "passage", "offset", "before", "after", "fingerprint"}

// A sheet is the file of marks. Whatever else a user has put in it is kept: other
// columns, their order, and the semicolons with which a spreadsheet may have saved it.
type sheet struct {
	path      string
	content   []byte // as it was read
	separator rune
	header    []string
	rows      []row
}

type row struct {
	anchor
	tag, note string
	cells     []string // as they were read, for the user's own columns
}

// key stands for all that the row says. Rows have no numbers, which copying one in a spreadsheet would repeat.
func (r *row) key() string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprintf("%#v %q %q", r.anchor, r.tag, r.note)))
}

// textIn returns the member that holds a column, or nil if that is the offset or the user's own.
func (r *row) textIn(column string) *string {
	switch column {
	case "doc":
		return &r.doc
	case "tag":
		return &r.tag
	case "note":
		return &r.note
	case "passage":
		return &r.passage
	case "before":
		return &r.before
	case "after":
		return &r.after
	case "fingerprint":
		return &r.fingerprint
	}
	return nil
}

func (s *sheet) find(key string) int {
	return slices.IndexFunc(s.rows, func(r row) bool { return r.key() == key })
}

func (s *sheet) anchors() []anchor {
	anchors := make([]anchor, len(s.rows))
	for i, r := range s.rows {
		anchors[i] = r.anchor
	}
	return anchors
}

// readSheet reads a file, which need not exist.
func readSheet(path string) (*sheet, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	s := &sheet{path: path, content: content}
	if err := s.parse(); err != nil {
		return nil, fmt.Errorf("%s cannot be read, and is left as it is: %w", filepath.Base(path), err)
	}
	return s, nil
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.Base(path), errors.Unwrap(err))
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileBytes+1))
}

var errTooLarge = fmt.Errorf("the file of marks may have at most %d MB; move some of its rows to another",
	maxFileBytes/1_000_000)

func (s *sheet) parse() error {
	if len(s.content) > maxFileBytes {
		return errTooLarge
	}
	if !utf8.Valid(s.content) {
		return errors.New("it is not in UTF-8; save it from the spreadsheet as CSV UTF-8")
	}
	text := strings.TrimPrefix(string(s.content), byteOrderMark)
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	if first := strings.IndexAny(text, ",;\t"); first >= 0 {
		reader.Comma = rune(text[first])
	}
	records, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%w; mend that line", err)
	}
	s.separator = reader.Comma
	if len(records) == 0 {
		s.header = columns
		return nil
	}
	s.header = records[0]
	for _, record := range records { // a spreadsheet leaves a column with no name blank
		s.header = append(s.header, make([]string, max(len(record)-len(s.header), 0))...)
	}
	if !slices.Contains(s.names(), "doc") {
		return errors.New("its first line has no column named doc; put the line of column names back")
	}
	for _, name := range columns {
		if !slices.Contains(s.names(), name) {
			s.header = append(s.header, name)
		}
	}
	names := s.names()
	for _, record := range records[1:] {
		if strings.TrimSpace(strings.Join(record, "")) != "" {
			s.rows = append(s.rows, parseRow(names, record))
		}
	}
	return nil
}

// names returns the columns' names in lower case. Where one is repeated, only the first is ours.
func (s *sheet) names() (names []string) {
	seen := map[string]bool{}
	for _, name := range s.header {
		name = strings.ToLower(strings.TrimSpace(name))
		if seen[name] {
			name = ""
		}
		seen[name] = true
		names = append(names, name)
	}
	return names
}

func parseRow(names, cells []string) row {
	r := row{cells: cells}
	for i, cell := range cells {
		if text := r.textIn(names[i]); text != nil {
			*text = unguard(names[i], cell)
		} else if names[i] == "offset" {
			r.offset, _ = strconv.Atoi(strings.TrimSpace(cell)) // it is only a hint
		}
	}
	r.passage, r.before, r.after = squeeze(r.passage), squeeze(r.before), squeeze(r.after)
	return r
}

func (s *sheet) format() []byte {
	out := bytes.NewBufferString(byteOrderMark)
	w := csv.NewWriter(out)
	w.Comma = s.separator
	records, names := [][]string{s.header}, s.names()
	for _, r := range s.rows {
		cells := make([]string, len(names))
		copy(cells, r.cells)
		for i, name := range names {
			if text := r.textIn(name); text != nil {
				cells[i] = guard(name, *text)
			} else if name == "offset" && r.passage != "" {
				cells[i] = strconv.Itoa(r.offset)
			}
		}
		records = append(records, cells)
	}
	_ = w.WriteAll(records) // a buffer cannot fail
	return out.Bytes()
}

// guard puts an apostrophe before a text that a spreadsheet would not leave as it is.
func guard(column, text string) string {
	if needsGuard(column, text) {
		return "'" + text
	}
	return text
}

func unguard(column, cell string) string {
	rest, guarded := strings.CutPrefix(cell, "'")
	if guarded && needsGuard(column, rest) {
		return rest
	}
	return cell
}

// needsGuard reports whether a text might be run as a formula or, if it is a tag
// or is quoted from a document, be rewritten as a number or a date.
func needsGuard(column, text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	if wording.StartsFormula(text) {
		return true
	}
	if column == "tag" { // such as 007 or 3/4, but not 1914
		number, err := strconv.Atoi(text)
		plain := err == nil && strconv.Itoa(number) == text
		return !plain && strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
	}
	const longestDate = len("Wednesday, 30 September 1914 12:00")
	quoted := column == "passage" || column == "before" || column == "after"
	return quoted && len(text) <= longestDate && strings.ContainsFunc(text, unicode.IsDigit)
}

// save replaces the file in one step, or leaves it as it was.
func (s *sheet) save() error {
	content := s.format()
	if len(content) > maxFileBytes {
		return errTooLarge
	}
	name := filepath.Base(s.path)
	// A spreadsheet that has the file open would later save its own copy over ours.
	for _, lock := range []string{".~lock." + name + "#", "~$" + name} {
		if _, err := os.Stat(filepath.Join(filepath.Dir(s.path), lock)); err == nil {
			return fmt.Errorf("%w: %s is open in a spreadsheet; close it there and try again, "+
				"or delete the file %s beside it if it is not", ErrConflict, name, lock)
		}
	}
	err := s.replace(content)
	if err != nil && !errors.Is(err, ErrConflict) {
		return fmt.Errorf("cannot write %s, which is left as it was: %w; "+
			"check that the disk has room and that no spreadsheet has the file open", name, cmp.Or(errors.Unwrap(err), err))
	}
	return err
}

// writeAll is a variable so that a test can fill the disk.
var writeAll = (*os.File).Write

func (s *sheet) replace(content []byte) error {
	path, mode := s.path, fs.FileMode(0o600) // notes are private until their owner says otherwise
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	if mode&0o200 == 0 { // a rename would replace it all the same
		return fs.ErrPermission
	}
	temporary := filepath.Join(filepath.Dir(path), ".salient-"+rand.Text()+".tmp")
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_ = f.Chmod(mode) // undoes the umask, on file systems that have modes
	_, err = writeAll(f, content)
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	now, err := readFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, s.content) {
		return fmt.Errorf("%w: another program saved them just now; try again", ErrConflict)
	}
	return os.Rename(temporary, path)
}
