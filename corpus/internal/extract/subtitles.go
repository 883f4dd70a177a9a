package extract

import (
	"context"
	"errors"
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// Subtitles reads SubRip (.srt) and WebVTT. It returns the lines that are shown,
// with no blank line between cues, since a sentence often runs over several.
func Subtitles(ctx context.Context, file string) (Text, error) {
	lines := strings.Split(withLF(file), "\n")
	// Captions that scroll, as YouTube's automatic ones do, show each line again
	// above the next. They time single words, with tags such as <00:00:01.200><c>.
	scrolling := strings.Contains(file, "><c>")

	var (
		w        writer
		cues     []Cue
		offset   int // characters written
		start    time.Duration
		inCue    bool
		timed    bool   // some line has given a time
		previous string // the last line written
	)
	for i, line := range lines {
		if err := ctx.Err(); err != nil {
			return Text{}, err
		}
		if at, ok := cueStart(line); ok {
			start, inCue, timed = at, true, true
			continue
		}
		if isCueName(lines, i) || i > 0 && lines[i-1] == "" && isVTTBlock(line) {
			inCue = false
		}
		if !inCue {
			continue
		}
		line = cueText(line)
		if line == "" || scrolling && line == previous {
			continue
		}
		if len(cues) == 0 || cues[len(cues)-1].Time != start {
			cues = append(cues, Cue{offset, start})
		}
		w.part(lineGap)
		w.exact(line)
		offset += utf8.RuneCountInString(line) + len("\n")
		previous = line
	}
	if !timed && strings.TrimSpace(file) != "" && !strings.HasPrefix(file, "WEBVTT") {
		return Text{}, errors.New("has no line of times such as 00:01:02,500 --> 00:01:04,000; " +
			"read it as text with `Options.Type` txt")
	}
	return Text{Body: w.String(), Cues: cues}, nil
}

// withLF returns text with each line ended by LF alone.
func withLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return lineEnds.Replace(text)
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// cueStart reads the first time in a line such as "00:01:02,500 --> 00:01:04,000".
func cueStart(line string) (time.Duration, bool) {
	from, _, found := strings.Cut(line, "-->")
	if !found {
		return 0, false
	}
	parts := strings.Split(strings.Replace(strings.TrimSpace(from), ",", ".", 1), ":")
	if len(parts) < 2 || len(parts) > 3 {
		return 0, false
	}
	seconds := 0.0
	for _, part := range parts {
		n, err := strconv.ParseFloat(part, 64)
		if err != nil || !(0 <= n && n < 1e5) {
			return 0, false
		}
		seconds = seconds*60 + n
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), true
}

// isCueName reports whether a line is the number or name before a cue's times.
func isCueName(lines []string, i int) bool {
	if i+1 == len(lines) {
		return false
	}
	_, beforeTimes := cueStart(lines[i+1])
	if !beforeTimes {
		return false
	}
	_, err := strconv.Atoi(strings.Trim(lines[i], " \t\uFEFF"))
	return err == nil || i == 0 || strings.TrimSpace(lines[i-1]) == ""
}

// isVTTBlock reports whether a line starts a comment or a definition.
func isVTTBlock(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return word == "NOTE" || line == "STYLE" || line == "REGION"
}

var cueTags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<rt>.*?</rt>|</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}`)
})

// cueText takes the tags out of a line, such as <i>, <v Ann> and {\an8}.
func cueText(line string) string {
	if strings.ContainsAny(line, "<{") {
		line = cueTags().ReplaceAllString(line, "")
	}
	return strings.TrimSpace(html.UnescapeString(line))
}
