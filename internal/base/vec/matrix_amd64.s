//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both tiles keep the tile in DI, its number of rows in CX, the row of B in BX
// and the offset along the rows of A in AX. A tile that is short of rows sums
// its last row several times and stores it once; one that is short of columns
// masks them.

// NEXT_ROW sets next to the row of A after row, or to row if that is the last.
// It also moves SI on through the addend.
#define NEXT_ROW(n, row, next) \
	MOVQ row, next; \
	CMPQ CX, $n; \
	JLE  3(PC); \
	ADDQ tile_aRowStride(DI), next; \
	ADDQ tile_plusStride(DI), SI

#define START16(lo, hi) \
	VMASKMOVPS (SI), Y14, lo; \
	VMASKMOVPS 32(SI), Y15, hi

#define STEP16(row, lo, hi) \
	VBROADCASTSS (row)(AX*1), Y12; \
	VFMADD231PS  Y10, Y12, lo; \
	VFMADD231PS  Y11, Y12, hi

// A masked store is slow on many processors, so a full row avoids it.
#define STORE16(lo, hi) \
	VMAXPS     lo, Y12, lo; \
	VMAXPS     hi, Y12, hi; \
	CMPQ       tile_cols(DI), $16; \
	JEQ        4(PC); \
	VMASKMOVPS lo, Y14, (SI); \
	VMASKMOVPS hi, Y15, 32(SI); \
	JMP        3(PC); \
	VMOVUPS    lo, (SI); \
	VMOVUPS    hi, 32(SI); \
	ADDQ       tile_dstStride(DI), SI; \
	DECQ       CX; \
	JEQ        done

// func tile5x16(t *tile)
TEXT ·tile5x16(SB), NOSPLIT, $0-8
	MOVQ         t+0(FP), DI
	MOVQ         tile_rows(DI), CX
	VPBROADCASTD tile_cols(DI), Y15
	VPCMPGTD     ·laneNumbers+0(SB), Y15, Y14
	VPCMPGTD     ·laneNumbers+32(SB), Y15, Y15
	MOVQ         tile_a(DI), R8
	MOVQ         tile_plus(DI), SI
	START16(Y0, Y1)
	NEXT_ROW(1, R8, R9)
	START16(Y2, Y3)
	NEXT_ROW(2, R9, R10)
	START16(Y4, Y5)
	NEXT_ROW(3, R10, R11)
	START16(Y6, Y7)
	NEXT_ROW(4, R11, R12)
	START16(Y8, Y9)
	MOVQ         tile_b(DI), BX
	MOVQ         tile_steps(DI), SI
	MOVQ         tile_bStride(DI), DX
	MOVQ         tile_aStepStride(DI), R13
	XORQ         AX, AX

step:
	VMASKMOVPS (BX), Y14, Y10
	VMASKMOVPS 32(BX), Y15, Y11
	STEP16(R8, Y0, Y1)
	STEP16(R9, Y2, Y3)
	STEP16(R10, Y4, Y5)
	STEP16(R11, Y6, Y7)
	STEP16(R12, Y8, Y9)
	ADDQ       DX, BX
	ADDQ       R13, AX
	DECQ       SI
	JNE        step

	VBROADCASTSS tile_floor(DI), Y12
	MOVQ         tile_dst(DI), SI
	STORE16(Y0, Y1)
	STORE16(Y2, Y3)
	STORE16(Y4, Y5)
	STORE16(Y6, Y7)
	STORE16(Y8, Y9)

done:
	VZEROUPPER
	RET

#define START32(lo, hi) \
	VMOVUPS.Z (SI), K1, lo; \
	VMOVUPS.Z 64(SI), K2, hi

#define STEP32(row, lo, hi) \
	VBROADCASTSS (row)(AX*1), Z2; \
	VFMADD231PS  Z0, Z2, lo; \
	VFMADD231PS  Z1, Z2, hi

#define STORE32(lo, hi) \
	VMAXPS  lo, Z2, lo; \
	VMAXPS  hi, Z2, hi; \
	VMOVUPS lo, K1, (SI); \
	VMOVUPS hi, K2, 64(SI); \
	ADDQ    tile_dstStride(DI), SI; \
	DECQ    CX; \
	JEQ     done

// func tile8x32(t *tile)
TEXT ·tile8x32(SB), NOSPLIT, $0-8
	MOVQ  t+0(FP), DI
	MOVQ  tile_cols(DI), CX
	MOVQ  $1, AX
	SHLQ  CX, AX
	DECQ  AX
	KMOVW AX, K1
	SHRQ  $16, AX
	KMOVW AX, K2
	MOVQ  tile_rows(DI), CX
	MOVQ  tile_a(DI), R8
	MOVQ  tile_plus(DI), SI
	START32(Z16, Z17)
	NEXT_ROW(1, R8, R9)
	START32(Z18, Z19)
	NEXT_ROW(2, R9, R10)
	START32(Z20, Z21)
	NEXT_ROW(3, R10, R11)
	START32(Z22, Z23)
	NEXT_ROW(4, R11, R12)
	START32(Z24, Z25)
	NEXT_ROW(5, R12, R13)
	START32(Z26, Z27)
	NEXT_ROW(6, R13, R14)
	START32(Z28, Z29)
	NEXT_ROW(7, R14, DX)
	START32(Z30, Z31)
	MOVQ  tile_b(DI), BX
	MOVQ  tile_steps(DI), SI
	XORQ  AX, AX
	CMPQ  CX, $1
	JEQ   single

step:
	VMOVUPS.Z (BX), K1, Z0
	VMOVUPS.Z 64(BX), K2, Z1
	STEP32(R8, Z16, Z17)
	STEP32(R9, Z18, Z19)
	STEP32(R10, Z20, Z21)
	STEP32(R11, Z22, Z23)
	STEP32(R12, Z24, Z25)
	STEP32(R13, Z26, Z27)
	STEP32(R14, Z28, Z29)
	STEP32(DX, Z30, Z31)
	ADDQ      tile_bStride(DI), BX
	ADDQ      tile_aStepStride(DI), AX
	DECQ      SI
	JNE       step
	JMP       store

	// A query's readout is one row, which is not worth summing eight times.
single:
	VMOVUPS.Z (BX), K1, Z0
	VMOVUPS.Z 64(BX), K2, Z1
	STEP32(R8, Z16, Z17)
	ADDQ      tile_bStride(DI), BX
	ADDQ      tile_aStepStride(DI), AX
	DECQ      SI
	JNE       single

store:
	VBROADCASTSS tile_floor(DI), Z2
	MOVQ         tile_dst(DI), SI
	STORE32(Z16, Z17)
	STORE32(Z18, Z19)
	STORE32(Z20, Z21)
	STORE32(Z22, Z23)
	STORE32(Z24, Z25)
	STORE32(Z26, Z27)
	STORE32(Z28, Z29)
	STORE32(Z30, Z31)

done:
	VZEROUPPER
	RET

// LOAD_HALVES sets y to four values of a row and the same four of the row that
// lies four rows on, at R10.
#define LOAD_HALVES(near, far, x, y) \
	VMOVUPS     near, x; \
	VINSERTF128 $1, far, y, y

// func transposeSIMD(dst, src *float32, dstStride, srcStride, cols int)
TEXT ·transposeSIMD(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ dstStride+16(FP), AX
	MOVQ srcStride+24(FP), BX
	MOVQ cols+32(FP), CX
	LEAQ (AX)(AX*2), R8
	LEAQ (BX)(BX*2), R9

fourColumns:
	LEAQ      (SI)(BX*4), R10
	LOAD_HALVES((SI), (R10), X0, Y0)
	LOAD_HALVES((SI)(BX*1), (R10)(BX*1), X1, Y1)
	LOAD_HALVES((SI)(BX*2), (R10)(BX*2), X2, Y2)
	LOAD_HALVES((SI)(R9*1), (R10)(R9*1), X3, Y3)
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6
	VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0
	VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2
	VUNPCKHPD Y7, Y5, Y3
	VMOVUPS   Y0, (DI)
	VMOVUPS   Y1, (DI)(AX*1)
	VMOVUPS   Y2, (DI)(AX*2)
	VMOVUPS   Y3, (DI)(R8*1)
	ADDQ      $16, SI
	LEAQ      (DI)(AX*4), DI
	SUBQ      $4, CX
	JGT       fourColumns
	VZEROUPPER
	RET
