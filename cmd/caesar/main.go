// Caesar breaks a Caesar cipher by letter frequencies, and prints the plain text.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/salient-search/salient/corpus"
)

const usage = `Usage: caesar [flags] TEXT...

Breaks a Caesar cipher by letter frequencies and prints the plain text, keeping
case and punctuation. The text may also come from standard input.

Flags:
%s
Example:
  caesar 'htcs aplntgh, vjch, pcs bdctn'
`

func main() {
	flags := pflag.NewFlagSet("caesar", pflag.ContinueOnError)
	path := flags.String("corpus", "", "learn another language's frequencies from the file or folder at `PATH`")
	splitCase := flags.Bool("split-case", false, "find separate shifts for capitals and small letters")
	help := flags.BoolP("help", "h", false, "print this help")
	if err := flags.Parse(os.Args[1:]); err != nil {
		exit(2, fmt.Errorf("%w: see caesar --help, or put -- before a text that starts with a dash", err))
	}
	if *help {
		fmt.Printf(usage, flags.FlagUsages())
		return
	}
	text, err := readText(flags.Args())
	if err != nil {
		exit(1, err)
	}
	if strings.TrimSpace(text) == "" {
		fmt.Fprintf(os.Stderr, usage, flags.FlagUsages())
		os.Exit(2)
	}

	lang := english()
	if flags.Changed("corpus") {
		lang, err = learn(*path)
		if err != nil {
			exit(1, err)
		}
	}
	plain, err := crack(text, lang, *splitCase)
	if err != nil {
		exit(1, err)
	}
	if _, err := fmt.Println(strings.TrimSuffix(plain, "\n")); err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "caesar:", err)
	os.Exit(status)
}

// readText waits for a person to type only if it is asked to, with a dash.
func readText(args []string) (string, error) {
	text := strings.Join(args, " ")
	if text != "-" && (len(args) > 0 || term.IsTerminal(int(os.Stdin.Fd()))) {
		return text, nil
	}
	data, err := io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
	return string(data), err
}

// learn counts the words of a corpus, up to many more than it takes to
// settle their frequencies.
func learn(path string) (*language, error) {
	const enough = 4 << 20 // bytes
	if path == "" || path == "-" {
		return nil, errors.New("--corpus names no file: give it a file or folder of text in the language")
	}
	ctx := context.Background()
	listing, err := corpus.Source{Path: path}.List(ctx)
	if err != nil {
		return nil, err
	}
	if len(listing.Failed) > 0 {
		return nil, listing.Failed[0]
	}
	counts, read := map[string]float64{}, 0
	for batch := range corpus.Read(ctx, listing.Files) {
		if batch.Err != nil {
			return nil, batch.Err
		}
		for _, doc := range batch.Docs {
			for word := range wordsOf(strings.ToLower(doc.Text)) {
				counts[word]++
			}
			read += len(doc.Text)
		}
		if read > enough {
			break
		}
	}
	lang := newLanguage(counts)
	if len(lang.alphabets()) == 0 {
		return nil, fmt.Errorf("%s holds no Latin, Cyrillic or Greek text to learn from: "+
			"give --corpus some pages in the cipher's language", path)
	}
	return lang, nil
}
