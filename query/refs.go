package query

// Refs lists up to limit of the documents or groups, in order, after the first
// skip. Unlike Documents it reads no text.
func (c *Corpus) Refs(skip, limit int) (refs []Ref, err error) {
	err = c.ix.Guard(func() error {
		for unit := max(skip, 0); unit < c.Len() && len(refs) < limit; unit++ {
			refs = append(refs, c.kept.ref(unit))
		}
		return nil
	})
	return refs, err
}
