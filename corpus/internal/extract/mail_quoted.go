package extract

import (
	"strings"

	"golang.org/x/net/html"
)

// withoutQuoted returns the lines that a message's sender wrote: no quoted
// lines, no line that introduces them, no earlier message and no signature.
func withoutQuoted(text string) string {
	lines := strings.Split(text, "\n")
	var kept []string
	inSignature := false
	for i, line := range lines {
		quoted := strings.HasPrefix(line, ">") && !strings.HasPrefix(line, ">From ")
		switch {
		case startsEarlierMessage(lines[i:]):
			return strings.Join(withoutRule(kept), "\n")
		case line == "-- " || line == "--":
			inSignature = true
		case quoted && (i == 0 || !strings.HasPrefix(lines[i-1], ">")):
			kept = append(withoutBlankEnd(withoutAttribution(kept)), "") // one blank line keeps two answers apart
		case quoted, inSignature, strings.HasPrefix(line, "Sent from my ") && len(line) < 40:
		default:
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// withoutAttribution takes a last line such as "On 3 May, Ann wrote:" away. It
// ends in a colon and has a date or an address, in any language.
func withoutAttribution(lines []string) []string {
	end := len(withoutBlankEnd(lines))
	if end == 0 || !strings.HasSuffix(strings.TrimSpace(lines[end-1]), ":") {
		return lines[:end]
	}
	last := strings.TrimSpace(lines[end-1])
	saysWrote := strings.HasSuffix(last, "wrote:") || strings.HasSuffix(last, "writes:")
	if !saysWrote && !strings.Contains(last, "@") && !hasYear(last) {
		return lines[:end]
	}
	if end > 1 && !hasYear(last) && hasYear(lines[end-2]) && (end == 2 || lines[end-3] == "") { // it was wrapped
		return lines[:end-2]
	}
	return lines[:end-1]
}

func withoutBlankEnd(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func hasYear(line string) bool {
	for number := range strings.FieldsFuncSeq(line, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(number) == 4 && (strings.HasPrefix(number, "19") || strings.HasPrefix(number, "20")) {
			return true
		}
	}
	return false
}

// startsEarlierMessage knows how Outlook puts the message that is answered
// under the answer: unmarked, after a copy of its header.
func startsEarlierMessage(lines []string) bool {
	first := strings.TrimSpace(lines[0])
	if strings.HasPrefix(first, "--") && strings.EqualFold(strings.Trim(first, "- "), "Original Message") {
		return true
	}
	if len(lines) < 2 {
		return false
	}
	from, _, _ := strings.Cut(first, ":")
	sent, _, _ := strings.Cut(lines[1], ":")
	switch strings.TrimSpace(from) + " " + strings.TrimSpace(sent) {
	case "From Sent", "Von Gesendet", "De Envoyé", "De Enviado", "De Enviado el",
		"Da Inviato", "Van Verzonden", "От Отправлено":
		return true
	}
	return false
}

// withoutRule takes away the line that Outlook draws above an earlier message.
func withoutRule(lines []string) []string {
	for len(lines) > 0 && strings.Trim(lines[len(lines)-1], "_- ") == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// isQuotedElement knows how mail programs mark quotations and signatures in HTML.
func isQuotedElement(n *html.Node) bool {
	if n.Data == "blockquote" && attr(n, "type") == "cite" || attr(n, "id") == "Signature" {
		return true
	}
	for _, class := range [...]string{"gmail_quote", "gmail_signature", "moz-cite-prefix", "moz-signature", "yahoo_quoted"} {
		if hasClass(n, class) {
			return true
		}
	}
	return false
}
