package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/query"
)

// Marks are read as the question of that name. This file has the requests that
// change them, and makes their tags a field.

func (s *Server) routeMarks() {
	s.routes.HandleFunc("POST /api/marks", s.changeMarks(func(ctx context.Context, b *marks.Book, m *markRequest) error {
		return b.Add(ctx, m.Target, m.Comment)
	}))
	s.routes.HandleFunc("PUT /api/marks", s.changeMarks(func(ctx context.Context, b *marks.Book, m *markRequest) error {
		return b.Change(ctx, m.Key, m.Comment)
	}))
	s.routes.HandleFunc("DELETE /api/marks", s.changeMarks(func(ctx context.Context, b *marks.Book, m *markRequest) error {
		return b.Remove(ctx, m.Key)
	}))
}

type markRequest struct {
	marks.Target
	marks.Comment
	Key string `json:"key"`
}

func (s *Server) changeMarks(change func(context.Context, *marks.Book, *markRequest) error) http.HandlerFunc {
	return action(func(r *http.Request) (any, error) {
		var m markRequest
		if err := readJSON(r, &m); err != nil {
			return nil, err
		}
		err := s.limits.run(r.Context(), func(ctx context.Context) error {
			return s.source.with(func(e *edition) error {
				if e.marks == nil {
					return query.Usagef("marks are kept beside an index, and these texts have none")
				}
				return change(ctx, e.marks, &m)
			})
		})
		if errors.Is(err, marks.ErrConflict) {
			err = refusal{http.StatusConflict, err}
		}
		return struct{}{}, err
	})
}

// withTags adds the field tag to settings that need it, or that are for a list of every field.
// Others go without, so that a new mark does not cost them their workings, such as a model of topics.
func (e *edition) withTags(
	ctx context.Context, s query.Settings, given []Argument, everyField bool,
) (query.Settings, error) {
	arguments := slices.Concat(s.Where, []string{s.GroupBy, s.Merge})
	for _, a := range given {
		if a.Flag.Name != "doc" {
			arguments = append(arguments, a.Value)
		}
	}
	named := marks.Named(arguments...)
	ngrams := s.Analysis.Ngram.Max > 1 // only one such corpus is kept, so all must ask for the same
	if e.marks == nil || !named && !everyField && !ngrams {
		return s, nil
	}
	tags, err := e.marks.Tags(ctx)
	if err != nil && named { // otherwise a damaged file of marks would close the whole corpus
		return s, err
	}
	s.Meta = slices.Concat(s.Meta, tags)
	return s, nil
}
