package marks

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
)

// A mark on the wrong text would mislead, while a lost one is shown and can be put
// back. So wherever the evidence is thin, the rules here call a mark lost.

const (
	// Texts under shortText bytes, such as "Yes.", are often repeated by chance.
	shortText = 40
	// An edited text must keep leastOverlap of itself. Two unrelated novels have about 0.05.
	leastOverlap = 0.25
	// A passage is looked for under another name only in a text that has closeOverlap with its own.
	closeOverlap = 0.6
)

// An anchor is what a row says of its text.
type anchor struct {
	doc, fingerprint string
	// passage is "" for a whole document, whose first words are then in after.
	passage, before, after string
	offset                 int
}

// A place is where an anchor leads.
type place struct {
	anchor // as it would be written now; if it is lost, as it was
	lost   bool
	at     corpus.Place
	length int
}

// A follower finds anchors in one index, and remembers what it has found.
type follower struct {
	ix     *index.Index
	places map[anchor]place
	survey []surveyed // of every document, once some mark has moved
	last   *text
}

type surveyed struct {
	fingerprint
	id    string
	short bool
}

func newFollower(ix *index.Index) *follower { return &follower{ix: ix, places: map[anchor]place{}} }

// find returns the place of each anchor.
func (f *follower) find(ctx context.Context, anchors []anchor) ([]place, error) {
	defer func() { f.last = nil }()
	unknown := slices.DeleteFunc(slices.Clone(anchors), func(a anchor) bool {
		_, known := f.places[a]
		return known
	})
	slices.SortFunc(unknown, func(a, b anchor) int { return strings.Compare(a.doc, b.doc) }) // so each is read once
	numbers, err := f.numbersOf(unknown)
	if err != nil {
		return nil, err
	}
	found := map[anchor]place{}
	var strays []anchor
	for _, a := range unknown {
		p, err := f.follow(ctx, a, numbers[a.doc])
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		found[a] = p
		if p.lost && a.passage != "" && a.fingerprint != "" {
			strays = append(strays, a)
		}
	}
	if err := f.findStrays(ctx, strays, found); err != nil {
		return nil, err
	}
	maps.Copy(f.places, found)
	places := make([]place, len(anchors))
	for i, a := range anchors {
		places[i] = f.places[a]
	}
	return places, nil
}

const noDocument = -1

// numbersOf returns the documents that now have the anchors' ids.
func (f *follower) numbersOf(anchors []anchor) (map[string]int, error) {
	numbers := map[string]int{}
	for _, a := range anchors {
		numbers[a.doc] = noDocument
	}
	if len(numbers) == 0 {
		return nil, nil
	}
	return numbers, f.ix.Guard(func() error {
		for doc, id := range f.ix.IDs() {
			if _, wanted := numbers[string(id)]; wanted {
				numbers[string(id)] = doc
			}
		}
		return nil
	})
}

// follow finds an anchor's document, and then its passage there. named is the document that has its id.
func (f *follower) follow(ctx context.Context, a anchor, named int) (place, error) {
	was, anchored := parseFingerprint(a.fingerprint)
	if named != noDocument {
		t, err := f.read(named)
		if err != nil {
			return place{}, err
		}
		// A spreadsheet turns the id 007 into 7 by itself, but only a person types another name.
		retyped := was.ID != t.fingerprint.ID && strings.ContainsFunc(a.doc, unicode.IsLetter)
		unmoved := was == t.fingerprint || was.ID == t.fingerprint.ID && was.Text == t.fingerprint.Text && !isPart(a.doc)
		if !anchored || retyped || unmoved {
			return t.locate(a, false), nil
		}
	}
	if !anchored {
		return place{anchor: a, lost: true}, nil
	}
	if err := f.takeSurvey(ctx); err != nil {
		return place{}, err
	}
	doc, edited := f.sameText(a.doc, &was), false
	if doc == noDocument {
		doc, edited = f.editedText(a.doc, &was), true
	}
	if doc == noDocument {
		return place{anchor: a, lost: true}, nil
	}
	t, err := f.read(doc)
	if err != nil {
		return place{}, err
	}
	return t.locate(a, edited), nil
}

// sameText returns the document that has a fingerprint's very text. Of several, it is
// the one whose neighbours, fields and id agree best.
func (f *follower) sameText(id string, was *fingerprint) int {
	best, bestScore, tied := noDocument, -1, false
	for doc := range f.survey {
		now := &f.survey[doc]
		if now.Text != was.Text {
			continue
		}
		sameFields := now.Fields == was.Fields
		neighbours := count(was.Previous != 0 && now.Previous == was.Previous, was.Next != 0 && now.Next == was.Next)
		believable := sameFields || neighbours > 0
		if now.short {
			believable = sameFields && (neighbours > 0 || was.Previous|was.Next == 0)
		}
		if isPart(id) && !believable {
			continue
		}
		score := 2*neighbours + count(sameFields, now.ID == was.ID)
		if score > bestScore {
			best, bestScore, tied = doc, score, false
		} else if score == bestScore {
			tied = true
		}
	}
	if tied && f.survey[best].short {
		return noDocument
	}
	return best
}

// editedText returns the document that is like a fingerprint's text and is in its
// place: under the same id or, for a row or a part, between the same neighbours.
func (f *follower) editedText(id string, was *fingerprint) int {
	if was.Previous == uint32(was.Text) || was.Next == uint32(was.Text) {
		return noDocument // had it been deleted, its twin would be in its place
	}
	found := noDocument
	for doc := range f.survey {
		now := &f.survey[doc]
		inPlace := now.ID == was.ID
		if isPart(id) {
			inPlace = now.Previous == was.Previous && now.Next == was.Next && fileOf(now.id) == fileOf(id)
		}
		if !inPlace || now.Text != was.Text && now.Sketch.overlap(&was.Sketch) < leastOverlap {
			continue
		}
		if found != noDocument {
			return noDocument
		}
		found = doc
	}
	return found
}

// findStrays looks for passages whose documents are gone, as when a file is split in
// another way, or is both renamed and edited. Each must be in just one place, with the
// words around it, in the same file or in a text much like its own.
func (f *follower) findStrays(ctx context.Context, strays []anchor, found map[anchor]place) error {
	if len(strays) == 0 {
		return nil
	}
	was, files := make([]fingerprint, len(strays)), make([]string, len(strays))
	for i, a := range strays {
		was[i], _ = parseFingerprint(a.fingerprint)
		files[i] = fileOf(a.doc)
	}
	seen := make([][]place, len(strays))
	for doc := range f.survey {
		now := &f.survey[doc]
		file := fileOf(now.id)
		for i, a := range strays {
			if len(seen[i]) > 1 || file != files[i] && now.Sketch.overlap(&was[i].Sketch) < closeOverlap {
				continue
			}
			t, err := f.read(doc)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			seen[i] = append(seen[i], t.locateStray(a, file == files[i] && isPart(now.id) != isPart(a.doc))...)
		}
	}
	for i, a := range strays {
		if len(seen[i]) == 1 {
			found[a] = seen[i][0]
		}
	}
	return nil
}

// takeSurvey fingerprints every document, once.
func (f *follower) takeSurvey(ctx context.Context) error {
	if f.survey != nil {
		return nil
	}
	survey := make([]surveyed, f.ix.Len())
	failed := make([]error, runtime.GOMAXPROCS(0))
	err := parallel.Each(ctx, len(failed), len(survey), func(worker, doc int) {
		d, err := f.ix.Document(doc)
		failed[worker] = cmp.Or(failed[worker], err)
		squeezed := squeeze(d.Text)
		survey[doc] = surveyed{fingerprintOf(&d, squeezed), strings.Clone(d.ID), len(squeezed) < shortText}
	})
	if err := cmp.Or(err, cmp.Or(failed...)); err != nil {
		return err
	}
	for doc := 1; doc < len(survey); doc++ {
		previous, next := &survey[doc-1], &survey[doc]
		if areNeighbours(previous.id, next.id) {
			previous.Next, next.Previous = uint32(next.Text), uint32(previous.Text)
		}
	}
	f.survey = survey
	return nil
}

// read returns a document's text, with its whole fingerprint.
func (f *follower) read(doc int) (*text, error) {
	if f.last != nil && f.last.number == doc {
		return f.last, nil
	}
	d, err := f.ix.Document(doc)
	if err != nil {
		return nil, err
	}
	t := newText(doc, d)
	if f.survey != nil {
		t.fingerprint = f.survey[doc].fingerprint
	} else {
		var errs [2]error
		t.fingerprint = fingerprintOf(&d, t.squeezed)
		t.fingerprint.Previous, errs[0] = f.neighbour(d.ID, doc-1)
		t.fingerprint.Next, errs[1] = f.neighbour(d.ID, doc+1)
		err = cmp.Or(errs[:]...)
	}
	f.last = t
	return t, err
}

// neighbour returns the hash of a document, if it is another part of the file that id is in.
func (f *follower) neighbour(id string, doc int) (uint32, error) {
	if !isPart(id) || doc < 0 || doc >= f.ix.Len() {
		return 0, nil
	}
	d, err := f.ix.Document(doc)
	if err != nil || !areNeighbours(id, d.ID) {
		return 0, err
	}
	return uint32(xxhash.Sum64String(squeeze(d.Text))), nil
}

func areNeighbours(a, b string) bool { return isPart(a) && isPart(b) && fileOf(a) == fileOf(b) }

// isPart reports whether an id is only a position in a file, as letters.csv:12 is.
func isPart(id string) bool { return fileOf(id) != id }

// fileOf returns an id without its number of a row or a part.
func fileOf(id string) string {
	rest := strings.TrimRight(id, "0123456789")
	if file, ok := strings.CutSuffix(rest, ":"); ok && rest != id {
		return file
	}
	return id
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
