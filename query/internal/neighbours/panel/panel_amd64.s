//go:build !purego

#include "textflag.h"

// EACH does something for each eighth of the lanes, from the last: it is given
// their offset in bytes, and the register that has their sums.
#define EACH(do) do(224, Y7); do(192, Y6); do(160, Y5); do(128, Y4); do(96, Y3); do(64, Y2); do(32, Y1); do(0, Y0)

#define ZERO(at, sum) VXORPS sum, sum, sum

// ADD adds Y8 times the 16 lanes at an offset in the row at BX.
#define ADD(at, low, high) \
	VMOVDQU     at(BX), Y9   \
	VPSLLD      $16, Y9, Y10 \
	VPAND       Y11, Y9, Y9  \
	VFMADD231PS Y10, Y8, low \
	VFMADD231PS Y9, Y8, high

// FINISH stores the sums, and shifts into AX the bits of those above a floor.
#define FINISH(at, sum) \
	VMOVUPS   sum, at(DI)        \
	VMINPS    at(SI), Y8, Y9     \
	VCMPPS    $0x11, sum, Y9, Y9 \
	VMOVMSKPS Y9, BX             \
	SHLQ      $8, AX             \
	ORQ       BX, AX

// func multiplyAVX2(sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []row, floors *Lanes, floor float32) uint64
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-128
	MOVQ terms_base+8(FP), SI
	MOVQ terms_len+16(FP), CX
	MOVQ weights_base+32(FP), DX
	MOVQ slots_base+56(FP), R8
	MOVQ rows_base+80(FP), R9
	EACH(ZERO)
	VPCMPEQD Y11, Y11, Y11
	VPSLLD   $16, Y11, Y11 // the high halves
	XORL AX, AX
	JMP  test

loop:
	MOVL         (SI)(AX*4), BX
	MOVL         (R8)(BX*4), BX
	SHLQ         $7, BX
	ADDQ         R9, BX
	VBROADCASTSS (DX)(AX*4), Y8
	ADD(0, Y0, Y1)
	ADD(32, Y2, Y3)
	ADD(64, Y4, Y5)
	ADD(96, Y6, Y7)
	INCQ         AX

test:
	CMPQ AX, CX
	JLT  loop

	MOVQ         sums+0(FP), DI
	MOVQ         floors+104(FP), SI
	VBROADCASTSS floor+112(FP), Y8
	EACH(FINISH)
	MOVQ         AX, ret+120(FP)
	VZEROUPPER
	RET
