package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/bench/internal/driver"
)

// The jobs in this file set salient beside its peers.

const (
	formSample    = 500 // queries of each slower form, and of each kind on the large workload
	commandSample = 20  // queries that get a process each
)

// rivals are the engines that index a workload. Builds that take minutes need -slow.
func (b *bench) rivals(workload string) []string {
	switch {
	case workload == "articles", workload == "passages" && b.slow:
		return b.using(salient, lucene, fts5, bleve)
	case workload == "passages", b.slow:
		return b.using(salient, lucene, fts5)
	}
	return b.using(salient)
}

func (b *bench) indexing(workload string) []row {
	took := newRow(workload+": time", seconds, goal{faster, 4})
	size := newRow(workload+": size", megabytes, goal{within, 0.8})
	memory := newRow(workload+": peak memory", megabytes, goal{under, 512e6})
	size.against, memory.against = lucene, lucene
	for _, engine := range b.rivals(workload) {
		ix := b.index(engine, workload, raceTime)
		if took.figures[engine] = ix.time; ix.time.err == nil {
			size.figures[engine] = sizeOf(ix.path)
		}
		if ix.memory.value > 0 {
			memory.figures[engine] = ix.memory
		}
	}
	return []row{took, size, memory}
}

func (b *bench) queryFile(kind string) string {
	return filepath.Join(b.workload("queries"), kind+".txt")
}

// mainTasks ask for the top 10 of each main kind of query.
func (b *bench) mainTasks(workload, mode string, threads int) (tasks []driver.Task) {
	sample := queriesPerKind
	if workload == "large" {
		sample = formSample
	}
	for _, kind := range mainKinds {
		tasks = append(tasks, driver.Task{File: b.queryFile(kind), Sample: sample, Mode: mode, K: 10, Threads: threads})
	}
	return tasks
}

// mainRows times the main kinds on each engine. The peers rank by BM25 whatever the mode, and are
// timed once a run.
func (b *bench) mainRows(workload, mode string, threads int, engines []string, each, mean goal) (rows []row) {
	for _, kind := range mainKinds {
		r := newRow(workload+": "+kind, microseconds, each)
		r.against = lucene
		rows = append(rows, r)
	}
	for _, engine := range engines {
		tasks, slow := b.mainTasks(workload, "bm25", threads), engine == fts5 || engine == bleve
		for i := range tasks {
			if slow {
				tasks[i].Sample = slowSample
			} else if engine == salient {
				tasks[i].Mode = mode
			}
		}
		for i, f := range b.timeQueries(engine, workload, tasks) {
			f.sampled = slow
			rows[i].figures[engine] = f
		}
	}
	return append(rows, geometricMean(workload+": geometric mean", rows, mean))
}

func (b *bench) bm25(workload string) []row {
	return b.mainRows(workload, "bm25", 1, b.rivals(workload), goal{faster, 2}, goal{faster, 3})
}

func (b *bench) ranker(mode string) func(string) []row {
	return func(workload string) []row {
		return b.mainRows(workload, mode, 1, b.using(salient, lucene), goal{}, goal{faster, 2})
	}
}

func (b *bench) twoThreads(workload string) []row {
	return b.mainRows(workload, "bm25", 2, b.using(salient, lucene), goal{}, goal{})
}

// forms times the other forms of query.
func (b *bench) forms(workload string) (rows []row) {
	var tasks []driver.Task
	for _, f := range []struct {
		name, kind, mode string
		k                int
	}{
		{"Boolean", "boolean", "bm25", 10},
		{"nearness", "nearness", "bm25", 10},
		{"wildcard", "wildcard", "bm25", 10},
		{"fuzzy", "fuzzy", "bm25", 10},
		{"or, filtered to a tenth", "or", "filter", 10},
		{"or, top 1,000", "or", "bm25", 1000},
		{"or, count", "or", "count", 10},
		{"and, count", "and", "count", 10},
		{"phrase, count", "phrase", "count", 10},
		{"or, with snippets", "or", "snippets", 10}, // last, since Lucene does not run it
	} {
		task := driver.Task{File: b.queryFile(f.kind), Sample: formSample, Mode: f.mode, K: f.k, Threads: 1}
		// Passages have no field to filter by, and unspaced scripts no words long enough for some forms.
		if _, err := task.Queries(); err == nil && (f.mode != "filter" || workload != "passages") {
			tasks, rows = append(tasks, task), append(rows, newRow(workload+": "+f.name, microseconds, goal{}))
		}
	}
	for _, engine := range b.using(salient, lucene) {
		if engine == lucene {
			tasks = tasks[:len(tasks)-1]
		}
		for i, f := range b.timeQueries(engine, workload, tasks) {
			rows[i].figures[engine] = f
		}
	}
	return rows
}

// searchCommand times one process a query, from its start to ten hits with snippets.
func (b *bench) searchCommand(workload string) (rows []row) {
	for _, c := range []struct {
		name, kind string
		cold       bool
		goal       goal
	}{
		{"two rare words", "rare", false, goal{faster, 1}},
		{"term", "term", false, goal{faster, 1}},
		{"or", "or", false, goal{faster, 2}},
		{"long", "long", false, goal{faster, 1}},
		{"and", "and", false, goal{faster, 1}},
		{"phrase", "phrase", false, goal{faster, 1}},
		{"Boolean", "boolean", false, goal{}},
		{"nearness", "nearness", false, goal{}},
		{"wildcard", "wildcard", false, goal{}},
		{"fuzzy", "fuzzy", false, goal{}},
		{"two rare words, cold cache", "rare", true, goal{}},
		{"or, cold cache", "or", true, goal{}},
		{"phrase, cold cache", "phrase", true, goal{}},
	} {
		r := newRow(workload+": "+c.name, milliseconds, c.goal)
		for _, engine := range slices.DeleteFunc(b.rivals(workload), func(e string) bool { return e != salient && (e != fts5 || c.kind == "fuzzy") }) {
			ix := b.warmIndex(engine, workload)
			task := driver.Task{File: b.queryFile(c.kind), Sample: commandSample}
			r.figures[engine] = best(quickTime, func() (float64, error) { return b.searchPass(engine, ix, task, c.cold) })
		}
		rows = append(rows, r)
	}
	return rows
}

func (b *bench) searchPass(engine string, ix built, task driver.Task, cold bool) (mean float64, err error) {
	queries, err := task.Queries()
	if err = errors.Join(err, ix.time.err); err != nil {
		return 0, err
	}
	for _, q := range queries {
		args := sqlite(ix.path, "select id, rank, snippet(docs, 1, '[', ']', '…', 24) from docs where docs match "+ftsQuery(q)+" order by rank limit 10")
		if engine == salient {
			args = b.salient("search", q, "-i", ix.path)
		}
		if cold {
			if err := evict(ix.path); err != nil {
				return 0, err
			}
		}
		seconds, err := timed(command(args...))
		if err != nil {
			return 0, err
		}
		mean += seconds / float64(len(queries))
	}
	return mean, nil
}

// allDocuments times a command that reports on every article, beside one of scikit.py's jobs.
func (b *bench) allDocuments(name, peerJob string, factor float64, arguments string) []row {
	r := newRow(name, seconds, goal{faster, factor})
	if b.uses(salient) {
		r.figures[salient] = b.timeSalient("articles", arguments+" --format tsv", raceTime)
	}
	if b.uses(sklearn) {
		stop := "english"
		if b.lang != "en" {
			stop = b.queryFile("stop")
		}
		args := b.sklearn(peerJob, b.workload("articles"), stop)
		r.figures[sklearn] = b.once(strings.Join(args, " "), func() []figure {
			return []figure{best(raceTime, func() (float64, error) {
				out, err := output("", args...)
				if err != nil {
					return 0, err
				}
				return strconv.ParseFloat(out, 64)
			})}
		})[0]
	}
	return []row{r}
}
