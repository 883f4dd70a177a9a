//go:build mips || mips64 || ppc64 || s390x

package store

// Arrays are stored as they lie in memory, and the format is little-endian.
var _ = salientNeedsALittleEndianProcessor
