package analysis

import (
	"strings"
	"unicode/utf8"
)

// This file finds web and mail addresses, each of which is one word.

// maxMailbox is the most bytes that a mail address has before its @ (RFC 5321).
// It also bounds how far ahead the splitter looks.
const maxMailbox = 64

// HasAddresses reports whether the word rule keeps an address as one word.
func (a *Analyzer) HasAddresses() bool { return a.opts.Words == Unicode }

// AddressLength returns the length of the web or mail address at the start of
// text, or 0 if there is none or the word rule knows no addresses.
func (a *Analyzer) AddressLength(text string) int {
	if !a.HasAddresses() {
		return 0
	}
	return addressEnd(text, 0)
}

// isAddress reports whether a form or a word is an address.
func isAddress(word string) bool {
	return strings.ContainsAny(word, ".:") && addressEnd(word, 0) == len(word)
}

// stemAddress leaves out what people leave out when they type a web address.
func stemAddress(word string) string {
	for _, prefix := range [...]string{"http://", "https://", "www."} {
		word = strings.TrimPrefix(word, prefix)
	}
	return strings.TrimSuffix(word, "/")
}

// IsSite reports whether text looks like the name of a site, such as example.org.
// It is not for users.
func IsSite(text string) bool { return joinedEnd(text, 0, joinsHost) == len(text) && isHost(text) }

// mayContinueAddress reports whether b can follow the first word of an address.
func mayContinueAddress(b byte) bool { return b == ':' || b == '@' || joinsMailbox(b) }

func joinsHost(b byte) bool    { return b == '.' || b == '-' }
func joinsMailbox(b byte) bool { return b == '.' || b == '-' || b == '_' || b == '+' }

// addressEnd returns the end of the address that starts at text[start], or 0.
// It knows https://t.co/Ab3, www.example.org, bit.ly/Ab3 and ann@example.org. A
// bare example.org is left as two words, since it is often a company's name.
func addressEnd(text string, start int) int {
	ahead := text[:min(len(text), start+maxMailbox+1)]
	end := joinedEnd(ahead, start, joinsMailbox)
	head, rest := text[start:end], text[end:]
	switch {
	case head == "":
		return 0
	case strings.HasPrefix(rest, "@"):
		hostEnd := joinedEnd(text, end+1, joinsHost)
		if isHost(strings.ToLower(text[end+1 : hostEnd])) {
			return hostEnd
		}
	case strings.HasPrefix(rest, "://"):
		scheme, _ := scanASCII(head)
		if urlEnd := pathEnd(text, end); scheme && urlEnd > end+len("://") {
			return urlEnd
		}
	case len(head) > len("www.") && strings.EqualFold(head[:len("www.")], "www."),
		strings.HasPrefix(rest, "/") && isHost(head):
		return pathEnd(text, end)
	}
	return 0
}

// joinedEnd returns the end of the letters and digits from text[i] on, which may
// have single joining bytes between them.
func joinedEnd(text string, i int, joins func(byte) bool) int {
	end := i
	for {
		c, size := classAt(text, i)
		switch {
		case c == letter, c == digit, c == mark:
			i += size
			end = i
		case i == end && size == 1 && joins(text[i]):
			i++
		default:
			return end
		}
	}
}

// isHost reports whether a name ends in a point and two or more small letters.
// So it refuses "1.5" in 1.5/2, and a missing space, as in "ended.Then/now".
func isHost(name string) bool {
	point := strings.LastIndexByte(name, '.')
	top := name[point+1:]
	return point > 0 && len(top) >= 2 && !strings.ContainsFunc(top, func(r rune) bool { return r < 'a' || r > 'z' })
}

// pathEnd returns the end of a web address that has reached text[i]. It leaves
// out the punctuation of the sentence around the address, and any closing
// bracket that the address did not open.
func pathEnd(text string, i int) int {
	end, depth := i, 0
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		c := classOf(r)
		i += size
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
			end = i
		case c == letter, c == digit, c == mark, r == '/', r == '=', r == '-':
			end = i
		case !strings.ContainsRune(".,:;!?'*_~#$%&+@", r):
			return end
		}
	}
	return end
}
