package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/corpus/internal/extract"
)

// fileFields returns the fields that all the documents of a file have. Later
// ones overrule earlier: the date in its name, the message that it came with,
// its own, Options.NamePattern, Options.Meta.
func (r *reader) fileFields(name string, own ...extract.Field) []Field {
	dir, base := path.Split(name)
	dir = cmp.Or(strings.TrimSuffix(dir, "/"), r.folder)
	fields := append(r.newFields(2), Field{"file", base}, Field{"folder", dir})
	set := func(more ...Field) {
		for _, f := range more {
			i := fieldIndex(fields, f.Name)
			if i >= 0 {
				fields[i] = f
			} else {
				fields = append(fields, f)
			}
		}
	}
	date := isoDate(base)
	if date != "" {
		set(Field{"date", date}, Field{"year", date[:4]})
	}
	for _, f := range r.envelope {
		set(Field(f))
	}
	set(ownFields(own)...)
	if r.pattern != nil {
		set(r.pattern.fields(base)...)
	}
	if r.meta != nil {
		row, _ := r.metaFields(name)
		set(row...)
	}
	return slices.Clip(fields)
}

// ownFields names what a text says of itself as a table's columns are named, and
// adds the year of its date.
func ownFields(own []extract.Field) []Field {
	if len(own) == 0 {
		return nil
	}
	header := make([]string, len(own))
	for i, f := range own {
		header[i] = f.Name
	}
	var names columnNames
	names.extend(header)
	var fields []Field
	for i, f := range own {
		if f.Value != "" {
			fields = append(fields, Field{names.list[i], f.Value})
		}
	}
	i := fieldIndex(fields, "date")
	if i >= 0 && isoDate(fields[i].Value) != "" && fieldIndex(fields, "year") < 0 {
		fields = append(fields, Field{"year", isoDate(fields[i].Value)[:4]})
	}
	return fields
}

func fieldIndex(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// isoDate returns the first date written as YYYY-MM-DD in name, or "".
func isoDate(name string) string {
	const size = len(time.DateOnly)
	for i := 0; i+size <= len(name); i++ {
		n := digits(name[i:])
		if n == 4 && name[i+4] == '-' && digits(name[i+size:]) == 0 {
			if _, err := time.Parse(time.DateOnly, name[i:i+size]); err == nil {
				return name[i : i+size]
			}
		}
		i += n
	}
	return ""
}

// A namePattern takes fields from the names of files.
type namePattern struct {
	re    *regexp.Regexp
	names []string
}

func newNamePattern(pattern string) (*namePattern, error) {
	if pattern == "" {
		return nil, nil
	}
	holes := regexp.MustCompile(`\{\s*([^{}.\s][^{}.]*?)\s*(\.\.\.|…)?\}`)
	literals := holes.Split(pattern, -1)
	separators := "/"
	for _, r := range strings.Join(literals, "") {
		if r == '{' || r == '}' {
			return nil, fmt.Errorf("%q has a brace that holds no field", pattern)
		}
		if !isWordRune(r) {
			separators += fmt.Sprintf(`\x{%x}`, r)
		}
	}
	p, expr := new(namePattern), "^"+regexp.QuoteMeta(literals[0])
	for i, hole := range holes.FindAllStringSubmatch(pattern, -1) {
		name := hole[1]
		switch {
		case i > 0 && literals[i] == "":
			return nil, fmt.Errorf("nothing separates {%s} from the field before it", name)
		case isBuiltIn(name) || columnIndex(p.names, name) >= 0:
			return nil, fmt.Errorf("there is already a field named %q", name)
		case hole[2] == "":
			expr += "([^" + separators + "]+?)"
		default:
			expr += "(.+?)"
		}
		expr += regexp.QuoteMeta(literals[i+1])
		p.names = append(p.names, name)
	}
	if len(p.names) == 0 {
		return nil, errors.New("it has no field in braces")
	}
	var err error
	p.re, err = regexp.Compile(expr + "$")
	return p, err
}

func isBuiltIn(field string) bool {
	return strings.EqualFold(field, "file") || strings.EqualFold(field, "folder")
}

// fields returns nil if the name does not fit.
func (p *namePattern) fields(base string) []Field {
	name := stem(base)
	ext := strings.ToLower(path.Ext(base))
	if len(ext) > 1 && strings.HasSuffix(strings.ToLower(p.re.String()), ext+"$") {
		name = base // the pattern spells out the extension
	}
	match := p.re.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	fields := make([]Field, len(p.names))
	for i, name := range p.names {
		fields[i] = Field{name, strings.TrimSpace(match[i+1])}
	}
	return fields
}

// review checks the options against the files that were found.
func (s *source) review(files []File) (notes []string, err error) {
	if s.pattern == nil && s.meta == nil && s.Title == "" && s.ID == "" && len(s.Text) == 0 {
		return nil, nil
	}
	notText := func(f File) bool { return !s.typeOf(f.Name()).isText() }
	onlyTexts := len(files) > 0 && !slices.ContainsFunc(files, notText)
	mayHaveFields := slices.ContainsFunc(files, func(f File) bool { return s.typeOf(f.Name()).fields })
	if onlyTexts && !mayHaveFields && s.Title != "" && s.Title != firstLine &&
		columnIndex(s.fileColumns(), s.Title) < 0 {
		return nil, fmt.Errorf("`Options.Title`: the text files of %s have no field %q; use %s, or one of %s",
			s.path, s.Title, firstLine, strings.Join(s.fileColumns(), ", "))
	}
	notes = s.misfits(func(yield func(string) bool) {
		for _, f := range files {
			name := f.Name()
			if !s.typeOf(name).isArchive() && !yield(name) {
				return
			}
		}
	})
	if onlyTexts && (s.ID != "" || len(s.Text) > 0) {
		notes = append(notes, s.path+": `Options.Text` and `Options.ID` name columns, but no table was read")
	}
	return notes, nil
}

// fileColumns names the fields that fileFields can give.
func (s *source) fileColumns() []string {
	names := []string{"file", "folder"}
	if s.pattern != nil {
		names = append(names, s.pattern.names...)
	}
	if s.meta != nil {
		names = append(names, s.meta.Columns...)
	}
	return names
}

// misfits reports the files that get nothing from Options.NamePattern or Options.Meta.
func (s *source) misfits(names iter.Seq[string]) (notes []string) {
	const misnamed = "a name that does not fit `Options.NamePattern`"
	var found []Skipped
	for name := range names {
		if s.pattern != nil && s.pattern.fields(path.Base(name)) == nil {
			found = skip(found, misnamed, name)
		}
		if s.meta != nil {
			if _, ok := s.metaFields(name); !ok {
				found = skip(found, "no row in "+s.Meta, name)
			}
		}
	}
	for _, f := range found {
		if f.Count == 1 {
			notes = append(notes, fmt.Sprintf("%s has %s", f.Example, f.Reason))
		} else {
			notes = append(notes, fmt.Sprintf("%d files have %s, such as %s", f.Count, f.Reason, f.Example))
		}
		if f.Reason == misnamed && !strings.Contains(s.NamePattern, "...") {
			notes[len(notes)-1] += "; a field that may hold the separator needs dots, as in {name...}"
		}
	}
	return notes
}
