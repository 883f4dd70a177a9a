// Package corpus turns the files that people have into documents.
package corpus

import "time"

// A Document is one unit of text to search and to count words in.
type Document struct {
	// ID names the document. No two in an index share one.
	ID string
	// Title counts as part of the document, before Text.
	Title string
	// Text is the exact text, in UTF-8.
	Text string
	// Heading, if above 0, says that Text[:Heading] is the title, so that it
	// is not counted twice. Title is then that part, less the space around it.
	Heading int
	// Fields describe the document. Names are distinct, and an empty value is
	// the same as none.
	Fields []Field
	// Place is where Text starts in the file named by the field "file".
	Place Place
	// Cues holds the times of subtitles, packed. It is "" for other texts. See Place.WithTime.
	Cues string
}

// A Field is a named fact about a document, such as its year or speaker.
type Field struct {
	Name, Value string
}

// A Place is a position in a source file, for citing.
type Place struct {
	Line   int  // from 1, or 0 if the text came from no file
	Offset int  // in characters, from 0
	Page   int  // from 1, or 0 if the file has no pages; a form feed in the text starts the next
	Row    bool // Line is a table's row, which holds all of the text

	// Timed says that the place is a hit's in subtitles, and Time when its cue starts.
	Timed bool
	Time  time.Duration
}

// Field returns the value of the named field, or "".
func (d *Document) Field(name string) string {
	for _, f := range d.Fields {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}
