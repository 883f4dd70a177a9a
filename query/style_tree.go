package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/style"
)

// MaxLeaves is the most documents in a StyleTree.
const MaxLeaves = 500

// A StyleTree has documents clustered by their style.
type StyleTree struct {
	StyleMethod
	Root *Cluster
	// Formula says how distances are reckoned, and Notes what a user should know of them.
	Formula string
	Notes   []string
}

// A Cluster is one document, or else two clusters that are joined at a height.
type Cluster struct {
	Doc   Ref
	Value string // the document's, of the field By

	Left, Right *Cluster
	Height      float64
}

// StyleTree clusters the documents that Docs names, or all of them, by Ward's
// method. If Docs names only one, or there is an outside text, the tree has that
// and the Limit documents nearest to it.
func (c *Corpus) StyleTree(ctx context.Context, o StyleOptions) (*StyleTree, error) {
	return answer(ctx, c, o, func() (*StyleTree, error) { return c.styleTree(ctx, o) })
}

func (c *Corpus) styleTree(ctx context.Context, o StyleOptions) (*StyleTree, error) {
	j, err := c.newJudge(ctx, o)
	if err != nil {
		return nil, err
	}
	if len(j.subjects) == 1 {
		ranks, err := j.model.Rank(ctx, j.subjects, style.Singles(len(j.refs)), o.Limit)
		if err != nil {
			return nil, err
		}
		for _, near := range ranks[0][:min(len(ranks[0]), MaxLeaves-1)] {
			j.subjects = append(j.subjects, style.Subject{Profile: j.Texts[near.Class], Self: near.Class})
		}
	}
	if len(j.subjects) > MaxLeaves {
		return nil, Usagef("a tree has room for %d documents, and there are %s; choose some with `StyleOptions.Docs` or "+
			"`Settings.Where`, or join them with `Settings.GroupBy`", MaxLeaves, wording.Thousands(len(j.subjects)))
	}
	var clusters []*Cluster
	for _, s := range j.subjects {
		leaf := new(Cluster)
		leaf.Doc, _ = j.subject(s)
		if s.Self >= 0 {
			leaf.Value = j.valueOf[s.Self]
		}
		clusters = append(clusters, leaf)
	}
	for _, m := range style.Ward(j.model.Table(j.subjects)) {
		clusters = append(clusters, &Cluster{Left: clusters[m.Left], Right: clusters[m.Right], Height: m.Height})
	}
	tree := &StyleTree{StyleMethod: j.method(), Root: clusters[len(clusters)-1], Formula: j.formula(), Notes: j.notes()}
	tree.Method += " Documents were clustered by Ward's method."
	return tree, ctx.Err()
}

// Clustered returns the places of Docs in an order that puts like documents side
// by side: that of a tree made by Ward's method, from 1 less each cosine.
func (t *Cosines) Clustered() []int {
	distances := make([][]float64, len(t.Scores))
	for i, row := range t.Scores {
		distances[i] = slices.Clone(row)
		for j, cosine := range row {
			distances[i][j] = 1 - cosine
		}
	}
	return style.Order(len(distances), style.Ward(distances))
}
