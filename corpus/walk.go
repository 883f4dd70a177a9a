package corpus

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// A walker lists a folder and all the folders in it.
type walker struct {
	Listing
	source  *source
	chooser chooser
	except  map[string]bool        // files given to other options
	roots   []string               // the real paths of the source and of the folders that links led to
	ahead   map[string]chan folder // the folders that are being read before their turn
}

func (w *walker) skip(reason, rel string) {
	w.Skipped = skip(w.Skipped, reason, w.source.nameOf(rel))
}

// When few files have changed, listing takes most of an update's time. So it
// runs on all cores: the next folders are read in the background, and the sizes
// and times of a large folder's files are looked up in parallel.
const (
	foldersAhead = 8
	statsAtOnce  = 2048
)

// A folder holds its entries in order, and the sizes and times of the first statsAtOnce.
type folder struct {
	entries []fs.DirEntry
	infos   []fs.FileInfo
	err     error
}

func (w *walker) read(dir string) (f folder) {
	f.entries, f.err = w.source.readDir(dir)
	slices.SortFunc(f.entries, func(a, b fs.DirEntry) int { return Compare(a.Name(), b.Name()) })
	f.infos = w.statAll(dir, f.entries)
	return f
}

// readAhead starts to read the next folders among entries, and returns the rest.
func (w *walker) readAhead(dir string, entries []fs.DirEntry) []fs.DirEntry {
	for w.source.fs == nil && len(entries) > 0 && len(w.ahead) < foldersAhead {
		entry := entries[0]
		entries = entries[1:]
		if !entry.IsDir() {
			continue
		}
		rel := join(dir, entry.Name())
		if w.chooser.barred(rel) == "" && !w.except[rel] {
			done := make(chan folder, 1)
			w.ahead[rel] = done
			go func() { done <- w.read(rel) }()
		}
	}
	return entries
}

func (w *walker) walk(ctx context.Context, dir string) error {
	var f folder
	if done, ok := w.ahead[dir]; ok {
		delete(w.ahead, dir)
		f = <-done
	} else {
		f = w.read(dir)
	}
	if f.err != nil {
		return f.err
	}
	// A file manager leaves hidden files even in the folder where a drive is mounted.
	visible := func(e fs.DirEntry) bool { return w.chooser.barred(join(dir, e.Name())) != skipHidden }
	if dir != "" && !slices.ContainsFunc(f.entries, visible) {
		w.markEmpty(dir)
	}
	w.Files = slices.Grow(w.Files, len(f.entries))
	infos, unread := f.infos, f.entries
	for i, entry := range f.entries {
		if i > 0 && i%statsAtOnce == 0 {
			infos = w.statAll(dir, f.entries[i:])
		}
		if len(unread) > len(f.entries[i:]) { // the walk has overtaken the reading ahead
			unread = f.entries[i:]
		}
		unread = w.readAhead(dir, unread)
		rel := join(dir, entry.Name())
		reason, err := w.visit(ctx, rel, entry.Type(), infos[i%statsAtOnce])
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			w.Failed = append(w.Failed, w.source.failure(rel, err))
		case reason != "":
			w.skip(reason, rel)
		}
	}
	return nil
}

// statAll looks up the sizes and times of the files among the first statsAtOnce
// entries. It may leave any of them nil, and visit then looks that one up.
func (w *walker) statAll(dir string, entries []fs.DirEntry) []fs.FileInfo {
	entries = entries[:min(len(entries), statsAtOnce)]
	infos := make([]fs.FileInfo, len(entries))
	if w.source.fs != nil || len(entries) < 8 {
		return infos
	}
	root, err := os.OpenRoot(w.source.diskPath(dir)) // spares following the whole path each time
	if err != nil {
		return infos
	}
	defer root.Close()
	var wg sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(entries)/256+1)
	for worker := range workers {
		wg.Go(func() {
			for i := worker; i < len(entries); i += workers {
				if entries[i].Type().IsRegular() {
					infos[i], _ = root.Stat(entries[i].Name())
				}
			}
		})
	}
	wg.Wait()
	return infos
}

// visit lists one entry, or returns the reason to skip it.
func (w *walker) visit(ctx context.Context, rel string, mode fs.FileMode, info fs.FileInfo) (string, error) {
	reason := w.chooser.barred(rel)
	if reason == skipHidden && mode.IsDir() && w.isMaildir(rel) && w.isMaildir(path.Dir(rel)) {
		reason = "" // a Maildir names its folders like .Sent, without meaning to hide them
	}
	if reason != "" {
		return reason, nil
	}
	if w.except[rel] {
		return skipFlag, nil
	}
	if mode.IsDir() {
		return "", w.walk(ctx, rel)
	}
	unwanted := w.chooser.unwanted(rel)
	if unwanted != "" && mode.IsRegular() {
		return unwanted, nil
	}
	var err error
	if info == nil {
		info, err = w.source.stat(rel)
	}
	switch {
	case err != nil && mode&fs.ModeSymlink != 0 && !errors.Is(err, fs.ErrPermission):
		return "", errors.New("the link leads nowhere; repair it, or leave it out with `Options.Ignore`")
	case err != nil:
		return "", err
	case mode&fs.ModeSymlink != 0 && !w.source.Follow && w.leadsOutside(rel):
		return skipOutside, nil
	case info.IsDir():
		if !w.follow(rel) {
			return skipLink, nil
		}
		return "", w.walk(ctx, rel)
	case !info.Mode().IsRegular():
		return skipSpecial, nil
	case unwanted == "":
		w.Files = append(w.Files, w.source.file(rel, info))
	}
	return unwanted, nil
}

// leadsOutside reports whether a link's target may lie outside the source. An
// archive that someone sent could hold a link to the reader's private files.
func (w *walker) leadsOutside(rel string) bool {
	if w.source.fs != nil { // an fs.FS does not say where a link ends
		return true
	}
	target, err := filepath.EvalSymlinks(absolute(w.source.diskPath(rel)))
	_, inside := within(w.roots[0], target)
	return err != nil || !inside
}

func (w *walker) isMaildir(rel string) bool {
	info, err := w.source.stat(path.Join(rel, "cur"))
	return err == nil && info.IsDir()
}

// follow reports whether a link leads to a folder that no other path reaches.
func (w *walker) follow(rel string) bool {
	if w.source.fs != nil {
		return false
	}
	target := resolved(w.source.diskPath(rel))
	for _, root := range w.roots {
		_, inside := within(root, target)
		_, above := within(target, root)
		if inside || above {
			return false
		}
	}
	w.roots = append(w.roots, target)
	return true
}
