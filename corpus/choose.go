package corpus

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/salient-search/salient/corpus/wording"
)

// Skipped counts the files that were left out for one reason.
type Skipped struct {
	Reason  string // the words that follow the count, as in "3 files of unknown type"
	Count   int
	Example string // the name of the first
}

// String returns such as "3 files of unknown type (such as a.xyz)".
func (s Skipped) String() string {
	example := s.Example
	if s.Count > 1 {
		example = "such as " + example
	}
	return wording.Plural(s.Count, "file") + " " + s.Reason + " (" + example + ")"
}

const (
	skipHidden   = "hidden"
	skipIgnored  = "matching `Options.Ignore`"
	skipExcluded = "not matching `Options.Include`"
	skipUnknown  = "of unknown type"
	skipTable    = "holding tables, beside texts"
	skipText     = "holding texts, in a source that is read for its tables"
	skipOutside  = "linking outside the source, without `Options.Follow`"
	skipFlag     = "given to another flag"
	skipSpecial  = "being pipes or devices"
	skipLink     = "linking to a folder already read"
	skipImage    = "being images"
)

// skip counts one more file under a reason.
func skip(list []Skipped, reason, name string) []Skipped {
	i := slices.IndexFunc(list, func(s Skipped) bool { return s.Reason == reason })
	if i < 0 {
		return append(list, Skipped{reason, 1, name})
	}
	list[i].Count++
	return list
}

// fold makes names equal if they differ only in case or in how accents are
// encoded, as many file systems do.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// A chooser decides which entries of a folder or archive are read.
type chooser struct {
	name            string // of the folder, with which a glob may start
	include, ignore []string
	typed           bool // Options.Type says what unknown files are
	tables          bool // Options.Tables asks for them
	images          bool // Options.OCR can read them
}

func (s *source) chooser() chooser {
	return chooser{s.name, s.include, s.ignore, s.forced.format != nil, s.Tables != "", s.OCR != ""}
}

// matches tries a glob on the entry's own name or, if it has a slash, its path.
func (c chooser) matches(glob, rel string) bool {
	rel = fold(rel)
	if !strings.Contains(glob, "/") {
		return doublestar.MatchUnvalidated(glob, path.Base(rel))
	}
	return doublestar.MatchUnvalidated(glob, rel) || doublestar.MatchUnvalidated(glob, join(fold(c.name), rel))
}

// hiddenMarks start the names of hidden files, of Office's lock files, and of
// the folder that macOS adds to a zip.
var hiddenMarks = [...]string{".", "~$", "__MACOSX"}

// barred gives the reason, if any, not even to look at a file or folder.
func (c chooser) barred(rel string) string {
	if slices.ContainsFunc(c.ignore, func(glob string) bool { return c.matches(glob, rel) }) {
		return skipIgnored
	}
	name := path.Base(rel)
	for _, mark := range hiddenMarks {
		if !strings.HasPrefix(name, mark) {
			continue
		}
		// As in a shell, * does not match a hidden name: the glob must start with the mark.
		for _, glob := range c.include {
			for part := range strings.SplitSeq(glob, "/") {
				if strings.HasPrefix(part, fold(mark)) && c.matches(part, name) {
					return ""
				}
			}
		}
		return skipHidden
	}
	return ""
}

// barredAbove is barred for a path and all the folders on it.
func (c chooser) barredAbove(rel string) string {
	mailFolder := "" // a Maildir names its folders like .Sent, without meaning to hide them
	if isMaildirName(rel) {
		mailFolder = path.Dir(path.Dir(rel))
	}
	for ; rel != "." && rel != "/"; rel = path.Dir(rel) {
		reason := c.barred(rel)
		if reason != "" && (reason != skipHidden || rel != mailFolder) {
			return reason
		}
	}
	return ""
}

// unwanted gives the reason, if any, not to read a file.
func (c chooser) unwanted(rel string) string {
	if !c.includes(rel) {
		return skipExcluded
	}
	t := typeOf(rel)
	switch {
	case t.format == imageFormat && !c.images:
		return skipImage
	case t.format != nil || c.typed || len(c.include) > 0:
		return ""
	case isMaildirName(join(c.name, rel)): // the source is a Maildir's own folder cur or new
		return ""
	}
	return skipUnknown
}

// includes reports whether Options.Include, if it is given, takes in a file.
func (c chooser) includes(rel string) bool {
	if len(c.include) == 0 {
		return true
	}
	for ; rel != "." && rel != "/"; rel = path.Dir(rel) { // a glob for a folder takes in its files
		if slices.ContainsFunc(c.include, func(glob string) bool { return c.matches(glob, rel) }) {
			return true
		}
	}
	return false
}

// textsOrTables keeps either the texts or the tables among files, and returns
// which. holds says which was kept before. If it is "", texts win, since tables
// beside texts mostly describe them.
func textsOrTables[F any](c chooser, holds string, files []F, name func(F) string,
	skip func(reason, name string),
) ([]F, string) {
	if len(c.include) > 0 || c.typed || c.tables {
		return files, holds
	}
	isText := func(f F) bool { return typeOf(name(f)).isText() }
	isTable := func(f F) bool { return typeOf(name(f)).isTable() }
	switch {
	case holds != "":
	case slices.ContainsFunc(files, isText):
		holds = Texts
	case slices.ContainsFunc(files, isTable):
		holds = Tables
	}
	unwanted, reason := isTable, skipTable
	if holds == Tables {
		unwanted, reason = isText, skipText
	}
	return slices.DeleteFunc(files, func(f F) bool {
		if !unwanted(f) {
			return false
		}
		skip(reason, name(f))
		return true
	}), holds
}
