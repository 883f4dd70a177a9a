package kernel

import "math"

// A Block has ascending numbers, each below 2³¹.
type Block [128]uint32

// Pad fills the block from size on with a number that is above all others.
func (b *Block) Pad(size int) { copy(b[size:], padding[:]) }

var padding = func() (b Block) {
	for i := range b {
		b[i] = math.MaxInt32
	}
	return b
}()

// A Window says when a number matches a value: when it is from value+Low to value+Low+Width.
// The zero Window asks for an equal number. Every such sum must fit an int32.
type Window struct {
	Low   int32
	Width uint32
}

// Match finds which of values, which ascend, have a match in block. It starts at
// values[from], and stops at the first whose window starts after last, the block's last
// number. It returns the index at which it stopped, and how many it found. For each of
// those, at gets its index in values, and inBlock the index of its first match.
func Match(block *Block, last uint32, values []uint32, from int, w Window, at, inBlock []uint32) (i, n int) {
	at, inBlock = at[:len(values)-from], inBlock[:len(values)-from]
	i, n = match(block, values, last, at, inBlock, from, w.Low, w.Width)
	for ; i < len(values) && int32(values[i])+w.Low <= int32(last); i++ {
		low := values[i] + uint32(w.Low)
		j := block.search(max(int32(low), 0)) % uint(len(block))
		at[n], inBlock[n] = uint32(i), uint32(j)
		n += int(One(block[j]-low <= w.Width))
	}
	return i, n
}

// search returns the index of the first number that is not below x. It has no
// branches, so the processor runs several searches at once.
func (b *Block) search(x int32) uint {
	var j uint
	below := func(k uint) uint { return uint((int32(b[k%uint(len(b))]) - x) >> 31) }
	j += 32&below(31) + 32&below(63) + 32&below(95)
	j += 8&below(j+7) + 8&below(j+15) + 8&below(j+23)
	j += 2&below(j+1) + 2&below(j+3) + 2&below(j+5)
	return j + 1&below(j)
}

// MatchAll is Match for all the values, in any number of ascending numbers. It takes time
// for each value, but passes over the numbers a block at a time. spare is scratch.
func MatchAll(numbers, values []uint32, w Window, spare *Block, at, inNumbers []uint32) (n int) {
	for start, i := 0, 0; start < len(numbers) && i < len(values); start += len(spare) {
		own := numbers[start:min(start+len(spare), len(numbers))]
		last := own[len(own)-1]
		if int32(values[i])+w.Low > int32(last) {
			continue
		}
		Prefetch(numbers[start+len(own) : min(start+3*len(spare), len(numbers))])
		block := spare
		if len(own) == len(spare) {
			block = (*Block)(own)
		} else {
			spare.Pad(copy(spare[:], own))
		}
		var found int
		i, found = Match(block, last, values, i, w, at[n:], inNumbers[n:])
		for ; found > 0; found-- {
			inNumbers[n] += uint32(start)
			n++
		}
	}
	return n
}
