package query

// FieldNames returns the names of the stored fields that any document has.
func (c *Corpus) FieldNames() ([]string, error) { return c.ix.Fields() }
