package kernel

// Dot returns the dot product of a and b, which are equally long. It is exact
// for up to 131,000 numbers.
func Dot(a, b []int8) int32 {
	b = b[:len(a)]
	sum, done := dot(a, b)
	for i := done; i < len(a); i++ {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}
