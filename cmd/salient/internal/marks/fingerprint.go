package marks

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus"
)

// A fingerprint is what a mark remembers of its document. It is stored in users'
// files, so no hash here may change unless the prefix does.
type fingerprint struct {
	// Text is a hash of the squeezed text.
	Text uint64
	// ID tells whether the row's doc has been typed over.
	ID uint32
	// Fields leaves out the file's name and folder.
	Fields uint32
	// Previous and Next are from the texts of the rows or parts on each side, or 0 if there is none.
	Previous, Next uint32
	Sketch         sketch
}

// The prefix also keeps a spreadsheet from taking a fingerprint for a number or a formula.
const fingerprintPrefix = "f1."

func (f *fingerprint) String() string {
	packed, _ := binary.Append(nil, binary.LittleEndian, f) // its size is fixed
	return fingerprintPrefix + base64.RawURLEncoding.EncodeToString(packed)
}

func parseFingerprint(s string) (f fingerprint, ok bool) {
	encoded, ok := strings.CutPrefix(strings.TrimSpace(s), fingerprintPrefix)
	packed, err := base64.RawURLEncoding.DecodeString(encoded)
	if !ok || err != nil {
		return f, false
	}
	_, err = binary.Decode(packed, binary.LittleEndian, &f)
	return f, err == nil
}

// fingerprintOf leaves out the neighbours.
func fingerprintOf(d *corpus.Document, squeezed string) fingerprint {
	f := fingerprint{Text: xxhash.Sum64String(squeezed), ID: shortHash(d.ID), Sketch: sketchOf(squeezed)}
	for _, field := range d.Fields {
		if field.Name != "file" && field.Name != "folder" {
			f.Fields += shortHash(field.Name + "=" + field.Value) // a sum, so that columns can be moved
		}
	}
	return f
}

func shortHash(s string) uint32 { return uint32(xxhash.Sum64String(s)) }

// A sketch tells how much two texts have in common, from 32 bytes of each. Every run
// of 12 bytes is hashed into one of 16 bins, and a bin keeps its least hash. Two texts
// then agree in about the same share of bins as of runs. This is MinHash with one
// permutation (Li, Owen and Zhang, 2012). An empty bin is 0.
type sketch [16]uint16

func sketchOf(text string) (s sketch) {
	const run = 12
	var least [len(s)]uint64
	for bin := range least {
		least[bin] = math.MaxUint64
	}
	for rest := []byte(text); len(rest) >= run; rest = rest[1:] {
		hash := binary.LittleEndian.Uint64(rest)*0x9e3779b97f4a7c15 + uint64(binary.LittleEndian.Uint32(rest[8:]))
		hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
		bin := hash >> 60
		least[bin] = min(least[bin], hash)
	}
	for bin, hash := range least {
		if hash != math.MaxUint64 {
			s[bin] = uint16(hash>>16) | 1
		}
	}
	return s
}

// overlap estimates the share of their runs that two texts have in common.
func (s *sketch) overlap(other *sketch) float64 {
	agree, filled := 0, 0
	for bin := range s {
		if s[bin] == 0 && other[bin] == 0 {
			continue
		}
		filled++
		if s[bin] == other[bin] {
			agree++
		}
	}
	return float64(agree) / float64(max(filled, 1))
}
