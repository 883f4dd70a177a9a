package corpus

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/salient-search/salient/corpus/internal/decode"
	"github.com/salient-search/salient/corpus/internal/extract"
	"github.com/salient-search/salient/corpus/internal/table"
)

// A kind is a type of table.
type kind uint8

const (
	notTable kind = iota
	csvTable
	tsvTable
	xlsxTable
	odsTable
	parquetTable
	jsonTable
	jsonLines
)

// separator returns the one that a table of text most likely has.
func (k kind) separator() byte {
	if k == tsvTable {
		return '\t'
	}
	return ','
}

// The values of Options.Tables.
const (
	byRows  = "rows"
	asWhole = "whole"
)

func (o Options) checkTables() error {
	if o.Tables != "" && o.Tables != byRows && o.Tables != asWhole {
		return fmt.Errorf("`Options.Tables`: %q is no way to read tables; use rows or whole", o.Tables)
	}
	if o.Tables == asWhole && (len(o.Text) > 0 || o.ID != "" || o.Sheet != "") {
		return errors.New("`Options.Tables` whole reads every sheet and column; " +
			"leave it out, or leave out `Options.Text`, `Options.ID` and `Options.Sheet`")
	}
	return nil
}

// openTable opens a table at its header. It takes anything of another kind for CSV.
func (r *reader) openTable(in input, k kind, wanted []string) (*table.Table, error) {
	switch k {
	case xlsxTable, odsTable:
		book, err := r.openWorkbook(in, k)
		if err != nil {
			return nil, err
		}
		return book.Table(r.Sheet, wanted)
	case parquetTable:
		if in.at == nil {
			b, err := in.all()
			if err != nil {
				return nil, err
			}
			in.at, in.size = bytes.NewReader(b), int64(len(b))
		}
		return table.Parquet(in.at, in.size, r.cellLimit())
	}
	text, err := decode.NewReader(in, r.encoding)
	if err != nil {
		return nil, err
	}
	if k == jsonTable || k == jsonLines {
		return table.JSON(text)
	}
	return table.CSV(text, k.separator(), wanted)
}

func (r *reader) openWorkbook(in input, k kind) (*table.Workbook, error) {
	z, err := r.openZip(in)
	if err != nil {
		return nil, err
	}
	if k == odsTable {
		return table.ODS(z, r.cellLimit())
	}
	return table.XLSX(z, r.cellLimit())
}

// cellLimit bounds the cells of a table that stores a repeated value once, as
// expand bounds a compressed file.
func (r *reader) cellLimit() int64 { return freeExpansion + maxRatio*max(r.file.Size, r.in.read) }

// readWholeTable adds all of a table's sheets and columns as one text.
func (r *reader) readWholeTable(in input, k kind) error {
	return r.readText(in, &format{text: func(r *reader, in input) (extract.Text, error) {
		var all table.Whole
		err := r.gatherCells(&all, in, k)
		for _, note := range all.Notes {
			r.note(in.name, "%s", note)
		}
		return extract.Text{Body: all.String()}, err
	}})
}

func (r *reader) gatherCells(all *table.Whole, in input, k kind) error {
	switch k {
	case xlsxTable, odsTable:
		book, err := r.openWorkbook(in, k)
		if err != nil {
			return err
		}
		return all.AddWorkbook(book)
	case parquetTable:
		t, err := r.openTable(in, k, nil)
		if err != nil {
			return err
		}
		return all.AddTable(t)
	}
	text, err := decode.NewReader(in, r.encoding)
	if err != nil {
		return err
	}
	if k == jsonTable || k == jsonLines {
		return all.AddJSON(text)
	}
	return all.AddCSV(text, k.separator())
}
