package extract

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html/atom"
)

// Markdown returns a file's text with spaces in the place of what a reader
// does not see: front matter, the targets of links, footnotes' marks, and HTML
// tags and comments. So every word keeps its line and its offset in the file,
// which a parser that builds a tree would not tell us.
func Markdown(ctx context.Context, file string) (Text, error) {
	text, end := frontMatter(file)
	m := markdownFile{labels: linkLabels(file)}
	m.out.Grow(len(file))
	m.hide(file[:end])
	fence := "" // that opened the block of code that we are in
	for rest := file[end:]; rest != ""; {
		if err := ctx.Err(); err != nil {
			return Text{}, err
		}
		plain := plainLines(rest)
		if plain > 0 {
			m.show(rest[:plain])
			rest = rest[plain:]
			continue
		}
		line := firstLine(rest)
		trimmed := strings.TrimLeft(line, " \t>")
		length := len(line)
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
			m.show(line)
		case opensFence(trimmed) != "":
			fence = opensFence(trimmed)
			m.hide(line) // with the name of the code's language
		case linkLabel(trimmed) != "":
			m.hide(line)
		default:
			start := m.out.Len()
			length = m.inline(rest, length)
			markEdges(m.out.Bytes()[start:], rest[length:])
		}
		rest = rest[length:]
	}
	text.Body = unsafe.String(unsafe.SliceData(m.out.Bytes()), m.out.Len())
	return text, nil
}

type markdownFile struct {
	out    bytes.Buffer
	labels map[string]bool // that the file defines for links
	// owed counts the spaces that stand for hidden text inside a word. They are
	// written after the word, so that H<sub>2</sub>O stays whole.
	owed     int
	unclosed bool // a comment was never closed, so no later one will be
}

// isSign marks the bytes that may start markup within a line.
var isSign = [256]bool{'\\': true, '`': true, '[': true, ']': true, '<': true, '|': true}

// plainLines returns the length of the first lines of text that surely hold no
// markup. Most lines are so, and they are copied together.
func plainLines(text string) int {
	end := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if isSign[c] || i == end && strings.IndexByte(" \t>#-*+=~0123456789", c) >= 0 {
			break
		}
		if c == '\n' || c == '\r' {
			end = i + 1
		}
	}
	return end
}

// firstLine returns the first line of text, with its end.
func firstLine(text string) string {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end+2]
	}
	return text[:end+1]
}

func opensFence(line string) string {
	for _, mark := range [...]string{"`", "~"} {
		info := strings.TrimLeft(line, mark)
		if len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
			return line[:len(line)-len(info)]
		}
	}
	return ""
}

// markEdges puts a tab, in the place of a space or a sign, where a line starts or
// ends a heading, an item of a list or a cell. An n-gram stops at a tab.
func markEdges(line []byte, following string) {
	text := bytes.TrimRight(bytes.TrimLeft(line, " \t>"), "\r\n")
	marker, _, spaced := bytes.Cut(text, []byte(" "))
	isHeading := spaced && len(marker) > 0 && len(bytes.Trim(marker, "#")) == 0
	sign := string(bytes.TrimLeft(marker, "0123456789"))
	isItem := spaced && (len(marker) == 1 && strings.Contains("-*+", string(marker)) ||
		len(marker) > 1 && (sign == "." || sign == ")"))
	isUnderline := len(text) > 1 && len(bytes.Trim(text, "=-")) == 0
	tight := strings.TrimSpace(firstLine(following)) != "" // no blank line follows
	switch {
	case isHeading && tight: // its last # pays for a tab at its end
		text[len(marker)] = '\t'
		copy(text[len(marker)-1:], text[len(marker):])
		text[len(text)-1] = '\t'
	case isHeading || isItem:
		text[len(marker)] = '\t'
	case isUnderline && tight:
		text[len(text)-1] = '\t'
	case bytes.HasPrefix(text, []byte("|")) || bytes.Contains(text, []byte(" | ")):
		copy(text, bytes.ReplaceAll(text, []byte("|"), []byte("\t")))
	}
}

func (m *markdownFile) show(text string) {
	if m.owed > 0 {
		end := strings.IndexAny(text, " \t\r\n")
		if end >= 0 {
			m.out.WriteString(text[:end])
			m.out.WriteString(strings.Repeat(" ", m.owed))
			text, m.owed = text[end:], 0
		}
	}
	m.out.WriteString(text)
}

// hide writes a space for each character of text, and keeps its line ends.
func (m *markdownFile) hide(text string) {
	m.show(strings.Map(func(r rune) rune {
		if r == '\r' || r == '\n' {
			return r
		}
		return ' '
	}, text))
}

// drop is hide for text that does not part words.
func (m *markdownFile) drop(text string) {
	if strings.ContainsAny(text, "\r\n") {
		m.hide(text)
	} else {
		m.owed += utf8.RuneCountInString(text)
	}
}

// inline writes text up to end, or further if a tag or comment goes on past it,
// and returns how far it came.
func (m *markdownFile) inline(text string, end int) int {
	at := 0
	for at < end {
		plain := strings.IndexAny(text[at:end], "\\`[]<")
		if plain < 0 {
			m.show(text[at:end])
			return end
		}
		m.show(text[at : at+plain])
		at += plain
		at += m.markup(text[at:])
	}
	return at
}

// longestMarkup bounds the search for the end of a tag, label or span of code.
const longestMarkup = 2048

// markup writes the markup with which text starts, and returns its length.
func (m *markdownFile) markup(text string) int {
	near := text[:min(len(text), longestMarkup)]
	hidden := 0
	switch {
	case len(text) > 1 && text[0] == '\\' && strings.ContainsRune("\\`[]<", rune(text[1])):
		m.show(text[:2])
		return 2
	case text[0] == '`':
		ticks := len(near) - len(strings.TrimLeft(near, "`"))
		code, _, closed := strings.Cut(firstLine(near)[ticks:], text[:ticks])
		length := ticks
		if closed {
			length += len(code) + ticks
		}
		m.show(text[:length])
		return length
	case text[0] == '<':
		return m.tag(text)
	case strings.HasPrefix(text, "[^"):
		hidden = strings.IndexByte(firstLine(near), ']') + 1
	case strings.HasPrefix(text, "]("):
		m.show("]")
		length := targetLength(text[1:])
		m.hide(text[1 : 1+length])
		return 1 + length
	case strings.HasPrefix(text, "]["):
		label, _, closed := strings.Cut(near[2:], "]")
		if closed && m.labels[strings.ToLower(label)] {
			m.show("]")
			m.hide(text[1 : len(label)+3])
			return len(label) + 3
		}
	}
	if hidden == 0 {
		m.show(text[:1])
		return 1
	}
	m.hide(text[:hidden])
	return hidden
}

// targetLength returns the length of `(target "title")` at the start of text, or 0.
func targetLength(text string) int {
	limit := longestMarkup
	if strings.HasPrefix(text, "(data:") { // a picture that is written out in the file
		limit = strings.IndexAny(text[1:], "()\r\n") + 2
	}
	depth := 0
	for i := 0; i < min(len(text), limit); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if linkTarget().MatchString(text[:i+1]) {
				return i + 1
			}
			break
		}
	}
	return 0
}

var (
	linkTarget = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\(\s*(?:<[^<>\r\n]*>|\S*)(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))?\s*\)$`)
	})
	linkDefinition = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[([^\]^][^\]]*)\]:\s*(?:<[^<>]*>|\S+)(?:\s+["'(].*["')])?\s*$`)
	})
	htmlTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^</?([a-zA-Z][a-zA-Z0-9]*)(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s*/?>`)
	})
)

// linkLabel returns the label that a line such as "[label]: target" defines, or "".
func linkLabel(line string) string {
	if !strings.HasPrefix(line, "[") {
		return ""
	}
	match := linkDefinition().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	return strings.ToLower(match[1])
}

func linkLabels(file string) map[string]bool {
	labels := map[string]bool{}
	if !strings.Contains(file, "]:") {
		return labels
	}
	for line := range strings.Lines(withLF(file)) {
		label := linkLabel(strings.TrimLeft(line, " \t>"))
		if label != "" {
			labels[label] = true
		}
	}
	return labels
}

// tag writes the HTML tag or comment with which text starts, and returns its length.
func (m *markdownFile) tag(text string) int {
	if strings.HasPrefix(text, "<!--") && !m.unclosed {
		end := strings.Index(text, "-->")
		if end >= 0 {
			m.hide(text[:end+len("-->")])
			return end + len("-->")
		}
		m.unclosed = true
	}
	near := text[:min(len(text), longestMarkup)]
	match := htmlTag().FindStringSubmatch(near)
	if match == nil || atom.Lookup([]byte(strings.ToLower(match[1]))) == 0 { // as in <your name>
		m.show("<")
		return 1
	}
	tag, name := match[0], strings.ToLower(match[1])
	content, _, closed := strings.Cut(near[len(tag):], "</"+match[1]+">")
	opens := closed && !strings.HasPrefix(tag, "</")
	switch {
	case opens && (name == "rt" || name == "rp" || name == "style" || name == "script"):
		tag = text[:len(tag)+len(content)]
		m.drop(tag)
	case name == "br" || htmlGap(name) != noGap || opens && name == "sup" && !isEnding(content):
		m.hide(tag)
	default:
		m.drop(tag)
	}
	return len(tag)
}
