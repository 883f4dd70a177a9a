package index

import (
	"path"

	"github.com/salient-search/salient/corpus"
)

// A salvage packs one file's documents. Where a member of an archive cannot be
// read, it puts that member's last version in its place.
type salvage struct {
	feeder *feeder
	file   *filePlan
	docs   int             // packed so far
	last   corpus.Document // has the fields of the latest that was read
	old    map[string]span // the old documents of each member, once one has failed
}

// A span is the documents from first up to end.
type span struct{ first, end int }

// pack takes a batch's documents and failed members, each in order.
func (s *salvage) pack(docs []corpus.Document, failed []*corpus.FileError) error {
	for len(docs)+len(failed) > 0 {
		var err error
		if len(failed) > 0 && (len(docs) == 0 || corpus.Compare(failed[0].Name, memberOf(&docs[0])) < 0) {
			err = s.keep(failed[0].Name)
			failed = failed[1:]
		} else {
			s.docs++
			s.last.Fields = docs[0].Fields
			err = s.feeder.addNew(&docs[0])
			docs = docs[1:]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func memberOf(d *corpus.Document) string { return path.Join(d.Field("folder"), d.Field("file")) }

func (s *salvage) keep(member string) error {
	if s.old == nil {
		s.findMembers()
	}
	kept, ok := s.old[member]
	if !ok || member == memberOf(&s.last) { // of two members with one name, the first was read
		return nil
	}
	delete(s.old, member)
	s.docs += kept.end - kept.first
	return s.feeder.keepRange(kept.first, kept.end)
}

func (s *salvage) findMembers() {
	s.old = map[string]span{}
	for doc := s.file.first; doc < s.file.first+int(s.file.record.docs); doc++ {
		seg, local := s.feeder.old.Locate(doc)
		member := memberOf(&corpus.Document{Fields: s.feeder.old.segs[seg].Fields(local)})
		docs, ok := s.old[member]
		if !ok {
			docs.first = doc
		}
		s.old[member] = span{docs.first, doc + 1}
	}
}
