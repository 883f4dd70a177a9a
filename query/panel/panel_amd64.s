//go:build !purego

#include "textflag.h"

// EACH does something for each eighth of the lanes, from the last: it is given
// their offset in bytes, and the register that has their sums.
#define EACH(do) do(224, Y7); do(192, Y6); do(160, Y5); do(128, Y4); do(96, Y3); do(64, Y2); do(32, Y1); do(0, Y0)

#define ZERO(at, sum) VXORPS sum, sum, sum
#define ADD(at, sum) VFMADD231PS at(BX), Y8, sum

// FINISH stores the sums, and shifts into AX the bits of those above a floor.
#define FINISH(at, sum) \
	VMOVUPS   sum, at(DI)        \
	VMINPS    at(SI), Y8, Y9     \
	VCMPPS    $0x11, sum, Y9, Y9 \
	VMOVMSKPS Y9, BX             \
	SHLQ      $8, AX             \
	ORQ       BX, AX

// func multiplyAVX2(sums *Lanes, terms []uint32, weights []float32, slots []uint32, rows []Lanes, floors *Lanes, floor float32) uint64
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-128
	MOVQ terms_base+8(FP), SI
	MOVQ terms_len+16(FP), CX
	MOVQ weights_base+32(FP), DX
	MOVQ slots_base+56(FP), R8
	MOVQ rows_base+80(FP), R9
	EACH(ZERO)
	XORL AX, AX
	JMP  test

loop:
	MOVL         (SI)(AX*4), BX
	MOVL         (R8)(BX*4), BX
	SHLQ         $8, BX
	ADDQ         R9, BX
	VBROADCASTSS (DX)(AX*4), Y8
	EACH(ADD)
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
