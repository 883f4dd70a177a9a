package extract

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"regexp"
	"strings"
	"sync"
)

// XML returns the text that a person would read in an XML file. The root
// element says which kind of XML it is.
func XML(ctx context.Context, file string) (Text, error) {
	text, err := readXML(ctx, file)
	if err != nil {
		return Text{}, fmt.Errorf("%w; correct it, or read the file with `Options.Type` txt", err)
	}
	return text, nil
}

func readXML(ctx context.Context, file string) (Text, error) {
	switch rootName(ctx, file) {
	case "html":
		return HTML(ctx, file)
	case "alto":
		return readALTO(newDecoder(ctx, file))
	case "PcGts":
		return readPAGE(newDecoder(ctx, file))
	case "rss", "feed", "RDF":
		return readProse(ctx, newDecoder(ctx, file), true)
	}
	return readProse(ctx, newDecoder(ctx, file), false)
}

// rootName returns "" if the file has no root, or a fault before it.
func rootName(ctx context.Context, file string) string {
	d := newDecoder(ctx, file[:min(len(file), 1<<16)])
	for {
		token, err := d.Token()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

func newDecoder(ctx context.Context, file string) *xml.Decoder {
	// encoding/xml refuses version 1.1, which differs in nothing that matters here.
	head := file[:min(len(file), 100)]
	source := io.MultiReader(
		strings.NewReader(strings.NewReplacer(`"1.1"`, `"1.0"`, `'1.1'`, `'1.0'`).Replace(head)),
		strings.NewReader(file[len(head):]))
	d := xml.NewDecoder(cancellable{ctx, source})
	d.Strict = false // real files have bare ampersands
	d.Entity = entities(file)
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is decoded already
	return d
}

// eachToken visits the rest of a file's tokens.
func eachToken(d *xml.Decoder, visit func(xml.Token) error) error {
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(token); err != nil {
			return err
		}
	}
}

var entity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"]{0,200})"|'([^']{0,200})')`)
})

// entities returns HTML's, and the short ones that the file declares. None is
// expanded within another or fetched, so none can multiply the text by much.
func entities(file string) map[string]string {
	if !strings.Contains(file, "<!ENTITY") {
		return xml.HTMLEntity
	}
	all := maps.Clone(xml.HTMLEntity)
	declarations := file[:min(len(file), strings.LastIndex(file, "<!ENTITY")+1024)]
	for _, match := range entity().FindAllStringSubmatch(declarations, -1) {
		all[match[1]] = html.UnescapeString(match[2] + match[3])
	}
	return all
}
