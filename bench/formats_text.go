package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// These write the formats of a document dump, each with about the markup that real files have.

func writeODT(w io.Writer, text string) error {
	const spaces = ` xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"`
	body := tagged(text, `<text:p text:style-name="Standard">`, "</text:p>")
	return writeZip(w, []document{
		{"mimetype", "application/vnd.oasis.opendocument.text"},
		{"content.xml", "<office:document-content" + spaces + "><office:body><office:text>" + body +
			"</office:text></office:body></office:document-content>"},
	})
}

// writePptx puts five paragraphs on each slide.
func writePptx(w io.Writer, text string) error {
	var slides []document
	var list string
	var links []string
	for paragraphs := range slices.Chunk(strings.Split(text, "\n\n"), 5) {
		name := fmt.Sprintf("slides/slide%d.xml", len(slides)+1)
		body := tagged(strings.Join(paragraphs, "\n\n"), "<a:p><a:r><a:rPr/><a:t>", "</a:t></a:r></a:p>")
		slides = append(slides, document{"ppt/" + name, "<p:sld><p:sp><p:txBody>" + body + "</p:txBody></p:sp></p:sld>"})
		list += fmt.Sprintf(`<p:sldId r:id="rId%d"/>`, len(slides))
		links = append(links, "slide", name)
	}
	return writeOffice(w, []string{"presentationml.presentation.main"}, append([]document{
		{"ppt/presentation.xml", "<p:presentation><p:sldIdLst>" + list + "</p:sldIdLst></p:presentation>"},
		{"ppt/_rels/presentation.xml.rels", relationships(links...)},
	}, slides...)...)
}

func writeEPUB(w io.Writer, text string) error {
	return writeZip(w, []document{
		{"mimetype", "application/epub+zip"},
		{"META-INF/container.xml", `<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`},
		{"book.opf", `<package><manifest><item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine></package>`},
		{"a.xhtml", `<html><head><meta charset="utf-8"/></head><body>` + tagged(text, "<p>", "</p>") + "</body></html>"},
	})
}

func writeRTF(w io.Writer, text string) error {
	var body strings.Builder
	text = strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`, "\n\n", "\\par\n\\pard\\f0\\fs24 ", "\n", " ").Replace(text)
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			body.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&body, `\u%d?`, int16(unit))
		}
	}
	return writeText(w, `{\rtf1\ansi{\fonttbl{\f0 Times;}}`+body.String()+"}")
}

// inLines writes each ten words of a text as line returns them, between start and end.
func inLines(w io.Writer, start, text, end string, line func(number int, words []string) string) error {
	all := []string{start}
	for words := range slices.Chunk(strings.Fields(escape(text)), 10) {
		all = append(all, line(len(all), words))
	}
	return writeText(w, strings.Join(all, "\n")+end)
}

func wrapEach(words []string, before, after string) string {
	return before + strings.Join(words, after+before) + after
}

func writeSubtitles(w io.Writer, text string) error {
	return inLines(w, "", text, "", func(n int, words []string) string {
		at := fmt.Sprintf("%02d:%02d:%02d", n/3600, n/60%60, n%60)
		return fmt.Sprintf("%d\n%s,000 --> %[2]s,900\n%s\n", n, at, strings.Join(words, " "))
	})
}

func writeALTO(w io.Writer, text string) error {
	return inLines(w, "<alto><Layout><Page><TextBlock>", text, "</TextBlock></Page></Layout></alto>", func(_ int, words []string) string {
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, `"`, "&quot;")
		}
		const word = `<String HPOS="100" VPOS="200" WIDTH="80" HEIGHT="30" WC="0.96" CONTENT="`
		return "<TextLine>" + wrapEach(words, word, "\"/><SP/>\n") + "</TextLine>"
	})
}

func writePAGE(w io.Writer, text string) error {
	const reading = `<Coords points="1,1 9,1 9,9 1,9"/><TextEquiv><Unicode>`
	return inLines(w, "<PcGts><Page><TextRegion>", text, "</TextRegion></Page></PcGts>", func(_ int, words []string) string {
		return "<TextLine>" + wrapEach(words, "<Word>"+reading, "</Unicode></TextEquiv></Word>\n") +
			reading + strings.Join(words, " ") + "</Unicode></TextEquiv></TextLine>"
	})
}

func writeHOCR(w io.Writer, text string) error {
	return inLines(w, "<meta charset=utf-8><div class='ocr_page'><p>", text, "</div>", func(_ int, words []string) string {
		const word = "<span class='ocrx_word' title='bbox 100 200 180 230; x_wconf 96'>"
		return "<span class='ocr_line'>" + wrapEach(words, word, "</span>\n") + "</span>"
	})
}

func writeMail(w io.Writer, text string) error {
	const header = "From: Ann Lee <ann@example.org>\r\nTo: bob@example.org\r\nDate: Tue, 03 May 2022 09:30:00 +0200\r\n" +
		"Subject: Article\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\n\r\n"
	body := quotedprintable.NewWriter(w)
	return errors.Join(writeText(w, header), writeText(body, text), body.Close())
}

func writeMbox(w io.Writer, docs []document) error {
	for _, d := range docs {
		err := errors.Join(writeText(w, "From ann@example.org Tue May  3 09:30:00 2022\r\n"), writeMail(w, d.Text), writeText(w, "\r\n\r\n"))
		if err != nil {
			return err
		}
	}
	return nil
}

func writeTar(w io.Writer, docs []document) error {
	t := tar.NewWriter(w)
	for _, d := range docs {
		err := errors.Join(t.WriteHeader(&tar.Header{Name: d.ID + ".txt", Size: int64(len(d.Text))}), writeText(t, d.Text))
		if err != nil {
			return err
		}
	}
	return t.Close()
}

// packedTar writes a tar through a program that compresses.
func packedTar(program string) func(io.Writer, []document) error {
	return func(w io.Writer, docs []document) error {
		return filter(w, docs, writeTar, program, "-1")
	}
}

func writeScan(w io.Writer, text string) error {
	return filter(w, text, writePDF, "pdftoppm", "-gray", "-png", "-r", "200")
}

// filter has a program change what write writes.
func filter[T any](w io.Writer, content T, write func(io.Writer, T) error, args ...string) error {
	var b bytes.Buffer
	if err := write(&b, content); err != nil {
		return err
	}
	cmd := command(args...)
	cmd.Stdin, cmd.Stdout = &b, w
	_, err := timed(cmd)
	return err
}

// convert has LibreOffice save what write writes in another format.
func convert[T any](w io.Writer, from, to string, content T, write func(io.Writer, T) error) error {
	dir, err := os.MkdirTemp("", "convert")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	source := filepath.Join(dir, "a."+from)
	if err := create(source, func(w io.Writer) error { return write(w, content) }); err != nil {
		return err
	}
	_, err = output("", "soffice", "-env:UserInstallation=file://"+dir, "--headless", "--convert-to", to, "--outdir", dir, source)
	if err != nil {
		return err
	}
	converted, err := os.ReadFile(filepath.Join(dir, "a."+to))
	return errors.Join(err, writeText(w, string(converted)))
}
