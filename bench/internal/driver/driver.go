// Package driver is the protocol between the benchmark and the programs that time an engine's
// queries. A program reads one Task a line on standard input, and answers each with a line of two
// numbers: seconds per query, and the mean number of documents that match.
package driver

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Counted is how many of a task's queries have their matches counted.
const Counted = 100

// Filter keeps a tenth of the articles: those whose number ends in 7.
const Filter = "file=?????7*"

// Task is a file of queries and the way to run them.
type Task struct {
	File    string
	Sample  int    // how many queries, from the top of the file
	Mode    string // bm25, cosine, match, count, filter or snippets
	K       int
	Threads int
}

// String is the task's line in the protocol.
func (t Task) String() string {
	return fmt.Sprintf("%s\t%d\t%s\t%d\t%d\n", t.File, t.Sample, t.Mode, t.K, t.Threads)
}

// Queries reads the task's sample.
func (t Task) Queries() ([]string, error) {
	data, err := os.ReadFile(t.File)
	if err != nil {
		return nil, err
	}
	queries := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s: the corpus gave no query of this kind; try a larger one", t.File)
	}
	return queries[:min(len(queries), t.Sample)], nil
}

// Engine answers queries in the way that a task asks.
type Engine struct {
	Search func(query string) error
	Count  func(query string) (int, error)
}

// Serve times the tasks on standard input.
func Serve(prepare func(Task) (Engine, error)) error {
	in := bufio.NewScanner(os.Stdin)
	for in.Scan() {
		file, rest, _ := strings.Cut(in.Text(), "\t")
		t := Task{File: file}
		if _, err := fmt.Sscan(rest, &t.Sample, &t.Mode, &t.K, &t.Threads); err != nil {
			return fmt.Errorf("task %q: %w", in.Text(), err)
		}
		e, err := prepare(t)
		if err != nil {
			return err
		}
		if err := answer(e, t); err != nil {
			return fmt.Errorf("%s: %w", t.File, err)
		}
	}
	return in.Err()
}

func answer(e Engine, t Task) error {
	queries, err := t.Queries()
	if err != nil {
		return err
	}
	best, began := math.Inf(1), time.Now()
	for n := 0; n < 5 && time.Since(began) < 2*time.Second; n++ {
		start := time.Now()
		if err := pass(e, t, queries); err != nil {
			return err
		}
		best = min(best, time.Since(start).Seconds())
	}
	counted, matches := queries[:min(len(queries), Counted)], 0
	for _, q := range counted {
		n, err := e.Count(q)
		if err != nil {
			return err
		}
		matches += n
	}
	fmt.Println(best/float64(len(queries)), float64(matches)/float64(len(counted)))
	return nil
}

func pass(e Engine, t Task, queries []string) error {
	var next atomic.Int64
	var threads errgroup.Group
	for range t.Threads {
		threads.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(queries)); i = next.Add(1) - 1 {
				if err := e.Search(queries[i]); err != nil {
					return fmt.Errorf("query %s: %w", queries[i], err)
				}
			}
			return nil
		})
	}
	return threads.Wait()
}
