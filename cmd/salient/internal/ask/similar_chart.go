package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// draw maps the chosen documents against each other. One alone is drawn with
// its neighbours, and an outside text, whose map would be one row, as bars.
func (n *neighbourLister) draw(ctx context.Context, c Corpus, r Request, a *Answer) ([]byte, error) {
	caption := r.caption("Similarity of documents", "cosine", "")
	file, err := c.local("a heat map")
	if err != nil {
		return nil, err
	}
	cosinesOf := file.Cosines
	if n.byMeaning() {
		cosinesOf = file.CosinesByMeaning
	}
	var cosines *query.Cosines
	if !n.to.given() {
		cosines, err = cosinesOf(ctx, *n.docs)
		if err != nil {
			return nil, err
		}
		caption.Method = cosines.Formula
		a.Method = n.method(cosines.Formula)
		if len(cosines.Docs) != 1 {
			ids := make([]string, len(cosines.Docs))
			for i, ref := range cosines.Docs {
				ids[i] = ref.ID
			}
			return n.heatMap(caption, cosines, ids), nil
		}
	}
	rows, err := n.find(ctx, c, 1)
	if err != nil {
		return nil, err
	}
	found, err := rows.Collect()
	if err != nil {
		return nil, err
	}
	d := found[0]
	caption.Title, caption.Method = "Documents most like "+d.ID, rows.Formula
	a.Method = n.method(rows.Formula)
	shown := min(len(d.Neighbours), query.MaxCosines-1)
	if d.Cut || shown < len(d.Neighbours) {
		a.Cut = "Showing the nearest " + wording.Thousands(shown) + "."
	}
	if len(d.Neighbours) == 0 {
		a.Notes = append(a.Notes, d.Why())
	}
	ids := []string{d.ID}
	var bars []chart.Term
	for _, other := range d.Neighbours[:shown] {
		ids, bars = append(ids, other.ID), append(bars, chart.Term{Text: other.ID, Score: other.Score})
	}
	if n.to.given() {
		return chart.Bars(caption, bars), nil
	}
	cosines, err = cosinesOf(ctx, ids)
	if err != nil {
		return nil, err
	}
	return n.heatMap(caption, cosines, ids), nil
}

// heatMap draws cosines, in the order of ids unless they are to be clustered.
func (n *neighbourLister) heatMap(caption chart.Caption, cosines *query.Cosines, ids []string) []byte {
	if *n.order == "clustered" {
		for i, place := range cosines.Clustered() {
			ids[i] = cosines.Docs[place].ID
		}
	}
	places := make([]int, len(ids))
	for i, id := range ids {
		places[i] = slices.IndexFunc(cosines.Docs, func(ref query.Ref) bool { return ref.ID == id })
	}
	return chart.HeatMap(caption, ids, ids,
		func(row, column int) float64 { return cosines.Scores[places[row]][places[column]] })
}
