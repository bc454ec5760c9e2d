//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernels_arm64.h"

#define PLUS  VADD_H
#define MINUS VSUB_H
#define MAX   VSMAX_H

// CELL points reg at the cell whose offset is in field.
#define CELL(field, reg) \
	MOVWU field, reg; \
	ADD   reg<<1, R2, reg

// TOTAL writes to R4 the most that V0-V3 gain with the reply, at R3, on the free arc.
#define TOTAL(half) \
	ARCS(R3, half, F4, F5, F6, F7); \
	PLUS(4, 0, 0);                  \
	PLUS(5, 1, 1);                  \
	PLUS(6, 2, 2);                  \
	PLUS(7, 3, 3);                  \
	GREATEST(0, 1, 2, 3);           \
	FMOVQ F4, half(R4)

#define BLOCK(MESSAGES) \
	MESSAGES(0); FINISH(0); TOTAL(0);    \
	MESSAGES(16); FINISH(16); TOTAL(16); \
	ADD $128, R3;                        \
	ADD $32, R4

// CLIP sets value to how far it and gain exceed the best, or to 0.
#define CLIP(gain, value) \
	PLUS(gain, value, value); \
	MAX(31, value, value);    \
	MINUS(31, value, value)

// func passSIMD(t *tables, s *update, floor int32) int32
TEXT ·passSIMD(SB), NOSPLIT, $0-28
	MOVD  t+0(FP), R0
	MOVD  s+8(FP), R1
	MOVD  tables_cells(R0), R2
	CELL(update_reply(R1), R3)
	CELL(update_total(R1), R4)
	CELL(update_in+0(R1), R8)
	CELL(update_in+4(R1), R9)
	CELL(update_in+8(R1), R10)
	CELL(tables_work(R0), R11)
	CELL(update_nodeGain(R1), R12)
	CELL(tables_multiplier(R0), R13)
	MOVWU tables_blocks(R0), R14
	MOVW  floor+16(FP), R5
	VDUP  R5, V31.H8
	CMP   R2, R9 // is the second noMessage?
	BNE   match

single:
	BLOCK(SINGLE)
	NEXT_BLOCK(single)
	B best

match:
	BLOCK(MATCH)
	NEXT_BLOCK(match)

best:
	VSMAXV_H(31, 31)
	VDUP V31.H[0], V31.H8
	VMOV V31.H[0], R5
	MOVH R5, R5
	MOVW R5, ret+24(FP)

	// The message is made in the work table, and then each arc is turned round.
	CELL(tables_work(R0), R11)
	CELL(update_edgeGain(R1), R8)
	MOVWU tables_table(R0), R14
	MOVD  R11, R9

clip:
	FLDPQ   (R9), (F0, F1)
	FLDPQ.P 32(R8), (F2, F3)
	CLIP(2, 0)
	CLIP(3, 1)
	FSTPQ.P (F0, F1), 32(R9)
	SUBS    $const_lanes, R14
	BGT     clip

	CELL(update_out(R1), R8)
	LDP tables_edges(R0), (R9, R14)
	CBZ R14, done

turn:
	LDPW.P edgeCells__size(R9), (R3, R4)
	MOVHU  (R11)(R3<<1), R5
	MOVHU  (R11)(R4<<1), R6
	MOVH   R5, (R8)(R4<<1)
	MOVH   R6, (R8)(R3<<1)
	SUBS   $1, R14
	BNE    turn

done:
	RET
