package corpus

import (
	"encoding/binary"
	"sort"
	"time"

	"github.com/salient-search/salient/corpus/internal/extract"
)

// In Document.Cues each cue is two little-endian numbers of 32 bits: the offset
// of its first character in the file's text, and its time in milliseconds.
const cueSize = 8

func packCues(cues []extract.Cue) string {
	packed := make([]byte, 0, len(cues)*cueSize)
	for _, cue := range cues {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(cue.Offset))
		packed = binary.LittleEndian.AppendUint32(packed, uint32(cue.Time.Milliseconds()))
	}
	return string(packed)
}

// cuesStarted counts the cues that start at or before an offset.
func cuesStarted(cues string, offset int) int {
	return sort.Search(len(cues)/cueSize, func(i int) bool { return cueNumber(cues, i*cueSize) > offset })
}

func cueNumber(cues string, at int) int {
	return int(binary.LittleEndian.Uint32([]byte(cues[at : at+4])))
}

// cuesWithin returns the cues that show the characters from start up to end.
func cuesWithin(cues string, start, end int) string {
	first := max(cuesStarted(cues, start)-1, 0)
	return cues[first*cueSize : cuesStarted(cues, max(start, end-1))*cueSize]
}

// WithTime returns the place with the Time at which it is shown, given the Cues
// of its Document. With no cues it returns the place as it is.
func (p Place) WithTime(cues string) Place {
	started := cuesStarted(cues, p.Offset)
	if started > 0 {
		p.Time = time.Duration(cueNumber(cues, started*cueSize-4)) * time.Millisecond
		p.Timed = true
	}
	return p
}
