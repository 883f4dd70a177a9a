package query

import (
	"cmp"
	"slices"

	"github.com/salient-search/salient/query/syntax"
)

// hits returns the units that the query matches and the filter keeps.
func (p *plan) hits() bitset {
	units := p.matches(&p.query.Root)
	if p.filter != nil {
		units.intersect(p.filter)
	}
	return units
}

// matches returns the units that meet a node's condition.
func (p *plan) matches(node *syntax.Node) bitset {
	units := newBitset(p.len())
	p.addMatches(units, node)
	return units
}

// countUnits returns in how many units a clause occurs.
func (p *plan) countUnits(c *clause) (n int) {
	if p.units != nil || slices.ContainsFunc(c.in, func(b binding) bool { return b.loose }) {
		units := newBitset(p.len())
		p.addUnitsWith(units, c)
		return units.count()
	}
	for seg := range c.in {
		n += c.in[seg].list.Len
	}
	return n
}

func (p *plan) addUnitsWith(units bitset, c *clause) {
	for seg := range c.in {
		base := uint32(p.ix.Base(seg))
		if b := &c.in[seg]; p.units == nil && !b.loose {
			b.list.Mark(units, base)
			continue
		}
		docs, _ := p.exactCounts(c, seg)
		for _, doc := range docs {
			if p.units == nil {
				units.add(base + doc)
			} else if unit := p.unitOf()[base+doc]; unit >= 0 {
				units.add(uint32(unit))
			}
		}
	}
}

func (p *plan) addMatches(units bitset, node *syntax.Node) {
	has := func(occur syntax.Occur) bool {
		return slices.ContainsFunc(node.Nodes, func(n syntax.Node) bool { return n.Occur == occur })
	}
	switch {
	case p.ctx.Err() != nil:
	case node.Nodes == nil:
		p.addUnitsWith(units, &p.clauses[node.Clause])
	case !has(syntax.Must) && !has(syntax.MustNot):
		for i := range node.Nodes {
			p.addMatches(units, &node.Nodes[i])
		}
	case p.units == nil && slices.ContainsFunc(node.Nodes, func(n syntax.Node) bool { return n.Occur == syntax.Must && n.Nodes == nil }):
		p.addNarrowed(units, node.Nodes)
	case !has(syntax.Must) && has(syntax.Should):
		choices := slices.DeleteFunc(slices.Clone(node.Nodes), func(n syntax.Node) bool { return n.Occur != syntax.Should })
		units.unite(p.restrict(p.matches(&syntax.Node{Nodes: choices}), node.Nodes))
	default:
		units.unite(p.restrict(fullBitset(p.len()), node.Nodes))
	}
}

// restrict keeps the units that have what nodes require, and nothing that they exclude.
func (p *plan) restrict(units bitset, nodes []syntax.Node) bitset {
	for i := range nodes {
		switch n := &nodes[i]; n.Occur {
		case syntax.Must:
			units.intersect(p.matches(n))
		case syntax.MustNot:
			units.subtract(p.matches(n))
		case syntax.Should:
		}
	}
	return units
}

// addNarrowed adds the documents that meet the conditions of nodes, one of which
// requires a clause. It takes the shortest such list, and only probes the others.
func (p *plan) addNarrowed(units bitset, nodes []syntax.Node) {
	var leaves, groups []syntax.Node
	for _, n := range nodes {
		if n.Occur != syntax.Should && n.Nodes == nil {
			leaves = append(leaves, n)
		} else if n.Occur != syntax.Should {
			groups = append(groups, n)
		}
	}
	var allowed bitset
	if groups != nil {
		allowed = p.restrict(fullBitset(p.len()), groups)
	}
	for seg := 0; seg < len(p.ix.Segments()) && p.ctx.Err() == nil; seg++ {
		slices.SortFunc(leaves, func(a, b syntax.Node) int {
			return cmp.Or(int(a.Occur)-int(b.Occur), p.clauses[a.Clause].in[seg].list.Len-p.clauses[b.Clause].in[seg].list.Len)
		})
		base, lead := uint32(p.ix.Base(seg)), &p.clauses[leaves[0].Clause].in[seg]
		p.docs, p.counts = lead.list.Decode(p.docs, p.counts)
		docs, others := p.docs, leaves[1:]
		if allowed != nil {
			docs = slices.DeleteFunc(docs, func(doc uint32) bool { return !allowed.has(base + doc) })
		}
		if lead.loose { // reading the text comes last
			others = slices.Concat(others, leaves[:1])
		}
		for _, n := range others {
			at, _ := p.countsIn(&p.clauses[n.Clause], seg, docs)
			docs = chosen(docs, at, n.Occur == syntax.Must)
		}
		for _, doc := range docs {
			units.add(base + doc)
		}
	}
}

// chosen keeps the documents at the given places, or else all the others.
func chosen(docs, at []uint32, those bool) []uint32 {
	const gone = ^uint32(0)
	if those {
		for n, i := range at {
			docs[n] = docs[i]
		}
		return docs[:len(at)]
	}
	for _, i := range at {
		docs[i] = gone
	}
	return slices.DeleteFunc(docs, func(doc uint32) bool { return doc == gone })
}
