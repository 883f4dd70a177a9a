package corpus

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// WouldRead reports whether the source would take in a file that was made at
// the given path, in a folder that need not exist yet either.
func (s Source) WouldRead(path string) bool {
	if info, err := os.Stat(s.Path); !s.onDisk() || err != nil || !info.IsDir() {
		return false
	}
	rel, inside := within(resolved(s.Path), resolvedAhead(path))
	src, err := s.prepare()
	if !inside || err != nil {
		return false
	}
	chooser := src.chooser()
	if chooser.barredAbove(rel) != "" || chooser.unwanted(rel) != "" {
		return false
	}
	// Whether a table is read depends on the files beside it.
	names := []string{rel}
	if listing, err := s.list(context.Background(), src); err == nil {
		for _, f := range listing.Files {
			names = append(names, f.Path)
		}
	}
	itself := func(name string) string { return name }
	names, _ = textsOrTables(chooser, s.Guesses[""].Holds, names, itself, func(_, _ string) {})
	return slices.Contains(names, rel)
}

// resolvedAhead is resolved for a path whose last parts do not exist.
func resolvedAhead(path string) string {
	dir := filepath.Dir(path)
	if _, err := os.Stat(path); err == nil || dir == path {
		return resolved(path)
	}
	return filepath.Join(resolvedAhead(dir), filepath.Base(path))
}
