//go:build !purego

#include "textflag.h"

// MASK sets out to the mask of the 64 bytes that have the role in table. Y0
// and Y1 hold the bytes, Y2 and Y3 their bits 1<<(b>>4).
#define MASK(table, out) \
	VPSHUFB   Y0, table, Y4 \
	VPSHUFB   Y1, table, Y5 \
	VPAND     Y2, Y4, Y4    \
	VPAND     Y3, Y5, Y5    \
	VPCMPEQB  Y2, Y4, Y4    \
	VPCMPEQB  Y3, Y5, Y5    \
	JOIN(Y4, Y5, out)

#define JOIN(low, high, out) \
	VPMOVMSKB low, out  \
	VPMOVMSKB high, AX  \
	SHLQ      $32, AX   \
	ORQ       AX, out

// SPREAD fills a register with one byte.
#define SPREAD(byte, x, y) \
	MOVL         $byte, AX \
	VMOVD        AX, x     \
	VPBROADCASTB x, y

// WITHIN sets out to the mask of the bytes from low to low+width.
#define WITHIN(low, width, out) \
	SPREAD(low, X6, Y6)   \
	SPREAD(width, X7, Y7) \
	VPSUBB   Y6, Y0, Y4   \
	VPSUBB   Y6, Y1, Y5   \
	VPMAXUB  Y7, Y4, Y4   \
	VPMAXUB  Y7, Y5, Y5   \
	VPCMPEQB Y7, Y4, Y4   \
	VPCMPEQB Y7, Y5, Y5   \
	JOIN(Y4, Y5, out)

// SPAN stores the next span at offset(R13), and takes it out of the masks of
// starts (R9) and ends (R10).
#define SPAN(offset) \
	TZCNTQ R9, AX            \
	TZCNTQ R10, CX           \
	BLSRQ  R9, R9            \
	BLSRQ  R10, R10          \
	ADDL   BX, AX            \
	ADDL   BX, CX            \
	MOVL   AX, offset(R13)   \
	MOVL   CX, offset+4(R13)

// func splitAVX2(nibbles *[roles][16]byte, spans []Span, text string, from int) (n, next int, more bool)
TEXT ·splitAVX2(SB), NOSPLIT, $0-73
	MOVQ           nibbles+0(FP), AX
	VBROADCASTI128 (AX), Y8              // word
	VBROADCASTI128 16(AX), Y9            // infix
	VBROADCASTI128 32(AX), Y10           // hyphen
	VBROADCASTI128 48(AX), Y11           // odd
	MOVQ           $0x8040201008040201, AX
	VMOVQ          AX, X12
	VPBROADCASTQ   X12, Y12              // 1<<(i&7)
	MOVQ           $0x0f, AX
	VMOVQ          AX, X13
	VPBROADCASTB   X13, Y13
	MOVQ           spans_len+16(FP), DI
	MOVQ           text_base+32(FP), SI
	MOVQ           from+48(FP), BX
	MOVB           $1, more+72(FP)

block:
	LEAQ 64(BX), AX
	CMPQ AX, text_len+40(FP)
	JGT  done

	VMOVDQU (SI)(BX*1), Y0
	VMOVDQU 32(SI)(BX*1), Y1
	VPSRLW  $4, Y0, Y2
	VPSRLW  $4, Y1, Y3
	VPAND   Y13, Y2, Y2
	VPAND   Y13, Y3, Y3
	VPSHUFB Y2, Y12, Y2
	VPSHUFB Y3, Y12, Y3
	MASK(Y8, R8)
	MASK(Y9, R9)
	MASK(Y10, R10)
	MASK(Y11, R11)
	JOIN(Y0, Y1, CX) // not ASCII
	ORQ     CX, R11
	TESTQ   CX, CX
	JZ      classified

	// This is twoByteLetters. DX has the first bytes, and R12 the second ones.
	WITHIN(0x97, 0, R12)
	WITHIN(0xb7, 0, CX)
	ORQ   CX, R12
	SHRQ  $1, R12
	WITHIN(0xc3, 0, DX)
	ANDNQ DX, R12, DX    // less those of × and ÷
	WITHIN(0xc4, 5, CX)
	ORQ   CX, DX
	WITHIN(0xd0, 1, CX)
	ORQ   CX, DX
	WITHIN(0x80, 0x3f, R12)
	SHRQ  $1, R12
	ANDQ  R12, DX
	LEAQ  (DX)(DX*2), DX // and the bit after each
	ORQ   DX, R8
	ANDNQ R11, DX, R11

classified:
	// odd |= word<<1 & (infix&((word|odd)>>1) | hyphen&^((word|hyphen)>>1))
	LEAQ (R8)(R8*1), DX
	MOVQ R8, AX
	ORQ  R11, AX
	SHRQ $1, AX
	ANDQ R9, AX
	MOVQ R8, CX
	ORQ  R10, CX
	SHRQ $1, CX
	ANDNQ R10, CX, CX
	ORQ  CX, AX
	ANDQ DX, AX
	ORQ  AX, R11

	MOVQ    R11, CX
	BTSQ    $63, CX
	TZCNTQ  CX, R12      // sure
	ANDNQ   R8, DX, R9   // starts
	ANDNQ   DX, R8, R10
	BZHIQ   R12, R10, R10 // ends
	POPCNTQ R10, DX

	// Spans are written eight at a time, to spare branches.
	LEAQ 8(DI)(DX*1), AX
	CMPQ AX, spans_cap+24(FP)
	JGT  done
	MOVQ spans_base+8(FP), R13
	LEAQ (R13)(DI*8), R13
	ADDQ DX, DI

	// The step is to the first start after the last end, or else to sure.
	MOVQ   R10, AX
	ORQ    $1, AX
	BSRQ   AX, AX
	SHRXQ  AX, R9, R8
	SHLXQ  AX, R8, R8
	BTSQ   R12, R8
	TZCNTQ R8, R8

spans:
	SPAN(0)
	SPAN(8)
	SPAN(16)
	SPAN(24)
	SPAN(32)
	SPAN(40)
	SPAN(48)
	SPAN(56)
	ADDQ  $64, R13
	TESTQ R10, R10
	JNZ   spans

	ADDQ  R8, BX
	CMPQ  R12, $63
	JNE   stop
	TESTQ R8, R8
	JNZ   block

stop:
	MOVB $0, more+72(FP)

done:
	VZEROUPPER
	MOVQ DI, n+56(FP)
	MOVQ BX, next+64(FP)
	RET
