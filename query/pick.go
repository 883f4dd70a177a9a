package query

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// pick returns, in order, the units that the names stand for, or all if there
// are no names. A name is an id, a file name with or without its extension, or
// a glob. Call it inside Guard.
func (v *view) pick(names []string) ([]int, error) {
	picked, err := v.named(names)
	units := make([]int, 0, picked.count())
	for unit := range picked.all() {
		units = append(units, int(unit))
	}
	return units, err
}

// named is pick, as a set.
func (v *view) named(names []string) (bitset, error) {
	picked := newBitset(v.len())
	if len(names) == 0 {
		picked = fullBitset(v.len())
	}
	for _, name := range v.pickIDs(names, picked) {
		var exact, loose []uint32
		fits := Naming(name)
		for unit, id := range v.ids() {
			if id == name {
				exact = append(exact, uint32(unit))
			} else if exact == nil && fits(id) {
				loose = append(loose, uint32(unit))
			}
		}
		if exact == nil {
			exact = loose
		}
		if exact == nil {
			return nil, v.noSuchDocument(name)
		}
		for _, unit := range exact {
			picked.add(unit)
		}
	}
	return picked, nil
}

// pickIDs adds to picked, in one pass, the units whose ids are among many
// names. It returns the names that are left to look for.
func (v *view) pickIDs(names []string, picked bitset) []string {
	if len(names) < 3 {
		return names
	}
	found := make([]bool, len(names))
	places := make(map[string]int, len(names))
	for i, name := range names {
		places[name] = i
	}
	for unit, id := range v.ids() {
		if i, ok := places[id]; ok {
			picked.add(uint32(unit))
			found[i] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return found[places[name]] })
}

// Naming returns a test of whether a name, as in TermsOptions.Docs, fits an id.
func Naming(name string) func(id string) bool {
	name = strings.TrimPrefix(filepath.ToSlash(name), "./")
	literal := name[:strings.IndexAny(name+":", ":*?")] // rules most ids out
	return func(id string) bool { return strings.Contains(id, literal) && namesFile(name, id) }
}

// namesFile reports whether name, which may be a glob, is the id or its end
// from any folder down, with or without its extension and its part's number.
func namesFile(name, id string) bool {
	glob := strings.ContainsAny(name, "*?")
	for more := true; more; _, id, more = strings.Cut(id, "/") {
		file, part := id, ""
		if at := strings.LastIndexByte(id, ':'); at > 0 && strings.Trim(id[at+1:], "0123456789") == "" {
			file, part = id[:at], id[at:]
		}
		bare := strings.TrimSuffix(file, path.Ext(file))
		for _, form := range [...]string{id, file, bare, bare + part} {
			if form == name || glob && matchGlob(name, form) {
				return true
			}
		}
	}
	return false
}

// matchGlob reports whether text fits a pattern in which * stands for any
// characters and ? for one. Unlike path.Match, it has no errors, and * crosses
// slashes.
func matchGlob(pattern, text string) bool {
	star, retry := -1, 0
	for p, t := 0, 0; t < len(text) || p < len(pattern); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			star, retry = p, t
		case p < len(pattern) && t < len(text) && pattern[p] == '?':
			_, size := utf8.DecodeRuneInString(text[t:])
			p, t = p+1, t+size
		case p < len(pattern) && t < len(text) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case star >= 0 && retry < len(text):
			_, size := utf8.DecodeRuneInString(text[retry:])
			retry += size
			p, t = star, retry
		default:
			return false
		}
	}
	return true
}

func (v *view) noSuchDocument(name string) error {
	var ids, files []string
	for _, id := range v.ids() {
		if ids = append(ids, strings.Clone(id)); len(ids) == 100_000 {
			break
		}
	}
	for _, id := range ids {
		files = append(files, strings.TrimSuffix(path.Base(id), path.Ext(id)))
	}
	kind := "document"
	if v.grouped() {
		kind = "group"
	} else if v.units != nil {
		kind = "kept document"
	}
	if len(ids) == 0 {
		return Usagef("no %s %q, as there are none at all", kind, name)
	}
	return Usagef("no %s %q%s; ids look like %s", kind, name, didYouMean(name, slices.Concat(files, ids)), ids[0])
}
