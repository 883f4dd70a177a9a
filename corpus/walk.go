package corpus

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
)

type walker struct {
	Listing
	source  *source
	chooser chooser
	except  map[string]bool
	roots   []string               // the real paths of the source and of the folders that links led to
	ahead   map[string]chan folder // those that are being read before their turn
}

func (w *walker) skip(reason, rel string) { w.Skipped = skip(w.Skipped, reason, w.source.nameOf(rel)) }

// Listing is much of an update in which little has changed, so it runs on all
// cores: a small folder is read before its turn, and a large one's files are
// looked up together.
const (
	foldersAhead = 8
	statsAtOnce  = 2048
)

// A folder has its entries in order, and what statAll gives for the first of them.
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
	for ; w.source.fs == nil && len(entries) > 0 && len(w.ahead) < foldersAhead; entries = entries[1:] {
		if !entries[0].IsDir() {
			continue
		}
		if rel := join(dir, entries[0].Name()); w.chooser.barred(rel) == "" && !w.except[rel] {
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
	w.Files = slices.Grow(w.Files, len(f.entries))
	infos, unread := f.infos, f.entries
	for i, entry := range f.entries {
		if i > 0 && i%statsAtOnce == 0 {
			infos = w.statAll(dir, f.entries[i:])
		}
		unread = w.readAhead(dir, unread[max(0, len(unread)-len(f.entries[i:])):])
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

// statAll looks up the files among the first statsAtOnce entries. What it leaves
// nil, visit looks up.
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
	for worker, workers := 0, min(runtime.GOMAXPROCS(0), len(entries)/256+1); worker < workers; worker++ {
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

// visit lists one entry, or says why not.
func (w *walker) visit(ctx context.Context, rel string, mode fs.FileMode, info fs.FileInfo) (skipped string, err error) {
	if reason := w.chooser.barred(rel); reason != "" {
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
	if info == nil {
		info, err = w.source.stat(rel)
	}
	switch {
	case err != nil && mode&fs.ModeSymlink != 0 && !errors.Is(err, fs.ErrPermission):
		return "", errors.New("the link leads nowhere; repair it, or leave it out with `Options.Ignore`")
	case err != nil:
		return "", err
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

// follow reports whether a link leads to a folder that no other path reaches.
func (w *walker) follow(rel string) bool {
	if w.source.fs != nil {
		return false
	}
	target := resolved(w.source.diskPath(rel))
	for _, root := range w.roots {
		_, inside := within(root, target)
		if _, above := within(target, root); inside || above {
			return false
		}
	}
	w.roots = append(w.roots, target)
	return true
}
