package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/salient-search/salient/corpus/internal/office"
)

// A numberFormat is what a cell's style says about the meaning of its number.
type numberFormat struct {
	date, clock bool
	digits      int // to fill with zeros, as in a postcode
}

func readStyles(z *zip.Reader, part string) ([]numberFormat, error) {
	var styles []numberFormat
	custom := map[int]numberFormat{}
	ofCells := false
	err := office.Walk(z, part, func(p *office.Part, token xml.Token) error {
		t, _ := token.(xml.StartElement)
		id, _ := strconv.Atoi(office.Attr(t, "numFmtId"))
		switch t.Name.Local {
		case "dxfs":
			return p.Skip()
		case "numFmt":
			custom[id] = parseFormat(office.Attr(t, "formatCode"))
		case "cellXfs", "cellStyleXfs":
			ofCells = t.Name.Local == "cellXfs"
		case "xf":
			format, ok := custom[id]
			if !ok { // the numbers are fixed by ECMA-376
				format.clock = 18 <= id && id <= 21 || id == 32 || id == 33 || 45 <= id && id <= 47
				format.date = !format.clock && (14 <= id && id <= 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58)
			}
			if ofCells {
				styles = append(styles, format)
			}
		}
		return nil
	})
	return styles, err
}

// formatText matches what a format shows as it stands, colours and locales.
var formatText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general`)
})

func parseFormat(code string) (f numberFormat) {
	if strings.Trim(code, "0") == "" {
		f.digits = min(len(code), 30)
	}
	code = formatText().ReplaceAllString(strings.ToLower(code), "")
	f.clock = strings.ContainsAny(code, "hs")
	f.date = strings.ContainsAny(code, "yd") || !f.clock && strings.Contains(code, "m")
	return f
}

// day is in seconds.
const day = 24 * 60 * 60

// show writes dates in ISO form, and numbers with the 15 digits that Excel shows.
func (f numberFormat) show(x float64, stored []byte, from1904 bool) []byte {
	const maxDays = 3e6
	seconds := int64(math.Round(x * day))
	switch {
	case f.date && math.Abs(x) < maxDays:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if from1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if 1 <= x && x < 60 {
			seconds += day // Excel counts a 29 February in 1900
		}
		return appendDate(nil, epoch.Unix()+seconds, 0)
	case f.clock && 0 <= x && x < maxDays:
		return appendClock(nil, seconds)
	case !bytes.ContainsAny(stored, ".eE") && len(stored) >= f.digits:
		return stored
	case x == math.Trunc(x) && math.Abs(x) < 1e21:
		return fmt.Appendf(nil, "%0*.0f", f.digits, x)
	}
	return strconv.AppendFloat(nil, x, 'g', 15, 64)
}

// appendDate appends a moment since 1970 in ISO form, with no time if it is midnight.
func appendDate(b []byte, seconds, nanoseconds int64) []byte {
	return trimMidnight(time.Unix(seconds, nanoseconds).UTC().AppendFormat(b, "2006-01-02T15:04:05.999999999"))
}

func trimMidnight(date []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(date, []byte("Z")), []byte("T00:00:00"))
}

func appendClock(b []byte, seconds int64) []byte {
	return fmt.Appendf(b, "%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func boolText(on bool) []byte {
	if on {
		return []byte("TRUE")
	}
	return []byte("FALSE")
}
