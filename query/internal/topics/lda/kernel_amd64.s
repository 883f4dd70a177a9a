//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// NEXT points BX at the part of row AX that is being added, and puts its weight in Y8.
#define NEXT \
	MOVL         (SI)(AX*4), BX \
	IMULQ        R9, BX         \
	ADDQ         R8, BX         \
	VBROADCASTSS (DX)(AX*4), Y8 \
	INCQ         AX

#define ADD(at, sum) \
	VMULPS at(BX), Y8, Y9 \
	VADDPS Y9, sum, sum

// func combineAVX2(out, cells []float32, rows []uint32, weights []float32)
TEXT ·combineAVX2(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R9
	SHLQ $2, R9                  // the bytes in a row
	MOVQ R9, R10                 // those that are left to do
	MOVQ cells_base+24(FP), R8
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	MOVQ weights_base+72(FP), DX

columns:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORL   AX, AX
	CMPQ   R10, $128
	JGE    fourTest
	TESTQ  R10, R10
	JNZ    oneTest
	VZEROUPPER
	RET

four:
	NEXT
	ADD(0, Y0)
	ADD(32, Y1)
	ADD(64, Y2)
	ADD(96, Y3)

fourTest:
	CMPQ    AX, CX
	JLT     four
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	ADDQ    $128, DI
	ADDQ    $128, R8
	SUBQ    $128, R10
	JMP     columns

one:
	NEXT
	ADD(0, Y0)

oneTest:
	CMPQ    AX, CX
	JLT     one
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, R8
	SUBQ    $32, R10
	JMP     columns

// OVER_SUM divides the number at an address by the sum of Y0's lanes, into every lane of Y1.
#define OVER_SUM(address) \
	VEXTRACTF128 $1, Y0, X1  \
	VADDPS       X1, X0, X0  \
	VMOVHLPS     X0, X0, X1  \
	VADDPS       X1, X0, X0  \
	VMOVSHDUP    X0, X1      \
	VADDSS       X1, X0, X0  \
	VMOVSS       address, X1 \
	VDIVSS       X0, X1, X1  \
	VBROADCASTSS X1, Y1

DATA one<>(SB)/4, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $4

// func assignAVX2(u *update, others []float32, rows []uint32, counts []float32)
TEXT ·assignAVX2(SB), NOSPLIT, $0-80
	MOVQ u+0(FP), AX
	MOVQ update_own(AX), R8
	MOVQ update_ownPrior(AX), R9
	MOVQ update_otherPrior(AX), R10
	MOVQ update_perTotal(AX), R11
	MOVQ update_ownPerTotal(AX), R12
	MOVQ update_odds(AX), R13
	MOVQ update_counts(AX), DI
	MOVQ (update_own+8)(AX), DX
	SHLQ $2, DX                      // the bytes in a row
	XORL CX, CX
	JMP  test

cell:
	MOVQ   rows_base+32(FP), SI
	MOVL   (SI)(CX*4), BX
	IMULQ  DX, BX
	ADDQ   others_base+8(FP), BX
	VXORPS Y0, Y0, Y0
	XORL   AX, AX

withItself:
	VMOVUPS (R12)(AX*1), Y2
	VMULPS  (BX)(AX*1), Y2, Y2
	VADDPS  Y2, Y0, Y0
	ADDQ    $32, AX
	CMPQ    AX, DX
	JLT     withItself
	OVER_SUM(one<>(SB))
	VXORPS  Y0, Y0, Y0
	XORL    AX, AX

without:
	VMOVUPS (BX)(AX*1), Y4
	VMULPS  (R12)(AX*1), Y4, Y2  // quicker than to have stored it
	VMULPS  Y1, Y2, Y2           // the word's own part
	VMOVUPS (R8)(AX*1), Y3
	VSUBPS  Y2, Y3, Y3
	VMAXPS  (R9)(AX*1), Y3, Y3
	VMULPS  (R11)(AX*1), Y3, Y3
	VSUBPS  Y2, Y4, Y4
	VMAXPS  (R10)(AX*1), Y4, Y4
	VMULPS  Y4, Y3, Y3
	VMOVUPS Y3, (R13)(AX*1)
	VADDPS  Y3, Y0, Y0
	ADDQ    $32, AX
	CMPQ    AX, DX
	JLT     without
	MOVQ    counts_base+56(FP), SI
	OVER_SUM((SI)(CX*4))
	XORL    AX, AX

add:
	VMULPS  (R13)(AX*1), Y1, Y2
	VADDPS  (DI)(AX*1), Y2, Y2
	VMOVUPS Y2, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, DX
	JLT     add
	INCQ    CX

test:
	CMPQ CX, rows_len+40(FP)
	JLT  cell
	VZEROUPPER
	RET
