package store

import (
	"sync/atomic"
	"time"
)

// This file is for an index that is cold: its pages are not yet in memory, and have to
// come from the disk.

// A disk notes whether a file keeps its readers waiting. One slow read may be chance, so
// it takes two in a row. Then the file counts as cold for good.
type disk struct{ slowReads atomic.Int32 }

func (d *disk) isCold() bool { return d.slowReads.Load() >= 2 }

func (d *disk) noteRead(slow bool) {
	switch {
	case d.isCold():
	case slow:
		d.slowReads.Add(1)
	default:
		d.slowReads.Store(0)
	}
}

// expect asks the disk for some blocks without waiting, if the file is cold. A block lies on
// two pages, and its checksum on a third, which would otherwise come one after another.
func (b *Blob) expect(first, last int) {
	if !b.disk.isCold() {
		return
	}
	prefetch(b.value[first*blockSize : (last+1)*blockSize])
	if !b.sumsExpected.Swap(true) {
		prefetch(b.value[b.ref.Blocks*blockSize:])
	}
}

// noteWait reads the whole blob ahead once many of its blocks have had to come
// from the disk one by one. By then, reading them all in order would have been
// as quick. With a cold cache this makes phrases and concordances four times faster.
func (b *Blob) noteWait(start time.Time) {
	const (
		fromDisk = 20 * time.Microsecond // a read from memory is quicker than this
		// One block read at random costs as much as this many read in order.
		seekCost = 32
		fewWaits = 16
	)
	slow := time.Since(start) > fromDisk
	b.disk.noteRead(slow)
	if slow && b.waits.Add(1) == int64(fewWaits+b.ref.Blocks/seekCost) {
		prefetch(b.value)
	}
}
