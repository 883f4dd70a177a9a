//go:build !amd64 || purego

package kernel

func addDense([]float32, []byte, []float32, *Curve, float32) int { return 0 }

func skipBelow([]float32, float32) int { return 0 }

func skipPairs(_, _ []uint16, _, _, _, _ uint16) int { return 0 }

func runningSum([]uint32, uint32) int { return 0 }
