package pipe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
)

var (
	// flagPattern finds a flag, with the word after it. It also finds double
	// quotes, so that what they hold, which is the user's own, is passed over.
	flagPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|(^|[\s(])(--[a-z][a-z0-9-]*|-[a-zA-Z]\b)( '[^']*'| [^\s;)-](?:[^\s;)]*[^\s;),.:])?)?`)
	})
	commandPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsalient ([a-z]+)\b( PATH)?`) })
	// valuePattern fits what cannot be the next word of a sentence: a number, a placeholder, a condition or a quotation.
	valuePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9']|^[A-Z]+$|[=,]`) })
)

// A Wording turns messages for the command line into messages for Python.
type Wording struct {
	// Flags has those of every command, since one may speak of another's.
	Flags *pflag.FlagSet
	// Choices returns the words that a flag knows.
	Choices func(*pflag.Flag) []string
}

// Reply rewords all the messages in a reply.
func (w Wording) Reply(r *Reply) *Reply {
	if r.Is == "error" {
		r.Text = w.Reword(r.Text)
	}
	r.Cut = w.Reword(r.Cut)
	r.Notes = slices.Clone(r.Notes) // a corpus may keep them for the next answer
	for i, note := range r.Notes {
		r.Notes[i] = w.Reword(note)
	}
	return r
}

// Reword returns a message with keywords in place of flags, and calls in place
// of commands: "-n 0 shows all" becomes "`limit=0` shows all".
func (w Wording) Reword(message string) string {
	message = flagPattern().ReplaceAllStringFunc(ask.WithFlags(message), w.rewordFlag)
	message = strings.NewReplacer("the flag", "the keyword", "a flag", "a keyword").Replace(message)
	return commandPattern().ReplaceAllStringFunc(message, func(command string) string {
		name := strings.Fields(command)[1]
		if name == "index" {
			return "salient.index()"
		}
		if slices.ContainsFunc(ask.Questions(), func(q ask.Question) bool { return q.Name == name }) {
			return name + "()"
		}
		return command
	})
}

func (w Wording) rewordFlag(found string) string {
	parts := flagPattern().FindStringSubmatch(found)
	before, name, next := parts[1], strings.TrimLeft(parts[2], "-"), parts[3]
	flag := w.Flags.Lookup(name)
	if flag == nil && len(name) == 1 {
		flag = w.Flags.ShorthandLookup(name)
	}
	if flag == nil {
		return found
	}
	keyword, value := keywordOf(flag.Name), strings.TrimPrefix(next, " ")
	if isSwitch(flag) || !valuePattern().MatchString(value) && !slices.Contains(w.Choices(flag), value) {
		return before + "`" + keyword + "`" + next
	}
	_, notNumber := strconv.ParseFloat(value, 64)
	isPlaceholder := strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	if notNumber != nil && !isPlaceholder {
		value = `"` + strings.Trim(value, "'") + `"`
	}
	return before + "`" + keyword + "=" + value + "`"
}
