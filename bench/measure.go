package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A measurement is repeated until it has had this much time, or maxPasses passes.
const (
	raceTime  = 8 * time.Second // when there is a goal or a peer
	quickTime = time.Second
	maxPasses = 5
)

// best returns the least result of several passes.
func best(budget time.Duration, pass func() (float64, error)) figure {
	least, start := math.Inf(1), time.Now()
	for n := 0; n < maxPasses && time.Since(start) < budget; n++ {
		v, err := pass()
		if err != nil {
			return figure{err: err}
		}
		least = min(least, v)
	}
	return figure{value: least}
}

// once keeps a measurement for the other rows that need it.
func (b *bench) once(key string, measure func() []figure) []figure {
	if b.measured[key] == nil {
		b.measured[key] = measure()
	}
	return b.measured[key]
}

func command(args ...string) *exec.Cmd { return exec.Command(args[0], args[1:]...) }

// timed runs a process to its end and returns its seconds. Each watcher runs beside it.
func timed(cmd *exec.Cmd, watchers ...func(pid int)) (float64, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Start()
	if err == nil {
		for _, watch := range watchers {
			go watch(cmd.Process.Pid)
		}
		err = cmd.Wait()
	}
	if err != nil {
		return 0, fmt.Errorf("%.300s: %w: %.600s", cmd, err, strings.TrimSpace(stderr.String()))
	}
	return time.Since(start).Seconds(), nil
}

// timeCommand times a whole process, whose output is discarded.
func timeCommand(budget time.Duration, args ...string) figure {
	return best(budget, func() (float64, error) { return timed(command(args...)) })
}

func output(stdin string, args ...string) (string, error) {
	var out strings.Builder
	cmd := command(args...)
	cmd.Stdin, cmd.Stdout = strings.NewReader(stdin), &out
	_, err := timed(cmd)
	return strings.TrimSpace(out.String()), err
}

// timedWithMemory also samples the process's anonymous memory, which leaves out mapped files, and
// returns the peak in bytes: zero where there is no /proc.
func timedWithMemory(cmd *exec.Cmd) (seconds, peak float64, err error) {
	result := make(chan float64, 1)
	seconds, err = timed(cmd, func(pid int) {
		most := 0.0
		for ; ; time.Sleep(10 * time.Millisecond) {
			var kB float64
			if _, err := fmt.Sscan(procValue(fmt.Sprintf("/proc/%d/status", pid), "RssAnon"), &kB); err != nil {
				result <- most
				return
			}
			most = max(most, kB*1024)
		}
	})
	if err != nil {
		return 0, 0, err
	}
	return seconds, <-result, nil
}

// procValue reads a "name: value" line, and is empty if there is none.
func procValue(path, name string) string {
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// walk visits a file, or every file in a folder.
func walk(root string, visit func(path string, size int64)) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			visit(path, info.Size())
		}
		return err
	})
}

func sizeOf(root string) (f figure) {
	f.err = walk(root, func(_ string, size int64) { f.value += float64(size) })
	return f
}

func firstFile(root string) (first string, err error) {
	err = walk(root, func(path string, size int64) {
		if first == "" && size > 0 {
			first = path
		}
	})
	if err == nil && first == "" {
		err = fmt.Errorf("%s: holds no text", root)
	}
	return first, err
}
