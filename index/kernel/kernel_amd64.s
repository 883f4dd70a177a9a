//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// START sets AX, the count of elements done, to 0, and rounds CX down to whole
// steps. It leaves if that is none, or if the processor lacks AVX2.
#define START(step) \
	XORL AX, AX           \
	ANDQ $-step, CX       \
	JZ   leave            \
	CMPB ·vector(SB), $0  \
	JEQ  leave

// func addDense(scores []float32, counts []byte, sizes []Size, c *Curve, absent float32) int
TEXT ·addDense(SB), NOSPLIT, $0-96
	MOVQ scores_len+8(FP), CX
	START(8)
	MOVQ         scores_base+0(FP), DI
	MOVQ         counts_base+24(FP), SI
	MOVQ         sizes_base+48(FP), DX
	MOVQ         c+72(FP), BX
	VBROADCASTSS Curve_Weight(BX), Y8
	VBROADCASTSS Curve_Soft(BX), Y9
	VBROADCASTSS Curve_Base(BX), Y10
	VBROADCASTSS Curve_Slope(BX), Y11
	MOVQ         Curve_Table(BX), BX
	VBROADCASTSS absent+80(FP), Y12
	VPXOR        Y13, Y13, Y13

loop:
	VPMOVZXBD (SI)(AX*1), Y0
	VCVTDQ2PS Y0, Y1
	VMULPS    Y1, Y9, Y2
	VADDPS    Y10, Y2, Y2
	VPMOVZXWD (DX)(AX*2), Y3
	VPSLLD    $15, Y3, Y3
	VMULPS    Y3, Y11, Y3
	VADDPS    Y3, Y2, Y2          // the divisor
	TESTQ     BX, BX
	JZ        divide
	VPCMPEQD  Y4, Y4, Y4
	VGATHERDPS Y4, (BX)(Y0*4), Y1

divide:
	VMULPS    Y8, Y1, Y1
	VDIVPS    Y2, Y1, Y1
	VPCMPEQD  Y13, Y0, Y0
	VBLENDVPS Y0, Y12, Y1, Y1
	VADDPS    (DI)(AX*4), Y1, Y1
	VMOVUPS   Y1, (DI)(AX*4)
	ADDQ      $8, AX
	CMPQ      AX, CX
	JB        loop
	VZEROUPPER

leave:
	MOVQ AX, ret+88(FP)
	RET

// func skipBelow(scores []float32, limit float32) int
TEXT ·skipBelow(SB), NOSPLIT, $0-40
	MOVQ scores_len+8(FP), CX
	START(16)
	MOVQ         scores_base+0(FP), SI
	VBROADCASTSS limit+24(FP), Y8

loop:
	VCMPPS    $1, (SI)(AX*4), Y8, Y0   // limit < score
	VCMPPS    $1, 32(SI)(AX*4), Y8, Y1
	VMOVMSKPS Y0, BX
	VMOVMSKPS Y1, DX
	SHLL      $8, DX
	ORL       DX, BX
	JNZ       found
	ADDQ      $16, AX
	CMPQ      AX, CX
	JB        loop
	JMP       done

found:
	TZCNTL BX, BX
	ADDQ   BX, AX

done:
	VZEROUPPER

leave:
	MOVQ AX, ret+32(FP)
	RET

// func skipPairs(first, second []uint16, aLow, aWidth, bLow, bWidth uint16) int
TEXT ·skipPairs(SB), NOSPLIT, $0-64
	MOVQ first_len+8(FP), CX
	LEAQ -16(CX), R8 // where the last step starts
	START(16)
	MOVQ         first_base+0(FP), SI
	MOVQ         second_base+24(FP), DI
	LEAQ         aLow+48(FP), BX
	VPBROADCASTW (BX), Y8
	VPBROADCASTW 2(BX), Y9
	VPBROADCASTW 4(BX), Y10
	VPBROADCASTW 6(BX), Y11
	VPXOR        Y12, Y12, Y12

loop:
	VMOVDQU   (SI)(AX*2), Y0
	VMOVDQU   (DI)(AX*2), Y1
	VPSUBW    Y8, Y0, Y0
	VPSUBW    Y10, Y1, Y1
	VPSUBUSW  Y9, Y0, Y0     // 0 if in range
	VPSUBUSW  Y11, Y1, Y1
	VPOR      Y1, Y0, Y0
	VPCMPEQW  Y12, Y0, Y0
	VPMOVMSKB Y0, BX
	TESTL     BX, BX
	JNZ       found
	MOVQ      AX, DX
	ADDQ      $16, AX
	CMPQ      DX, R8
	JAE       done
	CMPQ      AX, R8
	CMOVQHI   R8, AX         // it may overlap the one before
	JMP       loop

found:
	TZCNTL BX, BX
	SHRL   $1, BX
	ADDQ   BX, AX

done:
	VZEROUPPER

leave:
	MOVQ AX, ret+56(FP)
	RET

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// func unpack(out []uint32, packed []byte, width uint, base uint32, running bool) int
TEXT ·unpack(SB), NOSPLIT, $0-72
	MOVQ out_len+8(FP), CX
	START(8)
	MOVQ         out_base+0(FP), DI
	MOVQ         packed_base+24(FP), SI
	MOVQ         width+48(FP), DX
	MOVBLZX      running+60(FP), BX
	LEAQ         width+48(FP), R8
	VBROADCASTSS (R8), Y0
	VBROADCASTSS base+56(FP), Y8
	VPCMPEQD     Y7, Y7, Y7
	VPMOVZXBD    lanes<>(SB), Y1
	VPMULLD      Y0, Y1, Y1      // the bit at which each of eight numbers starts
	VPSRLD       $5, Y1, Y9      // its 32-bit word
	VPSUBD       Y7, Y9, Y10     // and the next
	VPSRLD       $27, Y7, Y2
	VPAND        Y2, Y1, Y11     // its bit in that word
	VPSUBD       Y7, Y2, Y2
	VPSUBD       Y11, Y2, Y12    // and the bits from there to the next
	VPSLLVD      Y0, Y7, Y13     // the bits above a number

loop:
	VMOVDQU (SI), Y0
	VPERMD  Y0, Y9, Y1
	VPERMD  Y0, Y10, Y0
	VPSRLVD Y11, Y1, Y1
	VPSLLVD Y12, Y0, Y0
	VPOR    Y1, Y0, Y0
	VPANDN  Y0, Y13, Y0
	VMOVDQA Y8, Y4
	TESTL   BX, BX
	JZ      store

	VPSLLDQ    $4, Y0, Y1
	VPADDD     Y1, Y0, Y0
	VPSLLDQ    $8, Y0, Y1
	VPADDD     Y1, Y0, Y0        // sums within each half
	VPSHUFD    $0xff, Y0, Y1     // each half's total
	VPERM2I128 $0x08, Y1, Y1, Y2
	VPERM2I128 $0x01, Y1, Y1, Y3
	VPADDD     Y2, Y0, Y0        // the low total carried into the high half
	VPADDD     Y3, Y1, Y1        // the total of all eight
	VPADDD     Y1, Y8, Y8

store:
	VPADDD  Y4, Y0, Y0
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    DX, SI
	ADDQ    $8, AX
	CMPQ    AX, CX
	JB      loop
	VZEROUPPER

leave:
	MOVQ AX, ret+64(FP)
	RET

// func prefetch(data unsafe.Pointer, size int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ data+0(FP), AX
	MOVQ size+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

loop:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         loop
	RET
