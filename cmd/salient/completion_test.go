package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

// A setting must take every value that Tab offers, and Tab offer every value
// that the setting names when it refuses one.
func TestCompletedSettings(t *testing.T) {
	set := func(name, value string) error {
		flags := ask.NewFlags(pflag.NewFlagSet("", pflag.ContinueOnError))
		settings := ask.BindDefaults(flags)
		if err := flags.Set(name, value); err != nil {
			return err
		}
		_, err := settings.Over(query.Settings{})
		return err
	}
	flags := ask.NewFlags(pflag.NewFlagSet("", pflag.ContinueOnError))
	ask.BindDefaults(flags)
	for _, name := range strings.Fields("like lang words case accents numbers stop stem tf idf norm log-base") {
		values := valuesOf("terms", flags.Lookup(name))
		for _, value := range values {
			if err := set(name, value); err != nil {
				t.Errorf("--%s %s: %v", name, value, err)
			}
		}
		refusal := set(name, "nonesuch")
		if refusal == nil {
			t.Fatalf("--%s takes anything", name)
		}
		list := regexp.MustCompile(`[\w-]+((,| or) [\w-]+)+`).FindString(refusal.Error())
		for value := range strings.SplitSeq(strings.Replace(list, " or ", ", ", 1), ", ") {
			if !slices.Contains(values, value) {
				t.Errorf("--%s completes to %v, without %q of: %v", name, values, value, refusal)
			}
		}
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range shownCommands() {
		if !strings.Contains(cmd.Example, "salient "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}
