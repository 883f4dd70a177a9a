package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
)

// Hits returns the units that the query matches and the filter keeps, with no scores.
func (p *Plan) Hits() bitset.Set {
	units := p.matches(&p.query.Root)
	if p.filter != nil {
		units.Intersect(p.filter)
	}
	return units
}

// Total returns the number of hits.
func (p *Plan) Total() int {
	nodes := p.query.Root.Nodes
	if len(nodes) == 1 && p.filter == nil && nodes[0].IsClause() && nodes[0].Occur != syntax.MustNot {
		if c := &p.clauses[nodes[0].Clause]; c.isTerm() && !c.Title {
			return c.df
		}
	}
	return p.Hits().Count()
}

// matches returns the units that meet a node's condition.
func (p *Plan) matches(node *syntax.Node) bitset.Set {
	units := bitset.New(p.searcher.scope.Len())
	p.addMatches(units, node)
	return units
}

func (p *Plan) addMatches(units bitset.Set, node *syntax.Node) {
	has := func(occur syntax.Occur) bool {
		return slices.ContainsFunc(node.Nodes, func(n syntax.Node) bool { return n.Occur == occur })
	}
	isRequiredClause := func(n syntax.Node) bool { return n.Occur == syntax.Must && n.IsClause() }
	switch {
	case p.cancelled():
	case node.IsClause():
		p.addUnitsWith(units, &p.clauses[node.Clause])
	case !has(syntax.Must) && !has(syntax.MustNot):
		for i := range node.Nodes {
			p.addMatches(units, &node.Nodes[i])
		}
	case p.searcher.scope.Whole() && slices.ContainsFunc(node.Nodes, isRequiredClause):
		p.addConjunction(units, node.Nodes)
	case !has(syntax.Must) && has(syntax.Should):
		choices := slices.DeleteFunc(slices.Clone(node.Nodes), func(n syntax.Node) bool { return n.Occur != syntax.Should })
		units.Unite(p.restrict(p.matches(&syntax.Node{Nodes: choices}), node.Nodes))
	default:
		units.Unite(p.restrict(bitset.Full(p.searcher.scope.Len()), node.Nodes))
	}
}

// restrict keeps the units that have what nodes require, and nothing that they exclude.
func (p *Plan) restrict(units bitset.Set, nodes []syntax.Node) bitset.Set {
	for i := range nodes {
		switch n := &nodes[i]; n.Occur {
		case syntax.Must:
			units.Intersect(p.matches(n))
		case syntax.MustNot:
			units.Subtract(p.matches(n))
		case syntax.Should:
		}
	}
	return units
}

// countUnits returns in how many units a clause occurs.
func (p *Plan) countUnits(c *clause) (n int) {
	sc := p.searcher.scope
	if !sc.Whole() || slices.ContainsFunc(c.in, func(b binding) bool { return b.loose }) {
		units := bitset.New(sc.Len())
		p.addUnitsWith(units, c)
		return units.Count()
	}
	for seg := range c.in {
		n += c.in[seg].list.Len
	}
	return n
}

func (p *Plan) addUnitsWith(units bitset.Set, c *clause) {
	sc := p.searcher.scope
	for seg := range c.in {
		base, b := p.searcher.ix.Base(seg), &c.in[seg]
		if sc.Whole() && !b.loose {
			b.list.Mark(units, uint32(base))
			continue
		}
		docs, _ := p.exactCounts(c, seg)
		for _, doc := range docs {
			if unit := sc.UnitOf(base + int(doc)); unit >= 0 {
				units.Add(uint32(unit))
			}
		}
	}
}

// addConjunction adds the documents that meet the conditions of nodes, one of which
// requires a clause. It decodes the shortest such list, and only probes the others.
func (p *Plan) addConjunction(hits bitset.Set, nodes []syntax.Node) {
	var clauses, groups []syntax.Node
	for _, n := range nodes {
		switch {
		case n.Occur == syntax.Should:
		case n.IsClause():
			clauses = append(clauses, n)
		default:
			groups = append(groups, n)
		}
	}
	var allowed bitset.Set
	if groups != nil {
		allowed = p.restrict(bitset.Full(p.searcher.scope.Len()), groups)
	}
	for seg := 0; seg < len(p.segs) && !p.cancelled(); seg++ {
		in := func(n syntax.Node) *binding { return &p.clauses[n.Clause].in[seg] }
		slices.SortFunc(clauses, func(a, b syntax.Node) int {
			return cmp.Or(int(a.Occur)-int(b.Occur), in(a).list.Len-in(b).list.Len)
		})
		base, shortest, others := uint32(p.searcher.ix.Base(seg)), in(clauses[0]), clauses[1:]
		docs, _ := p.lists.decode(&shortest.list)
		if allowed != nil {
			docs = slices.DeleteFunc(docs, func(doc uint32) bool { return !allowed.Has(base + doc) })
		}
		if shortest.loose { // it has to be confirmed too, but reading the text comes last
			others = slices.Concat(others, clauses[:1])
		}
		for _, n := range others {
			at, _ := p.countsIn(&p.clauses[n.Clause], seg, docs)
			if n.Occur == syntax.Must {
				docs = keepAt(docs, at)
			} else {
				docs = dropAt(docs, at)
			}
		}
		for _, doc := range docs {
			hits.Add(base + doc)
		}
	}
}

// keepAt keeps the documents at some ascending indexes.
func keepAt(docs, at []uint32) []uint32 {
	for n, i := range at {
		docs[n] = docs[i]
	}
	return docs[:len(at)]
}

// dropAt keeps all the others.
func dropAt(docs, at []uint32) []uint32 {
	const gone = math.MaxUint32
	for _, i := range at {
		docs[i] = gone
	}
	return slices.DeleteFunc(docs, func(doc uint32) bool { return doc == gone })
}
