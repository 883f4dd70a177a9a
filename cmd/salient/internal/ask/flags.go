package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Flags is a flag set that knows which of its flags name files. Those are
// declared only if the caller can read files, so a URL can never name one.
type Flags struct {
	*pflag.FlagSet
	// ReadFile returns a file's text. Set it before binding, or leave it nil.
	// It is called only once all flags have their values.
	ReadFile func(path string) (string, error)

	rows *number // -n, if it is declared
	// oneList reports whether -n is the length of a single list.
	oneList func(context.Context, Corpus) bool
	ignored []ignoredFlags
}

// NewFlags returns flags that are declared in set, and that name no files.
func NewFlags(set *pflag.FlagSet) *Flags {
	set.SortFlags = false
	return &Flags{FlagSet: set}
}

// Group files the flags that declare adds under a heading, for help.
func (f *Flags) Group(heading string, declare func()) {
	before := 0
	f.VisitAll(func(*pflag.Flag) { before++ })
	declare()
	annotations := map[string][]string{"group": {heading}}
	f.VisitAll(func(flag *pflag.Flag) {
		before--
		if before < 0 {
			flag.Annotations = annotations
		}
	})
}

// GroupOf returns the heading that a flag was filed under, or "".
func GroupOf(flag *pflag.Flag) string { return strings.Join(flag.Annotations["group"], "") }

// A file is the value of a flag that names a file to read.
type file struct {
	flags      *Flags
	flag, path string
	text       *string // once it is read: a pipe can be read only once
}

// file declares a flag that names a file, where files can be read.
func (f *Flags) file(name, usage string) *file {
	v := &file{flags: f, flag: name}
	if f.ReadFile != nil {
		f.StringVar(&v.path, name, "", usage)
	}
	return v
}

func (v *file) given() bool { return v.path != "" }

func (v *file) read() (string, error) {
	if v.text != nil {
		return *v.text, nil
	}
	text, err := v.flags.ReadFile(v.path)
	if err != nil {
		return "", fmt.Errorf("--%s: %w", v.flag, err)
	}
	v.text = &text
	return text, nil
}

// docs declares --doc.
func (f *Flags) docs() *[]string {
	return f.StringArray("doc", nil, "report on the document with this id, file `NAME` or glob; repeatable")
}

// allForms declares --all-forms.
func (f *Flags) allForms() *bool {
	return f.Bool("all-forms", false, "take in the other forms of the query's words, and list them")
}

// asWritten declares --all-forms, for a question that needs stems and stop words for nothing else.
func (f *Flags) asWritten() *bool {
	allForms := f.allForms()
	f.ignoredIf("without --all-forms", func(Request) bool { return !*allForms }, slices.Concat(stopFlags, stemFlags)...)
	return allForms
}

// A number is the value of a flag that takes a whole number, 0 or more.
type number struct {
	n     int
	given bool
}

// number declares a flag that takes a whole number. short may be "".
func (f *Flags) number(name, short string, standard int, usage string) *number {
	v := &number{n: standard}
	f.VarP(v, name, short, usage)
	return v
}

// limit declares -n for an answer that is one list, which a saved table holds
// whole unless -n is given. what is such as "terms".
func (f *Flags) limit(standard int, what string) *number {
	return f.limitEach(standard, what, func(context.Context, Corpus) bool { return true })
}

// limitEach declares -n for an answer with a list for each document or query.
// oneList, if not nil, tells when there is only one.
func (f *Flags) limitEach(standard int, what string, oneList func(context.Context, Corpus) bool) *number {
	f.oneList = oneList
	f.rows = f.number("limit", "n", standard, "list `N` "+what+"; 0 is all")
	return f.rows
}

// or returns the number if the user gave it, and otherwise n.
func (v *number) or(n int) int {
	if v.given {
		return v.n
	}
	return n
}

// positive refuses a 0 that the library would take for its default.
func (v *number) positive(flag string) error {
	if v.given && v.n == 0 {
		return Usagef("--%s is 0; give 1 or more", flag)
	}
	return nil
}

func (v *number) Set(s string) error {
	v.given = true
	return setCount(&v.n, s)
}

func (v *number) String() string { return strconv.Itoa(v.n) }
func (*number) Type() string     { return "number" }

func setCount(n *int, s string) (err error) {
	*n, err = strconv.Atoi(s)
	if err != nil || *n < 0 {
		return errors.New("give a whole number, 0 or more")
	}
	return nil
}

// A share is the value of a flag that takes a number such as 0.7 or 70%.
type share float64

func (v *share) Set(s string) error {
	if digits, ok := strings.CutSuffix(s, "%"); ok {
		s = digits + "e-2" // dividing would round twice
	}
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || !(x > 0 && x <= 1) {
		return errors.New("give a share above 0 and up to 1, such as 0.7 or 70%")
	}
	*v = share(x)
	return nil
}

func (v *share) String() string { return strconv.FormatFloat(float64(*v), 'g', -1, 64) }
func (*share) Type() string     { return "share" }

// A choice is the value of a flag that takes one of some words.
type choice struct {
	value   string
	choices []string
}

// choice declares a flag that takes one of some words, or else is standard.
func (f *Flags) choice(name, standard, usage string, choices ...string) *string {
	v := &choice{standard, choices}
	f.Var(v, name, usage)
	return &v.value
}

func (v *choice) Set(s string) error {
	v.value = strings.ToLower(s)
	if !slices.Contains(v.choices, v.value) {
		return fmt.Errorf("use one of %s", strings.Join(v.choices, ", "))
	}
	return nil
}

func (v *choice) String() string { return v.value }
func (v *choice) Type() string   { return strings.Join(v.choices, "|") }
