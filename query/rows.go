package query

import "iter"

// Rows are the answer to a question that may be too long to hold.
type Rows[T any] struct {
	// All works the rows out as it yields them. An error is the last thing yielded.
	All iter.Seq2[T, error]
	// Formula says how the scores are reckoned.
	Formula string
	// Notes say what a user should know of the answer.
	Notes []string
}

// Collect returns all the rows.
func (r *Rows[T]) Collect() (rows []T, err error) {
	for row, err := range r.All {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// A Ranking is the answer to a question about the whole corpus, best first.
type Ranking[T any] struct {
	Rows []T
	// Total is how many rows there would be with no limit.
	Total int
	// Formula says how the scores are reckoned.
	Formula string
	// Notes say what a user should know of the answer.
	Notes []string
}
