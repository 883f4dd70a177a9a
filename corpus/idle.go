package corpus

import "slices"

// idleOptions returns a note for each option that can do nothing to these files.
// It is no error, since one set of options may be given to several sources.
func (s *source) idleOptions(files []File) (notes []string) {
	mayHaveSheets := func(f File) bool {
		t := s.typeOf(f.Name())
		plain := []kind{csvTable, tsvTable, jsonLines, jsonTable, parquetTable}
		return t.text == nil && !slices.Contains(plain, t.table)
	}
	if s.Sheet != "" && !slices.ContainsFunc(files, mayHaveSheets) {
		notes = append(notes, "`Options.Sheet` has no effect on files that are not workbooks")
	}
	namedAlone := len(files) == 1 && files[0].Path == "" && !s.typeOf(files[0].Name()).holdsFiles()
	if namedAlone && len(s.Include)+len(s.Ignore) > 0 {
		notes = append(notes, "`Options.Include` and `Options.Ignore` choose within folders and archives; "+
			"a file that is named itself is always read")
	}
	return notes
}
