package store

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A lock keeps writers of one index apart. The system drops it when its holder
// dies, so it is never stale.
type lock struct{ *flock.Flock }

func takeLock(path, index string) (lock, error) {
	for {
		l := lock{flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR|noFollow), flock.SetPermissions(0o644))}
		ok, err := l.TryLock()
		if err != nil {
			return l, err
		}
		if !ok {
			return l, fmt.Errorf("%s %w by %s; wait for it to finish, or stop it", index, ErrLocked, holder(path))
		}
		// The last holder removes the file, perhaps after we opened it.
		held, err := l.Stat()
		if err != nil {
			_ = l.Unlock()
			return l, err
		}
		if now, err := os.Stat(path); err == nil && os.SameFile(held, now) {
			l.sign()
			return l, nil
		}
		_ = l.Unlock()
	}
}

// sign writes who holds the lock, after the first byte, which Windows keeps
// others from reading. The lock holds even if that fails.
func (l lock) sign() {
	file, err := os.OpenFile(l.Path(), os.O_WRONLY|noFollow, 0)
	if err != nil {
		return
	}
	defer file.Close()
	host, _ := os.Hostname()
	line := fmt.Appendf(nil, "process %d on %s, since %s\n", os.Getpid(), host, time.Now().Format(time.DateTime))
	_, _ = file.WriteAt(line, 1)
}

// holder returns what sign wrote.
func holder(path string) string {
	const unknown = "another process"
	file, err := os.Open(path)
	if err != nil {
		return unknown
	}
	defer file.Close()
	line, err := bufio.NewReader(io.NewSectionReader(file, 1, 512)).ReadString('\n')
	if err != nil {
		return unknown
	}
	return strings.TrimSuffix(line, "\n")
}

func (l lock) drop() {
	err := os.Remove(l.Path())
	_ = l.Unlock()
	if err != nil { // Windows removes no open file
		_ = os.Remove(l.Path())
	}
}
