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
	// Guesses are those of earlier readings. An index fills them in.
	Guesses Guesses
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
// It is not for users: package index calls it.
func Name(sources []Source) error {
	if err := checkOverlap(sources); err != nil {
		return err
	}
	names := make([]string, len(sources))
	depth := make([]int, len(sources))
	for i, s := range sources {
		names[i] = cmp.Or(s.Name, s.tail(1))
		depth[i] = 1
	}
	var clashes map[int]int
	for grew := true; grew; {
		grew = false
		clashes = findClashes(sources, names)
		for i := range clashes {
			longer := sources[i].tail(depth[i] + 1)
			if sources[i].Name == "" && longer != names[i] {
				names[i] = longer
				depth[i]++
				grew = true
			}
		}
	}
	for i, s := range sources {
		if j, ok := clashes[i]; ok && names[i] == names[j] {
			return fmt.Errorf("%s and %s would both be named %q in ids; rename or move one",
				s.Path, sources[j].Path, names[i])
		}
	}
	for i := range sources {
		sources[i].Name = names[i]
	}
	return nil
}

// findClashes maps each source to another that could give the same ids. That is
// so if their names are equal, or if one starts with the other, as "a/texts"
// does with "a".
func findClashes(sources []Source, names []string) map[int]int {
	holders := make(map[string][]int, len(names))
	for i, name := range names {
		holders[name] = append(holders[name], i)
	}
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
	return clashes
}

// holds reports whether inner lies inside s on the disk.
func (s Source) holds(inner Source) bool {
	_, ok := within(absolute(s.Path), absolute(inner.Path))
	return ok && s.onDisk() && inner.onDisk()
}

// checkOverlap refuses a source that is given twice, or that another one reads.
func checkOverlap(sources []Source) error {
	paths := make([]string, len(sources))
	sourceAt := make(map[string]int, len(sources))
	for i, s := range sources {
		if s.FS != nil {
			continue
		}
		paths[i] = s.Path
		if s.onDisk() {
			paths[i] = resolved(s.Path)
		}
		if j, ok := sourceAt[paths[i]]; ok {
			return fmt.Errorf("%s and %s are the same source; give it once", sources[j].Path, s.Path)
		}
		sourceAt[paths[i]] = i
	}
	for i, inner := range sources {
		for dir := paths[i]; inner.onDisk() && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			outer, ok := sourceAt[dir]
			if !ok {
				continue
			}
			rel, _ := within(dir, paths[i])
			if sources[outer].reads(rel) {
				return fmt.Errorf("%s is inside %s, so it would be read twice; "+
					"give only one, or read the outer one with `Options.Ignore` '%s'",
					inner.Path, sources[outer].Path, rel)
			}
		}
	}
	return nil
}
