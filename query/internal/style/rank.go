package style

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/index/parallel"
)

// A Subject is a text to be judged.
type Subject struct {
	Profile
	// Self is its number among the model's texts, or -1 if it is none of them.
	// A text is never compared with itself.
	Self int
}

// A Candidate is a class of texts, such as an author's, with its mean distance
// from a subject.
type Candidate struct {
	Class    int
	Distance float64
}

// Classes lists the model's texts that are in each class.
type Classes [][]int

// Singles returns a class for each of n texts, so that Rank finds the nearest texts.
func Singles(n int) Classes {
	texts, classes := make([]int, n), make(Classes, n)
	for i := range texts {
		texts[i] = i
		classes[i] = texts[i : i+1 : i+1]
	}
	return classes
}

// Rank returns each subject's nearest classes, nearest first: as many as limit,
// or all if that is 0.
func (m *Model) Rank(ctx context.Context, subjects []Subject, classes Classes, limit int) ([][]Candidate, error) {
	var others []Point
	for _, text := range slices.Concat(classes...) {
		others = append(others, m.texts[text])
	}
	ranks := make([][]Candidate, len(subjects))
	parallel.For(parallel.Workers(), (len(subjects)+lanes-1)/lanes, func(_, run int) {
		if ctx.Err() != nil {
			return
		}
		first := run * lanes
		var points []Point
		for _, s := range subjects[first:min(first+lanes, len(subjects))] {
			points = append(points, m.Place(s.Profile))
		}
		for lane, distances := range m.distances(points, others) {
			ranks[first+lane] = classes.nearest(distances, subjects[first+lane].Self, cmp.Or(limit, len(classes)))
		}
	})
	return ranks, ctx.Err()
}

// Table returns the distance between each two subjects.
func (m *Model) Table(subjects []Subject) (table [][]float64) {
	points := make([]Point, len(subjects))
	for i, s := range subjects {
		points[i] = m.Place(s.Profile)
	}
	for some := range slices.Chunk(points, lanes) {
		table = append(table, m.distances(some, points)...)
	}
	return table
}

// nearest ranks the classes, given the distance to each of their texts in turn.
func (classes Classes) nearest(distances []float64, self, limit int) []Candidate {
	var best []Candidate
	trim := func() {
		slices.SortFunc(best, func(a, b Candidate) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), a.Class-b.Class) })
		best = best[:min(limit, len(best))]
	}
	trimmed := false
	for class, texts := range classes {
		sum, n := 0.0, 0.0
		for i, text := range texts {
			if text != self {
				sum += distances[i]
				n++
			}
		}
		distances = distances[len(texts):]
		if n == 0 || trimmed && sum/n >= best[limit-1].Distance {
			continue
		}
		best = append(best, Candidate{class, sum / n})
		if len(best)/2 >= limit {
			trim()
			trimmed = true
		}
	}
	trim()
	return best
}

// MaxTrials is the most texts that LeaveOneOut tries.
const MaxTrials = 1000

// LeaveOneOut judges each text of a class as if its class were unknown, and
// returns how often that class comes first. It skips a text that is alone in its
// class, and takes evenly spaced ones if there are more than MaxTrials.
func (m *Model) LeaveOneOut(ctx context.Context, texts []Profile, classes Classes) (right, tried int, err error) {
	type trial struct{ text, class int }
	var all []trial
	for class, members := range classes {
		for _, text := range members {
			if len(members) > 1 {
				all = append(all, trial{text, class})
			}
		}
	}
	tried = min(len(all), MaxTrials)
	subjects, answers := make([]Subject, tried), make([]int, tried)
	for i := range subjects {
		t := all[i*len(all)/tried]
		subjects[i], answers[i] = Subject{texts[t.text], t.text}, t.class
	}
	ranks, err := m.Rank(ctx, subjects, classes, 1)
	if err != nil {
		return 0, 0, err
	}
	for i, ranked := range ranks {
		if ranked[0].Class == answers[i] {
			right++
		}
	}
	return right, tried, nil
}
