//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "opcodes_arm64.h"

// The twenty sums of a tile, in V0-V19, are enough to fill four pipes whose latency
// is four. A step loads a row of B into V20-V23, and each value of A into V24.
//
// A tile that is short of rows sums and stores its last row several times. NEON has no
// masks, so one that is short of columns takes them four at a time, and then singly.
// The macros for those widths use only the first of a row's four registers.
//
//	R0  the tile           R3  the offset of the column    R8-R12  the rows of A
//	R1  its rows           R4  the stride of B             R13     the offset along them
//	R2  the columns left   R5  the stride of a step in A   R14     the steps left

#define LOAD16(a, b, c, d) VLD1 (R6), [V(a).S4, V(b).S4, V(c).S4, V(d).S4]
#define LOAD4(a, b, c, d)  FMOVQ (R6), F(a)
#define LOAD1(a, b, c, d)  FMOVS (R6), F(a)

#define STEP4(row, a, b, c, d)  FMOVS (row)(R13), F24; VFMLA_LANE(24, 20, a)
#define STEP16(row, a, b, c, d) STEP4(row, a, b, c, d); VFMLA_LANE(24, 21, b); VFMLA_LANE(24, 22, c); VFMLA_LANE(24, 23, d)

// V25 is the floor.
#define STORE1(a, b, c, d) VFMAX(25, a, a); FMOVS F(a), (R6)
#define STORE4(a, b, c, d) VFMAX(25, a, a); FMOVQ F(a), (R6)
#define STORE16(a, b, c, d) \
	VFMAX(25, a, a); VFMAX(25, b, b); VFMAX(25, c, c); VFMAX(25, d, d); \
	VST1 [V(a).S4, V(b).S4, V(c).S4, V(d).S4], (R6)

// NEXT_ROW sets next to the row after the n-th, R7 bytes on, unless that is the last.
#define NEXT_ROW(n, row, next) \
	CMP  $n, R1;          \
	CSEL GT, R7, ZR, R15; \
	ADD  R15, row, next

// COLUMN points R6 at the current column in the first row of a matrix.
#define COLUMN(matrix) \
	MOVD matrix(R0), R6; \
	ADD  R3, R6

// EACH_ROW loads or stores the sums, from or to the rows of a matrix.
#define EACH_ROW(MOVE, matrix, stride) \
	COLUMN(matrix); MOVD stride(R0), R7;       \
	MOVE(0, 1, 2, 3); NEXT_ROW(1, R6, R6);     \
	MOVE(4, 5, 6, 7); NEXT_ROW(2, R6, R6);     \
	MOVE(8, 9, 10, 11); NEXT_ROW(3, R6, R6);   \
	MOVE(12, 13, 14, 15); NEXT_ROW(4, R6, R6); \
	MOVE(16, 17, 18, 19)

#define FIRST_STEP \
	COLUMN(tile_b);           \
	MOVD tile_steps(R0), R14; \
	MOVD $0, R13

#define NEXT_STEP(step) \
	ADD  R4, R6;  \
	ADD  R5, R13; \
	SUBS $1, R14; \
	BNE  step

// SUM computes so many columns of the tile. It needs a label for its loop.
#define SUM(columns, LOAD, STEP, STORE, step) \
	EACH_ROW(LOAD, tile_plus, tile_plusStride); \
	FIRST_STEP;                                 \
step:                                               \
	LOAD(20, 21, 22, 23);                       \
	STEP(R8, 0, 1, 2, 3);                       \
	STEP(R9, 4, 5, 6, 7);                       \
	STEP(R10, 8, 9, 10, 11);                    \
	STEP(R11, 12, 13, 14, 15);                  \
	STEP(R12, 16, 17, 18, 19);                  \
	NEXT_STEP(step);                            \
	EACH_ROW(STORE, tile_dst, tile_dstStride);  \
	ADD $(4*columns), R3;                       \
	SUB $columns, R2

// func tile5x16(t *tile)
TEXT ·tile5x16(SB), NOSPLIT, $0-8
	MOVD  t+0(FP), R0
	MOVD  tile_rows(R0), R1
	MOVD  tile_cols(R0), R2
	MOVD  $0, R3
	MOVD  tile_bStride(R0), R4
	MOVD  tile_aStepStride(R0), R5
	FMOVS tile_floor(R0), F25
	VDUP  V25.S[0], V25.S4
	MOVD  tile_aRowStride(R0), R7
	MOVD  tile_a(R0), R8
	NEXT_ROW(1, R8, R9)
	NEXT_ROW(2, R9, R10)
	NEXT_ROW(3, R10, R11)
	NEXT_ROW(4, R11, R12)
	CMP   $16, R2
	BLT   anyFour
	CMP   $1, R1
	BEQ   single
	SUM(16, LOAD16, STEP16, STORE16, stepSixteen)
	RET

four:
	SUM(4, LOAD4, STEP4, STORE4, stepFour)

anyFour:
	CMP $4, R2
	BGE four
	B   anyOne

one:
	SUM(1, LOAD1, STEP4, STORE1, stepOne)

anyOne:
	CBNZ R2, one
	RET

	// A query's readout is one row, which is not worth summing five times.
single:
	COLUMN(tile_plus)
	LOAD16(0, 1, 2, 3)
	FIRST_STEP

stepSingle:
	LOAD16(20, 21, 22, 23)
	STEP16(R8, 0, 1, 2, 3)
	NEXT_STEP(stepSingle)
	COLUMN(tile_dst)
	STORE16(0, 1, 2, 3)
	RET

// TRANSPOSE loads four values from each of the next four rows at R5, and sets a, b, c
// and d to their columns. Interleaving rows that lie two apart, twice, does that.
#define TRANSPOSE(a, b, c, d) \
	VLD1.P (R5)(R3), [V0.S4];   \
	VLD1.P (R5)(R3), [V1.S4];   \
	VLD1.P (R5)(R3), [V2.S4];   \
	VLD1.P (R5)(R3), [V3.S4];   \
	VZIP1  V2.S4, V0.S4, V4.S4; \
	VZIP2  V2.S4, V0.S4, V5.S4; \
	VZIP1  V3.S4, V1.S4, V6.S4; \
	VZIP2  V3.S4, V1.S4, V7.S4; \
	VZIP1  V6.S4, V4.S4, a.S4;  \
	VZIP2  V6.S4, V4.S4, b.S4;  \
	VZIP1  V7.S4, V5.S4, c.S4;  \
	VZIP2  V7.S4, V5.S4, d.S4

// func transposeSIMD(dst, src *float32, dstStride, srcStride, cols int)
TEXT ·transposeSIMD(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD dstStride+16(FP), R2
	MOVD srcStride+24(FP), R3
	MOVD cols+32(FP), R4

fourColumns:
	MOVD   R1, R5
	TRANSPOSE(V16, V18, V20, V22)
	TRANSPOSE(V17, V19, V21, V23)
	VST1.P [V16.S4, V17.S4], (R0)(R2)
	VST1.P [V18.S4, V19.S4], (R0)(R2)
	VST1.P [V20.S4, V21.S4], (R0)(R2)
	VST1.P [V22.S4, V23.S4], (R0)(R2)
	ADD    $16, R1
	SUBS   $4, R4
	BGT    fourColumns
	RET
