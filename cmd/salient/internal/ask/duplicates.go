package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/query"
)

func duplicates() Question {
	return Question{
		Name:    "duplicates",
		Summary: "Group documents that are nearly the same",
		Help: `Group near-identical documents, such as reprints and form letters, largest
group first. Two are a pair if enough of their word triples are the same.`,
		Example: `salient duplicates comments.csv --text comment --fields text
salient duplicates --threshold 0.5 -o reprints.xlsx`,
		Light:   true,
		Ignores: slices.Concat(stopFlags, stemFlags, ngramFlags, pruningFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			d := &duplicateLister{threshold: query.DefaultThreshold, docs: f.docs(), limit: f.limit(0, "groups")}
			f.Var(&d.threshold, "threshold", "the least `SHARE` of their word triples that a pair has in common")
			d.fields = f.fields()
			return d.ask
		},
	}
}

type duplicateLister struct {
	docs      *[]string
	limit     *number
	threshold share
	fields    *fields
}

func (d *duplicateLister) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	a := &Answer{Columns: []table.Column{
		{Name: "group", Kind: table.IntColumn, Group: true},
		{Name: "doc", Kind: table.IDColumn},
		{Name: "score", Kind: table.FloatColumn},
	}}
	if err := d.fields.addTo(a, c, r); err != nil {
		return nil, err
	}
	groups, err := c.Duplicates(ctx,
		query.DuplicatesOptions{Docs: *d.docs, Threshold: float64(d.threshold), Limit: d.limit.n})
	if err != nil {
		return nil, err
	}
	a.Caption, a.Notes, a.Cut = "score = "+groups.Formula, groups.Notes, cut(len(groups.Rows), groups.Total, "group")
	a.Method = "Two documents were near duplicates if the Jaccard overlap of their word triples, those in both " +
		"over those in either, was " + d.threshold.String() + " or more. A group has all that such pairs link."
	a.Rows = func(emit Emit) error {
		for i, group := range groups.Rows {
			for _, doc := range group {
				err := d.fields.emit(emit, doc.Ref, table.Int(i+1), table.Text(doc.ID), table.Float(doc.Score))
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
	return a, nil
}
