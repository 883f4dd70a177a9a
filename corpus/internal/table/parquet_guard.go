package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// parquet-go trusts a file. On a damaged one it may panic, or allocate the
// gigabytes that a wrong length asks for, so lengths are checked here first.

// guardParquet runs a step of the library.
func guardParquet(step func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("%v", v)
		}
		if err != nil {
			// The cause is only quoted: if it is io.EOF, it must not pass for the table's end.
			err = fmt.Errorf("damaged, encrypted or not Parquet (%s); check that the file is complete", err.Error())
		}
	}()
	return step()
}

var errPageSize = errors.New("a page claims an impossible size")

// checkFooter checks the length of the metadata, which is 8 bytes from the end.
func checkFooter(file *io.SectionReader) error {
	var length [4]byte
	if _, err := file.ReadAt(length[:], file.Size()-8); err != nil {
		return err
	}
	if int64(binary.LittleEndian.Uint32(length[:])) > file.Size() {
		return errors.New("it does not end as Parquet does")
	}
	return nil
}

// checkPages reads the header of each page of a column, and skips its body.
func checkPages(file *io.SectionReader, column *format.ColumnMetaData, limit int64) error {
	at := column.DataPageOffset
	if column.DictionaryPageOffset > 0 {
		at = column.DictionaryPageOffset
	}
	end := min(at+column.TotalCompressedSize, file.Size())
	for at < end {
		header, size, err := pageHeader(io.NewSectionReader(file, at, end-at))
		if err != nil {
			return err
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues,
			header.DictionaryPageHeader.V.NumValues)
		at += int64(size) + int64(header.CompressedPageSize)
		if header.CompressedPageSize < 0 || at > end || int64(header.UncompressedPageSize) > limit || 8*int64(values) > limit {
			return errPageSize
		}
	}
	return nil
}

// pageHeader decodes the header that starts r, and returns its size. That is
// not known beforehand, so it tries ever more of r.
func pageHeader(r *io.SectionReader) (*format.PageHeader, int, error) {
	for size := int64(1024); ; size *= 8 {
		b := make([]byte, min(size, r.Size()))
		if _, err := r.ReadAt(b, 0); err != nil {
			return nil, 0, err
		}
		header := new(format.PageHeader)
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(b)
		err := thrift.NewDecoder(reader).Decode(header)
		if err == nil || size >= min(r.Size(), 16<<20) {
			return header, reader.BytesRead(), err
		}
	}
}

// checkedSnappy checks the length that starts each compressed block.
type checkedSnappy struct{ compress.Codec }

func (c checkedSnappy) Decode(dst, src []byte) ([]byte, error) {
	const maxRatio = 32 // Snappy's best is 64 bytes from 3
	if length, _ := binary.Uvarint(src); length > maxRatio*uint64(len(src)) {
		return dst, errPageSize
	}
	return c.Codec.Decode(dst, src)
}
