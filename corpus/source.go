package corpus

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// A Source is a file or folder, and the way to read it.
type Source struct {
	Path    string // a file or folder; "-" reads Stdin; with FS, a path inside it ("." for all)
	Name    string // the first part of its ids; "" means the path's base name (for FS at ".", nothing)
	Options Options
	FS      fs.FS     // optional
	Stdin   io.Reader // for "-"
	Except  []string  // files given to other flags: skipped in a folder, and counted
}

func (s Source) isStdin() bool { return s.FS == nil && s.Path == "-" }
func (s Source) onDisk() bool  { return s.FS == nil && s.Path != "-" }

// tail returns the last n names of the source's full path.
func (s Source) tail(n int) string {
	full := path.Clean(s.Path)
	switch {
	case s.isStdin():
		return "stdin"
	case s.onDisk():
		full = absolute(s.Path)
		full = filepath.ToSlash(full[len(filepath.VolumeName(full)):])
	case full == ".":
		return ""
	}
	names := strings.Split(strings.TrimPrefix(full, "/"), "/")
	return printable(strings.Join(names[max(0, len(names)-n):], "/"))
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}

// resolved returns a path with no links in it, as far as it exists.
func resolved(name string) string {
	name = absolute(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// within returns the slash path of name inside dir, if it is there or is dir.
func within(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Name gives a distinct Name to each source that has none, from as many parent
// folders as are needed. It refuses sources that would read a file twice.
func Name(sources []Source) error {
	if err := checkOverlap(sources); err != nil {
		return err
	}
	names := make([]string, len(sources))
	depth := make([]int, len(sources))
	for i, s := range sources {
		names[i], depth[i] = cmp.Or(s.Name, s.tail(1)), 1
	}
	for {
		holders := make(map[string][]int, len(names))
		for i, name := range names {
			holders[name] = append(holders[name], i)
		}
		// A name also clashes with one that it starts with, as "a/texts" with "a".
		clashes := map[int]int{}
		for i, name := range names {
			for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
				for _, j := range holders[prefix] {
					if j != i && (prefix == name || !sources[j].holds(sources[i])) {
						clashes[i], clashes[j] = j, i
						break
					}
				}
			}
		}
		grew := false
		for i := range clashes {
			if longer := sources[i].tail(depth[i] + 1); sources[i].Name == "" && longer != names[i] {
				names[i], grew = longer, true
				depth[i]++
			}
		}
		if grew {
			continue
		}
		for i, s := range sources {
			if j, ok := clashes[i]; ok && names[i] == names[j] {
				return fmt.Errorf("%s and %s would both be named %q in ids; rename or move one", s.Path, sources[j].Path, names[i])
			}
		}
		for i := range sources {
			sources[i].Name = names[i]
		}
		return nil
	}
}

func (s Source) holds(inner Source) bool {
	_, ok := within(absolute(s.Path), absolute(inner.Path))
	return ok && s.onDisk() && inner.onDisk()
}

func checkOverlap(sources []Source) error {
	places := make([]string, len(sources))
	at := make(map[string]int, len(sources))
	for i, s := range sources {
		if s.FS != nil {
			continue
		}
		if places[i] = s.Path; s.onDisk() {
			places[i] = resolved(s.Path)
		}
		if j, ok := at[places[i]]; ok {
			return fmt.Errorf("%s and %s are the same source; give it once", sources[j].Path, s.Path)
		}
		at[places[i]] = i
	}
	for i, inner := range sources {
		for dir := places[i]; inner.onDisk() && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			if j, ok := at[dir]; ok {
				if rel, _ := within(dir, places[i]); sources[j].reads(rel) {
					return fmt.Errorf("%s is inside %s, so it would be read twice; give only one, or read the outer one with `Options.Ignore` '%s'",
						inner.Path, sources[j].Path, rel)
				}
			}
		}
	}
	return nil
}
