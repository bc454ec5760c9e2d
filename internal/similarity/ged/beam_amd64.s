//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func scoreSIMD(s *scoring, rooms []byte, from int32) uint64
TEXT ·scoreSIMD(SB), NOSPLIT, $0-48
	MOVQ s+0(FP), DI
	MOVQ rooms_base+8(FP), SI
	MOVQ rooms_len+16(FP), BX // the place, from the last block down
	MOVL from+32(FP), AX
	MOVQ scoring_cells(DI), R8
	LEAQ (R8)(AX*2), R8
	MOVQ scoring_terms(DI), R9
	MOVQ scoring_terms+8(DI), R10
	VPBROADCASTW scoring_base(DI), Y12
	VPBROADCASTW scoring_floor(DI), Y13
	VPBROADCASTW scoring_later(DI), Y14
	VPBROADCASTW scoring_free(DI), Y11
	MOVL $const_anchoredEdge, AX
	VMOVD AX, X10
	VPBROADCASTW X10, Y10
	XORL AX, AX               // a bit for each place that passes

block:
	SUBQ      $16, BX
	VPMOVSXBW (SI)(BX*1), Y1  // negative if taken
	VPMINSW   Y14, Y1, Y0
	VPMULLW   Y10, Y0, Y0
	VPMULLW   Y11, Y1, Y2
	VPSUBW    Y2, Y12, Y2
	VPADDW    Y2, Y0, Y0
	LEAQ      (R8)(BX*2), R11
	MOVQ      R10, CX

term:
	MOVL   -4(R9)(CX*4), DX
	VPADDW (R11)(DX*2), Y0, Y0
	DECQ   CX
	JNZ    term

	VMOVDQU      Y0, scoring_scores(DI)(BX*2)
	VPCMPGTW     Y0, Y13, Y0
	VPOR         Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSWB    X1, X0, X0
	VPMOVMSKB    X0, DX
	XORL         $0xffff, DX
	SHLQ         $16, AX
	ORQ          DX, AX
	TESTQ        BX, BX
	JNZ          block

	VZEROUPPER
	MOVQ AX, ret+40(FP)
	RET
