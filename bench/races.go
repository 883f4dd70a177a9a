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

// rivals returns those of some engines that run on a workload. Builds that take minutes need -slow.
func (b *bench) rivals(workload string, engines ...string) []string {
	if workload == "large" && !b.slow {
		return b.using(salient)
	}
	return b.using(append([]string{salient}, engines...)...)
}

// canRun reports whether an engine has what a task needs.
func (b *bench) canRun(engine string, task driver.Task) bool {
	kind := strings.TrimSuffix(filepath.Base(task.File), ".txt")
	switch engine {
	case lucene:
		return task.Mode != "snippets"
	case tantivy:
		return task.Mode == "bm25" || task.Mode == "count"
	case pisa:
		return b.lang == "en" && task.Mode == "bm25" && slices.Contains([]string{"term", "or", "long", "and"}, kind)
	}
	return true
}

// race adds an engine's time for each task that it can run to that task's row.
func (b *bench) race(engine, workload string, tasks []driver.Task, rows []row) {
	var own []driver.Task
	var ownRows []row
	for i, task := range tasks {
		if b.canRun(engine, task) {
			own, ownRows = append(own, task), append(ownRows, rows[i])
		}
	}
	if own == nil {
		return
	}
	for i, f := range b.timeQueries(engine, workload, own) {
		ownRows[i].figures[engine] = f
	}
}

func (b *bench) indexing(workload string) []row {
	took := newRow(workload+": time", seconds, goal{faster, 4})
	size := newRow(workload+": size", megabytes, goal{within, 0.8})
	if b.lang != "en" {
		size.goal.bound = 1
	}
	memory := newRow(workload+": peak memory", megabytes, goal{under, 512e6})
	size.against, memory.against = lucene, lucene
	for _, engine := range b.rivals(workload, lucene, tantivy, fts5) {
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
		rows = append(rows, newRow(workload+": "+kind, microseconds, each))
	}
	for _, engine := range engines {
		own := "bm25"
		if engine == salient {
			own = mode
		}
		b.race(engine, workload, b.mainTasks(workload, own, threads), rows)
	}
	summary := geometricMean(workload+": geometric mean, beside Lucene", rows, mean)
	summary.against = lucene
	return append(rows, summary)
}

func (b *bench) bm25(workload string) []row {
	mean := goal{faster, 4}
	if b.lang != "en" {
		mean.bound = 2
	}
	return b.mainRows(workload, "bm25", 1, b.rivals(workload, lucene, tantivy, pisa), goal{faster, 2}, mean)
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
	twice := goal{faster, 2}
	for _, f := range []struct {
		name, kind, mode string
		k                int
		goal             goal
	}{
		{"nearness", "nearness", "bm25", 10, twice},
		{"wildcard", "wildcard", "bm25", 10, twice},
		{"fuzzy", "fuzzy", "bm25", 10, twice},
		{"or, top 1,000", "or", "bm25", 1000, twice},
		{"Boolean", "boolean", "bm25", 10, goal{}},
		{"or, filtered to a tenth", "or", "filter", 10, goal{}},
		{"or, count", "or", "count", 10, goal{}},
		{"and, count", "and", "count", 10, goal{}},
		{"phrase, count", "phrase", "count", 10, goal{}},
		{"or, with snippets", "or", "snippets", 10, goal{}},
	} {
		task := driver.Task{File: b.queryFile(f.kind), Sample: formSample, Mode: f.mode, K: f.k, Threads: 1}
		// Passages have no field to filter by, and unspaced scripts no words long enough for some forms.
		if _, err := task.Queries(); err == nil && (f.mode != "filter" || workload != "passages") {
			tasks, rows = append(tasks, task), append(rows, newRow(workload+": "+f.name, microseconds, f.goal))
		}
	}
	for _, engine := range b.rivals(workload, lucene, tantivy, pisa) {
		b.race(engine, workload, tasks, rows)
	}
	return rows
}

// searchCommand times one process a query, from its start to ten hits with snippets.
func (b *bench) searchCommand(workload string) (rows []row) {
	for _, cold := range []bool{false, true} {
		cache := "warm"
		if cold {
			cache = "cold"
		}
		var main []row
		for _, kind := range mainKinds {
			main = append(main, b.searchRow(workload, kind, cache, cold))
		}
		rows = append(rows, main...)
		rows = append(rows, geometricMean(workload+": geometric mean, "+cache, main, goal{faster, 1}))
	}
	for _, kind := range []string{"rare", "boolean", "nearness", "wildcard", "fuzzy"} {
		rows = append(rows, b.searchRow(workload, kind, "warm", false))
	}
	return rows
}

func (b *bench) searchRow(workload, kind, cache string, cold bool) row {
	r := newRow(workload+": "+kind+", "+cache, milliseconds, goal{})
	for _, engine := range b.rivals(workload, fts5) {
		if engine == fts5 && kind == "fuzzy" {
			continue
		}
		ix := b.warmIndex(engine, workload)
		task := driver.Task{File: b.queryFile(kind), Sample: commandSample}
		r.figures[engine] = best(quickTime, func() (float64, error) { return b.searchPass(engine, ix, task, cold) })
	}
	return r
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
