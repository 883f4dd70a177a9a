package table

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// sizeWidth is the room kept for a matrix's three sizes.
const sizeWidth = 48

// A Matrix streams a sparse matrix in the Matrix Market coordinate format,
// which scipy.io.mmread and R's Matrix::readMM load.
type Matrix struct {
	file    io.WriterAt
	body    *bufio.Writer
	sizeAt  int64
	entries int
	line    []byte
}

// NewMatrix starts a matrix in an empty file, with the caption as a comment.
// The format gives its sizes first, and Close goes back to fill them in.
func NewMatrix(file io.WriterAt, caption string) *Matrix {
	head := "%%MatrixMarket matrix coordinate real general\n% " + Safe(caption) + "\n"
	m := &Matrix{file: file, sizeAt: int64(len(head))}
	m.body = bufio.NewWriterSize(io.NewOffsetWriter(file, 0), flushSize)
	fmt.Fprintf(m.body, "%s%*s\n", head, sizeWidth, "") // body keeps its error for Add and Close
	return m
}

// Add writes one entry. Rows and columns count from 0, and may come in any order.
func (m *Matrix) Add(row, column int, value float64) error {
	m.entries++
	m.line = append(strconv.AppendInt(m.line[:0], int64(row)+1, 10), ' ')
	m.line = append(strconv.AppendInt(m.line, int64(column)+1, 10), ' ')
	m.line = append(appendFloat(m.line, value), '\n')
	_, err := m.body.Write(m.line)
	return err
}

// Close records the matrix's shape, and leaves the file open.
func (m *Matrix) Close(rows, columns int) error {
	if err := m.body.Flush(); err != nil {
		return err
	}
	_, err := m.file.WriteAt(fmt.Appendf(nil, "%d %d %d", rows, columns, m.entries), m.sizeAt)
	return err
}

// LabelPaths names the files for a matrix's labels: beside X.mtx, X.docs.txt
// for its rows and X.terms.txt for its columns.
func LabelPaths(matrix string) (docs, terms string) {
	stem := strings.TrimSuffix(matrix, filepath.Ext(matrix))
	return stem + ".docs.txt", stem + ".terms.txt"
}

// FieldsPath names the table of the fields of a matrix's rows: beside X.mtx, X.fields.tsv.
func FieldsPath(matrix string) string {
	return strings.TrimSuffix(matrix, filepath.Ext(matrix)) + ".fields.tsv"
}

// WriteLabels writes one label a line, each made [Safe], so that line n names
// row or column n of a matrix.
func WriteLabels(out io.Writer, labels []string) error {
	w := bufio.NewWriterSize(out, flushSize)
	for _, label := range labels {
		if _, err := w.Write(append(appendSafe(w.AvailableBuffer(), label), '\n')); err != nil {
			return err
		}
	}
	return w.Flush()
}

// MatrixShape returns the rows and columns of the Matrix Market file at path, or
// -1 for each if there is no such matrix.
func MatrixShape(path string) (rows, columns int) {
	file, err := os.Open(path)
	if err != nil {
		return -1, -1
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "%") {
			continue
		}
		if _, err := fmt.Sscan(lines.Text(), &rows, &columns); err == nil {
			return rows, columns
		}
		break
	}
	return -1, -1
}
