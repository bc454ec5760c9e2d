//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernels_arm64.h"

// func scoreSIMD(s *scoring, rooms []byte, from int32) uint64
TEXT ·scoreSIMD(SB), NOSPLIT, $0-48
	MOVD  s+0(FP), R0
	MOVD  rooms_base+8(FP), R1
	MOVD  rooms_len+16(FP), R2 // the place, from the last eight down
	MOVWU from+32(FP), R3
	MOVD  scoring_cells(R0), R4
	ADD   R3<<1, R4, R4
	MOVD  scoring_terms(R0), R5
	MOVD  scoring_terms+8(R0), R6
	ADD   $scoring_scores, R0, R7
	MOVH  scoring_base(R0), R3
	VDUP  R3, V16.H8
	MOVH  scoring_floor(R0), R3
	VDUP  R3, V17.H8
	MOVH  scoring_later(R0), R3
	VDUP  R3, V18.H8
	MOVH  scoring_free(R0), R3
	VDUP  R3, V19.H8
	MOVD  $const_anchoredEdge, R3
	VDUP  R3, V20.H8
	VMOVQ $0x0008000400020001, $0x0080004000200010, V21 // the bit of each lane
	MOVD  ZR, R8               // a bit for each place that passes

eight:
	SUB   $8, R2
	FMOVD (R1)(R2), F1
	VSXTL_B(1, 1)              // negative if taken
	VSMIN_H(18, 1, 2)
	VMOV  V16.B16, V0.B16
	VMLA_H(20, 2, 0)
	VMLS_H(19, 1, 0)
	ADD   R2<<1, R4, R9
	MOVD  R5, R10
	MOVD  R6, R11

term:
	MOVWU.P 4(R10), R12
	ADD     R12<<1, R9, R12
	FMOVQ   (R12), F2
	VADD_H(2, 0, 0)
	SUBS    $1, R11
	BNE     term

	ADD   R2<<1, R7, R9
	FMOVQ F0, (R9)
	VCMGE_H(17, 0, 0)
	VCMGEZ_H(1, 1)
	VAND  V1.B16, V0.B16, V0.B16
	VAND  V21.B16, V0.B16, V0.B16
	VADDV V0.H8, V0
	VMOV  V0.H[0], R9
	ORR   R8<<8, R9, R8
	CBNZ  R2, eight

	MOVD R8, ret+40(FP)
	RET
