package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/salient-search/salient/corpus/internal/decode"
)

// Parquet opens a Parquet file. As in [JSON], inner names become columns such
// as "user.name", and a list is joined with ", ". The limit is on the bytes of
// its cells.
func Parquet(r io.ReaderAt, size, limit int64) (*Table, error) {
	t := &Table{limit: limit}
	p := &parquetReader{table: t, file: io.NewSectionReader(r, 0, size)}
	if err := guardParquet(p.open); err != nil {
		return nil, err
	}
	if len(t.Columns) > MaxColumns {
		return nil, errTooWide
	}
	t.read = p.row
	return t, t.sample()
}

type parquetReader struct {
	table   *Table
	file    *io.SectionReader
	columns []parquetColumn

	groups  []parquet.RowGroup // not yet begun
	layouts []format.RowGroup  // of those groups
	rows    parquet.Rows       // of the current group
	left    int64              // rows that it has yet to give
	buffer  [64]parquet.Row
	batch   []parquet.Row // the part of buffer that is not yet used

	number  int
	scratch []byte
}

type parquetColumn struct {
	logical format.LogicalTypeValue // what its numbers or bytes mean, or nil
	noted   bool                    // that it holds something other than text
}

func (p *parquetReader) open() error {
	if err := checkFooter(p.file); err != nil {
		return err
	}
	file, err := parquet.OpenFile(p.file, p.file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.FileCompressionCodecs(checkedSnappy{&parquet.Snappy}))
	if err != nil {
		return err
	}
	p.groups, p.layouts = file.RowGroups(), file.Metadata().RowGroups
	p.addColumns(file.Root(), nil)
	return nil
}

// addColumns adds the leaves of the schema, which hold the values.
func (p *parquetReader) addColumns(c *parquet.Column, path []string) {
	if c.Leaf() {
		var column parquetColumn
		if logical := c.Type().LogicalType(); logical != nil {
			column.logical = logical.Value
		}
		p.columns = append(p.columns, column)
		p.table.Columns = append(p.table.Columns, strings.Join(path, "."))
		return
	}
	for _, child := range c.Columns() {
		// A list or map wraps its items in levels that their user never named.
		wrapper := child.Repeated() && slices.Contains([]string{"list", "bag", "array", "key_value"}, child.Name()) ||
			c.Repeated() && slices.Contains([]string{"element", "item", "array_element"}, child.Name())
		if wrapper && len(path) > 0 {
			p.addColumns(child, path)
		} else {
			p.addColumns(child, append(slices.Clip(path), child.Name()))
		}
	}
}

func (p *parquetReader) row(row *Row) error {
	for len(p.batch) == 0 {
		if p.left <= 0 && len(p.groups) == 0 {
			return io.EOF
		}
		if err := guardParquet(p.readBatch); err != nil {
			return err
		}
	}
	p.number++
	row.Number, row.Line = p.number, p.number
	p.scratch = p.scratch[:0]
	for column, values := range p.batch[0].Range {
		start := len(p.scratch)
		for _, v := range values {
			if v.IsNull() {
				continue
			}
			if len(p.scratch) > start {
				p.scratch = append(p.scratch, ", "...)
			}
			p.appendValue(column, v)
			if int64(len(p.scratch)) > min(p.table.limit, decode.MaxText) {
				return errExpands
			}
		}
		row.add(column, p.scratch[start:])
	}
	p.batch = p.batch[1:]
	return nil
}

func (p *parquetReader) readBatch() error {
	if p.left <= 0 {
		for _, column := range p.layouts[0].Columns {
			if err := checkPages(p.file, &column.MetaData, p.table.limit); err != nil {
				return err
			}
		}
		p.rows, p.left = p.groups[0].Rows(), p.groups[0].NumRows()
		p.groups, p.layouts = p.groups[1:], p.layouts[1:]
	}
	n, err := p.rows.ReadRows(p.buffer[:])
	p.batch = p.buffer[:n]
	p.left -= int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if p.left > 0 && (n == 0 || err != nil) {
		return errors.New("rows are missing")
	}
	return nil
}

// appendValue appends a value to scratch, as [XLSX] would give it.
func (p *parquetReader) appendValue(column int, v parquet.Value) {
	c := &p.columns[column]
	switch v.Kind() {
	case parquet.Boolean:
		p.scratch = append(p.scratch, boolText(v.Boolean())...)
	case parquet.Int32:
		p.scratch = c.appendInt(p.scratch, int64(v.Int32()), uint64(v.Uint32()))
	case parquet.Int64:
		p.scratch = c.appendInt(p.scratch, v.Int64(), v.Uint64())
	case parquet.Int96: // Spark's timestamp: nanoseconds, then a Julian day
		const julian1970 = 2440588
		words := v.Int96()
		days := int64(words[2]) - julian1970
		p.scratch = appendDate(p.scratch, days*day, int64(words[1])<<32|int64(words[0]))
	case parquet.Float:
		p.scratch = appendFloat(p.scratch, float64(v.Float()), 32)
	case parquet.Double:
		p.scratch = appendFloat(p.scratch, v.Double(), 64)
	default:
		var isText bool
		p.scratch, isText = c.appendBytes(p.scratch, v.ByteArray())
		if !isText && !c.noted {
			c.noted = true
			p.table.note("left out what is not text in the column %q, as in row %d", p.table.Columns[column], p.number)
		}
	}
}

func (c *parquetColumn) appendInt(b []byte, n int64, unsigned uint64) []byte {
	switch t := c.logical.(type) {
	case *format.DateType:
		return appendDate(b, n*day, 0)
	case *format.TimestampType:
		return appendDate(b, n/perSecond(t.Unit), n%perSecond(t.Unit)*(1e9/perSecond(t.Unit)))
	case *format.TimeType:
		return appendClock(b, n/perSecond(t.Unit))
	case *format.DecimalType:
		return appendDecimal(b, big.NewInt(n), t.Scale)
	case *format.IntType:
		if !t.IsSigned {
			return strconv.AppendUint(b, unsigned, 10)
		}
	}
	return strconv.AppendInt(b, n, 10)
}

func perSecond(unit format.TimeUnit) int64 {
	if unit.Value == nil {
		return 1e3
	}
	return int64(time.Second / unit.Value.Duration())
}

// appendBytes appends a value, unless it is binary, such as a picture.
func (c *parquetColumn) appendBytes(b, value []byte) (_ []byte, isText bool) {
	switch t := c.logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		isText = utf8.Valid(value)
	case nil: // some writers do not mark their strings
		isText = utf8.Valid(value) && bytes.IndexByte(value, 0) < 0
	case *format.UUIDType:
		if len(value) == 16 {
			return fmt.Appendf(b, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:]), true
		}
	case *format.DecimalType:
		if 0 < len(value) && len(value) <= 32 {
			n := new(big.Int).SetBytes(value)
			if value[0] >= 0x80 { // negative, in two's complement
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
			}
			return appendDecimal(b, n, t.Scale), true
		}
	}
	if isText {
		b = append(b, value...)
	}
	return b, isText
}

// appendDecimal appends n with its last scale digits after the point.
func appendDecimal(b []byte, n *big.Int, scale int32) []byte {
	scale = min(max(scale, 0), 80)
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(b, new(big.Rat).SetFrac(n, unit).FloatString(int(scale))...)
}

func appendFloat(b []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x): // pandas's missing number
		return b
	case x == math.Trunc(x) && math.Abs(x) < 1e21:
		return strconv.AppendFloat(b, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(b, x, 'g', -1, bits)
}
