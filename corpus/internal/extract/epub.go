package extract

import (
	"archive/zip"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/office"
)

// An epubPackage describes a book and lists its files.
type epubPackage struct {
	Titles   []string `xml:"metadata>title"`
	Creators []struct {
		Role string `xml:"role,attr"`
		Name string `xml:",chardata"`
	} `xml:"metadata>creator"`
	Items []struct {
		ID         string `xml:"id,attr"`
		Href       string `xml:"href,attr"`
		Type       string `xml:"media-type,attr"`
		Properties string `xml:"properties,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		ID string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

// EPUB returns a book's title, its author, and its chapters in reading order.
func EPUB(ctx context.Context, z *zip.Reader) (Text, error) {
	files := office.NewFiles(z)
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := unmarshal(ctx, files, "META-INF/container.xml", &container); err != nil {
		return Text{}, err
	}
	if len(container.Roots) == 0 {
		return Text{}, errors.New("names no book in META-INF/container.xml; fetch it again")
	}
	root := container.Roots[0].Path
	var book epubPackage
	if err := unmarshal(ctx, files, root, &book); err != nil {
		return Text{}, err
	}
	locked := lockedFiles(ctx, files)

	var pages htmlPage
	for _, chapter := range book.chapters(path.Dir(root)) {
		if locked[chapter] {
			return Text{}, errors.New("locked by its seller (DRM); get a copy that is not")
		}
		if !files.FirstUse(chapter) {
			continue
		}
		page, err := readMarkup(files, chapter)
		if err != nil {
			return Text{}, err
		}
		pages.body.part(paragraphGap)
		if err := pages.read(ctx, page); err != nil {
			return Text{}, err
		}
		if len(pages.body.buf) > decode.MaxText {
			return Text{}, decode.ErrTooLong
		}
	}
	text := Text{Body: pages.body.String(), Fields: []Field{{"author", book.authors()}}}
	if len(book.Titles) > 0 {
		text.Title = squeeze(book.Titles[0])
	}
	return text, nil
}

// chapters returns the files of the spine, less pictures and the table of contents.
func (b *epubPackage) chapters(folder string) []string {
	paths := map[string]string{}
	for _, item := range b.Items {
		isContents := slices.Contains(strings.Fields(item.Properties), "nav")
		isPicture := strings.HasPrefix(item.Type, "image/") && item.Type != "image/svg+xml"
		if !isContents && !isPicture {
			paths[item.ID] = path.Join(folder, unescapePath(item.Href))
		}
	}
	var chapters []string
	for _, entry := range b.Spine {
		if chapter, ok := paths[entry.ID]; ok {
			chapters = append(chapters, chapter)
		}
	}
	return chapters
}

func (b *epubPackage) authors() string {
	var names []string
	for _, creator := range b.Creators {
		if creator.Role == "" || creator.Role == "aut" {
			names = append(names, squeeze(creator.Name))
		}
	}
	return strings.Join(names, "; ")
}

// lockedFiles returns the files that are encrypted. In a free book, only fonts are.
func lockedFiles(ctx context.Context, files *office.Files) map[string]bool {
	var list struct {
		Files []struct {
			URI string `xml:",attr"`
		} `xml:"EncryptedData>CipherData>CipherReference"`
	}
	_ = unmarshal(ctx, files, "META-INF/encryption.xml", &list) // most books have no such list
	locked := map[string]bool{}
	for _, f := range list.Files {
		locked[unescapePath(f.URI)] = true
	}
	return locked
}

func unescapePath(href string) string {
	name, err := url.PathUnescape(href)
	if err != nil {
		return href
	}
	return name
}

func readMarkup(files *office.Files, name string) (string, error) {
	content, err := files.Read(name)
	if err != nil {
		return "", err
	}
	text, err := decode.Markup(content, nil)
	if err != nil {
		return "", office.Damaged(name, errors.New("it is not text in the encoding that it declares"))
	}
	return text, nil
}

func unmarshal(ctx context.Context, files *office.Files, name string, into any) error {
	text, err := readMarkup(files, name)
	if err != nil {
		return err
	}
	if err := newDecoder(ctx, text).Decode(into); err != nil {
		return office.Damaged(name, err)
	}
	return nil
}
