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

// FETCH reads the document in lane i, its size and its score.
#define FETCH(i, doc, scores) \
	MOVL    (4*i)(SI)(AX*4), doc \
	VPINSRW $i, (R9)(doc*2), X1, X1 \
	VPINSRD $(i&3), (R8)(doc*4), scores, scores

// func addSparse(scores []float32, sizes []Size, docs, counts []uint32, base uint32, above float32, c *Curve) int
TEXT ·addSparse(SB), NOSPLIT, $0-120
	MOVQ docs_len+56(FP), CX
	START(8)
	MOVQ         c+104(FP), BX
	CMPQ         Curve_Table(BX), $0
	JNE          leave
	VBROADCASTSS Curve_Weight(BX), Y8
	VBROADCASTSS Curve_Soft(BX), Y9
	VBROADCASTSS Curve_Base(BX), Y10
	VBROADCASTSS Curve_Slope(BX), Y11
	VBROADCASTSS above+100(FP), Y12
	LEAQ         base+96(FP), BX
	VPBROADCASTD (BX), Y13
	MOVQ         scores_len+8(FP), BX
	VMOVD        BX, X14
	VPBROADCASTD X14, Y14
	MOVQ         scores_base+0(FP), R8
	MOVQ         sizes_base+24(FP), R9
	MOVQ         docs_base+48(FP), SI
	MOVQ         counts_base+72(FP), DI
	MOVL         base+96(FP), BX
	NEGQ         BX
	LEAQ         (R8)(BX*4), R8 // where document 0 would be
	LEAQ         (R9)(BX*2), R9

loop:
	VMOVDQU  (SI)(AX*4), Y0
	VPSUBD   Y13, Y0, Y0
	VPMAXUD  Y14, Y0, Y1
	VPCMPEQD Y0, Y1, Y1     // if it lies past the scores
	VPTEST   Y1, Y1
	JNZ      done
	VPXOR    X1, X1, X1
	VPXOR    X2, X2, X2
	VPXOR    X3, X3, X3
	FETCH(0, BX, X2)
	FETCH(1, DX, X2)
	FETCH(2, R10, X2)
	FETCH(3, R11, X2)
	FETCH(4, R12, X3)
	FETCH(5, R13, X3)
	FETCH(6, R14, X3)
	FETCH(7, R15, X3)
	VINSERTI128 $1, X3, Y2, Y2

	VPMOVZXWD X1, Y1
	VPSLLD    $15, Y1, Y1
	VCVTDQ2PS (DI)(AX*4), Y0
	VMULPS    Y9, Y0, Y4
	VMULPS    Y11, Y1, Y1
	VADDPS    Y10, Y4, Y4
	VADDPS    Y1, Y4, Y4
	VMULPS    Y8, Y0, Y0
	VDIVPS    Y4, Y0, Y0
	VCMPPS    $14, Y12, Y2, Y4 // greater
	VANDPS    Y4, Y0, Y0
	VADDPS    Y0, Y2, Y2

	VEXTRACTI128 $1, Y2, X3
	VPEXTRD      $0, X2, (R8)(BX*4)
	VPEXTRD      $1, X2, (R8)(DX*4)
	VPEXTRD      $2, X2, (R8)(R10*4)
	VPEXTRD      $3, X2, (R8)(R11*4)
	VPEXTRD      $0, X3, (R8)(R12*4)
	VPEXTRD      $1, X3, (R8)(R13*4)
	VPEXTRD      $2, X3, (R8)(R14*4)
	VPEXTRD      $3, X3, (R8)(R15*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JB           loop

done:
	VZEROUPPER

leave:
	MOVQ AX, ret+112(FP)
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

// SPREAD fills four registers with the lows and widths of the Codes at BX.
#define SPREAD(low0, width0, low1, width1) \
	VPBROADCASTW (BX), low0    \
	VPBROADCASTW 2(BX), width0 \
	VPBROADCASTW 4(BX), low1   \
	VPBROADCASTW 6(BX), width1

// OUTSIDE makes 0 of each code that is in either range, and of no other.
#define OUTSIDE(codes, low0, width0, low1, width1) \
	VPSUBW   low1, codes, Y2      \
	VPSUBW   low0, codes, codes   \
	VPSUBUSW width1, Y2, Y2       \
	VPSUBUSW width0, codes, codes \
	VPMINUW  Y2, codes, codes

// func skipPairs(first, second []uint16, a, b *Codes) int
TEXT ·skipPairs(SB), NOSPLIT, $0-72
	MOVQ first_len+8(FP), CX
	LEAQ -16(CX), R8 // where the last step starts
	START(16)
	MOVQ  first_base+0(FP), SI
	MOVQ  second_base+24(FP), DI
	MOVQ  a+48(FP), BX
	SPREAD(Y4, Y5, Y6, Y7)
	MOVQ  b+56(FP), BX
	SPREAD(Y8, Y9, Y10, Y11)
	VPXOR Y12, Y12, Y12

loop:
	VMOVDQU   (SI)(AX*2), Y0
	VMOVDQU   (DI)(AX*2), Y1
	OUTSIDE(Y0, Y4, Y5, Y6, Y7)
	OUTSIDE(Y1, Y8, Y9, Y10, Y11)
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
	MOVQ AX, ret+64(FP)
	RET

// func match(block *Block, values []uint32, last uint32, at, places []uint32, from int, low int32, width uint32) (i, n int)
TEXT ·match(SB), NOSPLIT, $0-120
	MOVQ from+88(FP), AX
	XORQ DX, DX
	CMPB ·vector(SB), $0
	JEQ  leave
	MOVQ block+0(FP), SI
	MOVQ values_base+8(FP), DI
	MOVQ values_len+16(FP), CX
	MOVL last+32(FP), R8
	MOVL low+96(FP), R13
	MOVL width+100(FP), R14
	INCL R14
	VMOVD R13, X10
	VPBROADCASTD X10, Y10
	MOVQ at_base+40(FP), R9
	MOVQ places_base+64(FP), R10

	// The last number of each run of 16.
	VMOVD       60(SI), X8
	VPINSRD     $1, 124(SI), X8, X8
	VPINSRD     $2, 188(SI), X8, X8
	VPINSRD     $3, 252(SI), X8, X8
	VMOVD       316(SI), X9
	VPINSRD     $1, 380(SI), X9, X9
	VPINSRD     $2, 444(SI), X9, X9
	VPINSRD     $3, 508(SI), X9, X9
	VINSERTI128 $1, X9, Y8, Y8

loop:
	CMPQ         AX, CX
	JAE          done
	MOVL         (DI)(AX*4), R12
	ADDL         R13, R12           // where its window starts
	CMPL         R12, R8
	JGT          done
	VPBROADCASTD (DI)(AX*4), Y0
	VPADDD       Y10, Y0, Y0
	VPCMPGTD     Y8, Y0, Y1
	VMOVMSKPS    Y1, BX
	POPCNTL      BX, BX
	ANDL         $7, BX
	SHLL         $4, BX             // where its run starts
	VPCMPGTD     (SI)(BX*4), Y0, Y1
	VPCMPGTD     32(SI)(BX*4), Y0, Y2
	VPACKSSDW    Y2, Y1, Y1
	VPMOVMSKB    Y1, R11
	POPCNTL      R11, R11           // two bits for each number before the window
	SHRL         $1, R11
	ADDL         R11, BX
	ANDL         $127, BX
	MOVL         AX, (R9)(DX*4)
	MOVL         BX, (R10)(DX*4)
	MOVL         (SI)(BX*4), R11
	SUBL         R12, R11
	CMPL         R11, R14           // carries if that number is in the window
	ADCQ         $0, DX
	INCQ         AX
	JMP          loop

done:
	VZEROUPPER

leave:
	MOVQ AX, i+104(FP)
	MOVQ DX, n+112(FP)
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

// func dot(a, b []int8) (sum int32, done int)
TEXT ·dot(SB), NOSPLIT, $0-64
	MOVQ a_len+8(FP), CX
	XORL DX, DX
	START(16)
	MOVQ  a_base+0(FP), SI
	MOVQ  b_base+24(FP), DI
	VPXOR Y0, Y0, Y0

loop:
	VPMOVSXBW (SI)(AX*1), Y1
	VPMOVSXBW (DI)(AX*1), Y2
	VPMADDWD  Y1, Y2, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $16, AX
	CMPQ      AX, CX
	JB        loop

	VEXTRACTI128 $1, Y0, X1 // add up the eight sums
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, DX
	VZEROUPPER

leave:
	MOVL DX, sum+48(FP)
	MOVQ AX, done+56(FP)
	RET
