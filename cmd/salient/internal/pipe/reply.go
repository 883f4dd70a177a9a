package pipe

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

// A Reply is a message to Python.
type Reply struct {
	ID    int   `json:"id"`
	Sizes []int `json:"sizes"`
	// Is says what the message holds:
	//
	//	progress  Done of Total, in the work that Text names
	//	more      nothing: it asks for the next rows of a frame
	//	error     Text, and in Fault "usage", "keyword", "missing" or ""
	//	corpus    its number of documents, in Total
	//	text      Text
	//	chart     one part, in SVG
	//	table     Columns, with two parts for each: its Values and its Extra
	//	matrix    the three arrays of a table.Sparse, then a column of terms, then those of the documents
	Is      string         `json:"is"`
	Text    string         `json:"text,omitempty"`
	Fault   string         `json:"fault,omitempty"`
	Done    int64          `json:"done,omitempty"`
	Total   int64          `json:"total,omitempty"`
	Columns []table.Series `json:"columns,omitempty"`
	// Notes, Caption and Cut are those of an ask.Answer.
	Notes   []string `json:"notes,omitempty"`
	Caption string   `json:"caption,omitempty"`
	Cut     string   `json:"cut,omitempty"`
	// Grouped says that the ids are those of groups, and not of documents.
	Grouped bool `json:"grouped,omitempty"`

	parts [][][]byte // each in pieces
}

// Failure returns the reply that tells of an error.
func Failure(err error) *Reply {
	r := &Reply{Is: "error", Text: err.Error()}
	_, isKeyword := errors.AsType[keywordError](err)
	switch {
	case isKeyword:
		r.Fault = "keyword"
	case errors.Is(err, fs.ErrNotExist):
		r.Fault = "missing"
	case errors.Is(err, query.ErrUsage):
		r.Fault = "usage"
	}
	return r
}

// Answer works out the reply that holds an answer.
func Answer(ctx context.Context, a *ask.Answer, format table.Format) (*Reply, error) {
	r := &Reply{Caption: a.Caption}
	var err error
	switch {
	case format == table.SVG:
		var svg []byte
		svg, err = a.Chart()
		r.Is, r.parts = "chart", [][][]byte{{svg}}
	case a.Matrix != nil:
		r.Is = "matrix"
		err = r.addMatrix(ctx, a)
	default:
		r.Is = "table"
		err = r.addTable(ctx, a.Columns, a.Rows)
	}
	r.Notes, r.Cut = a.Notes, a.Cut
	return r, err
}

func (r *Reply) addTable(ctx context.Context, columns []table.Column, rows ask.Rows) error {
	frame := table.NewFrame(columns)
	if err := rows(func(cells ...table.Cell) error { return cmp.Or(ctx.Err(), frame.Row(cells...)) }); err != nil {
		return err
	}
	for _, s := range frame.Series() {
		r.addSeries(s)
	}
	return nil
}

func (r *Reply) addSeries(s table.Series) {
	r.Columns = append(r.Columns, s)
	r.parts = append(r.parts, [][]byte{s.Values}, [][]byte{s.Extra})
}

func (r *Reply) addMatrix(ctx context.Context, a *ask.Answer) error {
	var matrix table.Sparse
	docs, terms, err := a.Matrix(&matrix)
	if err != nil {
		return err
	}
	starts, columns, values := matrix.Arrays(len(docs))
	r.parts = append(r.parts, starts, columns, values)
	r.addSeries(table.Labels(table.Column{Name: "term"}, terms))
	if a.MatrixFields != nil {
		return r.addTable(ctx, a.MatrixFields.Columns, a.MatrixFields.Rows)
	}
	r.addSeries(table.Labels(a.Columns[0], docs))
	return nil
}
