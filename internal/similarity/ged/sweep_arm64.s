//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernels_arm64.h"

#define PLUS  VADD_B
#define MINUS VSUB_B
#define MAX   VUMAX_B

// CELL points reg at the cell whose offset is in field.
#define CELL(field, reg) \
	MOVWU field, reg; \
	ADD   R2, reg

#define BLOCK(MESSAGES) \
	MESSAGES(0); FINISH(0); \
	MESSAGES(16); FINISH(16)

// PICK takes into the halves low and high, for the colour at offset o, the arcs that
// arrive from the block at R11. An arc comes from one place, and TBX leaves alone
// the lanes that have noLane, so nothing needs adding.
#define PICK(o, low, high) \
	FLDPQ o(R11), (F0, F1);           \
	FLDPQ o(R10), (F2, F3);           \
	FLDPQ (o+128)(R10), (F4, F5);     \
	VTBX  V2.B16, [V0.B16], low.B16;  \
	VTBX  V3.B16, [V0.B16], high.B16; \
	VTBX  V4.B16, [V1.B16], low.B16;  \
	VTBX  V5.B16, [V1.B16], high.B16

#define CLEAR(low, high) \
	VMOVI $0, low.B16; \
	VMOVI $0, high.B16

// SEND adds the gains of the edges to a colour, and writes how far that exceeds the best.
#define SEND(o, low, high) \
	FLDPQ o(R8), (F0, F1); \
	PLUS(low, 0, 0);       \
	PLUS(high, 1, 1);      \
	VUQSUB_B(31, 0, 0);    \
	VUQSUB_B(31, 1, 1);    \
	FSTPQ (F0, F1), o(R9)

// func sweepSIMD(t *byteTables, updates []byteUpdate, floor int32) int32
TEXT ·sweepSIMD(SB), NOSPLIT, $0-44
	MOVD  t+0(FP), R0
	MOVD  byteTables_cells(R0), R2
	MOVWU byteTables_blocks(R0), R3
	CELL(byteTables_work(R0), R4)
	MOVD  updates_base+8(FP), R5
	MOVD  updates_len+16(FP), R1
	MOVD  $byteUpdate__size, R6
	MADD  R6, R5, R1, R1 // the end of the updates
	MOVW  floor+32(FP), R6
	VDUP  R6, V30.B16
	MOVD  $0, R7         // the sum
	B     next

update:
	SUB   $byteUpdate__size, R1
	CELL(byteUpdate_in+0(R1), R8)
	CELL(byteUpdate_in+4(R1), R9)
	CELL(byteUpdate_in+8(R1), R10)
	MOVD  R4, R11
	CELL(byteUpdate_nodeGain(R1), R12)
	CELL(byteTables_multiplier(R0), R13)
	MOVD  R3, R14
	VMOV  V30.B16, V31.B16
	MOVWU byteUpdate_received(R1), R6
	CMP   $1, R6
	BHI   match

single:
	BLOCK(SINGLE)
	NEXT_BLOCK(single)
	B best

match:
	BLOCK(MATCH)
	NEXT_BLOCK(match)

best:
	VUMAXV_B(31, 31)
	VDUP V31.B[0], V31.B16
	VMOV V31.B[0], R6
	ADD  R6, R7

	MOVD R11, R12 // the end of the work table
	CELL(byteUpdate_edgeGain(R1), R8)
	CELL(byteUpdate_out(R1), R9)
	CELL(byteTables_shuffles(R0), R10)
	MOVD R3, R14

send:
	CLEAR(V16, V17)
	CLEAR(V18, V19)
	CLEAR(V20, V21)
	CLEAR(V22, V23)
	MOVD R4, R11

pick:
	PICK(0, V16, V17)
	PICK(32, V18, V19)
	PICK(64, V20, V21)
	PICK(96, V22, V23)
	ADD $256, R10
	ADD $128, R11
	CMP R12, R11
	BLO pick

	SEND(0, 16, 17)
	SEND(32, 18, 19)
	SEND(64, 20, 21)
	SEND(96, 22, 23)
	ADD  $128, R8
	ADD  $128, R9
	SUBS $1, R14
	BGT  send

next:
	CMP  R5, R1
	BHI  update
	MOVW R7, ret+40(FP)
	RET
