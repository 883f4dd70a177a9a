package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// The jobs in this file race the Python package, through peers/from_python.py.

const (
	bm25s     = "bm25s"
	tantivyPy = "tantivy-py"
)

// pythonKinds are the kinds of query that bm25s has.
var pythonKinds = []string{"term", "or", "long"}

// fromPython returns a command of from_python.py, once this checkout's package is installed beside the peers.
func (b *bench) fromPython(engine string, args ...string) []string {
	python := filepath.Join(b.peers, "notebook/bin/python")
	b.tool("python", func(string) []string { return []string{python, "-m", "pip", "install", "--quiet", ".."} })
	return append([]string{python, "peers/from_python.py", strings.TrimSuffix(engine, "-py")}, args...)
}

// addFromPython runs an engine's job, and gives each row a line of what it prints.
func (b *bench) addFromPython(rows []row, engine string, args ...string) {
	out, err := output("", b.fromPython(engine, args...)...)
	lines := strings.NewReader(out)
	for _, r := range rows {
		f := figure{counted: true, err: err}
		if err == nil {
			_, f.err = fmt.Fscanln(lines, &f.value, &f.hits)
		}
		r.figures[engine] = f
	}
}

// pythonSearches times each kind of query, as one batch or with a call for each.
func (b *bench) pythonSearches(workload, job string, g goal, engines ...string) (rows []row) {
	args := []string{job, b.workload(workload + ".jsonl"), b.lang}
	for _, kind := range pythonKinds {
		rows = append(rows, newRow(fmt.Sprintf("%s: %s, %s", workload, job, kind), microseconds, g))
		args = append(args, b.queryFile(kind))
	}
	for _, engine := range b.using(engines...) {
		b.addFromPython(rows, engine, args...)
	}
	return rows
}

func (b *bench) pythonSearch(workload string) []row {
	return slices.Concat(
		b.pythonSearches(workload, "batch", goal{faster, 2}, salient, bm25s, tantivyPy),
		b.pythonSearches(workload, "single", goal{under, 1e-3}, salient),
	)
}

// pythonMatrix times the way from a list of strings to TfidfVectorizer's matrix.
func (b *bench) pythonMatrix(workload string) []row {
	rows := []row{
		newRow(workload+": a TF-IDF matrix from a list of strings", seconds, goal{faster, 5}),
		newRow(workload+": the same, indexed under the defaults first", seconds, goal{faster, 5}),
	}
	texts := b.workload(workload + ".jsonl")
	if b.uses(salient) {
		b.addFromPython(rows, salient, "matrix", texts)
	}
	if b.uses(sklearn) {
		b.addFromPython(rows[:1], sklearn, "matrix", texts)
		rows[1].figures[sklearn] = rows[0].figures[sklearn]
	}
	return rows
}
