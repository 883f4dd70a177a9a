package scope

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/spelling"
)

// Pick returns the units that the names stand for, or all if there are no names.
// A name is an id, a file name with or without its extension, or a glob.
func (s *Scope) Pick(names []string) (bitset.Set, error) {
	if len(names) == 0 {
		return bitset.Full(s.Len()), nil
	}
	picked := bitset.New(s.Len())
	for _, name := range s.pickIDs(names, picked) {
		units := s.named(name)
		if units == nil {
			return nil, s.noSuchUnit(name)
		}
		for _, unit := range units {
			picked.Add(unit)
		}
	}
	return picked, nil
}

// named returns the units whose id is name or, if there is none, those that it fits loosely.
func (s *Scope) named(name string) []uint32 {
	var exact, loose []uint32
	fits := Naming(name)
	for unit, id := range s.ids() {
		if id == name {
			exact = append(exact, uint32(unit))
		} else if exact == nil && fits(id) {
			loose = append(loose, uint32(unit))
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// pickIDs adds to picked, in one pass, the units whose ids are among many names.
// It returns the names that are left to look for one at a time.
func (s *Scope) pickIDs(names []string, picked bitset.Set) []string {
	if len(names) < 3 {
		return names
	}
	found := make([]bool, len(names))
	numbers := make(map[string]int, len(names))
	for i, name := range names {
		numbers[name] = i
	}
	for unit, id := range s.ids() {
		if i, ok := numbers[id]; ok {
			picked.Add(uint32(unit))
			found[i] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return found[numbers[name]] })
}

// Naming returns a test of whether a name, as Pick takes it, fits an id.
func Naming(name string) func(id string) bool {
	name = strings.TrimPrefix(filepath.ToSlash(compose(name)), "./")
	// Looking for the name's literal start rules most ids out quickly.
	literal := name[:strings.IndexAny(name+":", ":*?")]
	return func(id string) bool {
		id = compose(id)
		return strings.Contains(id, literal) && namesFile(name, id)
	}
}

// namesFile reports whether name, which may be a glob, is the id or its end from
// any folder down, with or without its extension and the number of its part.
func namesFile(name, id string) bool {
	glob := strings.ContainsAny(name, "*?")
	for more := true; more; _, id, more = strings.Cut(id, "/") {
		file, part := cutPart(id)
		bare := strings.TrimSuffix(file, path.Ext(file))
		for _, form := range [...]string{id, file, bare, bare + part} {
			if form == name || glob && spelling.MatchGlob(name, form) {
				return true
			}
		}
	}
	return false
}

// cutPart cuts an id such as letters.csv:12 before its colon.
func cutPart(id string) (file, part string) {
	colon := strings.LastIndexByte(id, ':')
	if colon <= 0 || strings.Trim(id[colon+1:], "0123456789") != "" {
		return id, ""
	}
	return id[:colon], id[colon:]
}

func (s *Scope) noSuchUnit(name string) error {
	const mostCompared = 100_000
	var ids, files []string
	for unit, id := range s.ids() {
		if unit == mostCompared {
			break
		}
		id = strings.Clone(id)
		ids = append(ids, id)
		files = append(files, strings.TrimSuffix(path.Base(id), path.Ext(id)))
	}
	kind := "document"
	if s.Grouped() {
		kind = "group"
	} else if !s.whole {
		kind = "kept document"
	}
	if len(ids) == 0 {
		return misuse.Errorf("no %s %q, as there are none at all", kind, name)
	}
	hint := spelling.DidYouMean(name, slices.Concat(files, ids))
	return misuse.Errorf("no %s %q%s; ids look like %s", kind, name, hint, ids[0])
}
