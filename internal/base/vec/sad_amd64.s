//go:build !purego

#include "textflag.h"

// The query stays in Y8-Y11 and the weights in Y12-Y15. VPSADBW leaves the sum
// of each run of eight bytes in a 64-bit lane, where VPMULUDQ weighs it.
//
// func weightedSADSIMD(out []uint32, rows []byte, query *[128]byte, weights *SADWeights)
TEXT ·weightedSADSIMD(SB), NOSPLIT, $0-64
	MOVQ  out_base+0(FP), DI
	MOVQ  out_len+8(FP), CX
	MOVQ  rows_base+24(FP), SI
	MOVQ  query+48(FP), AX
	MOVQ  weights+56(FP), BX
	TESTQ CX, CX
	JZ    done

	VMOVDQU (AX), Y8
	VMOVDQU 32(AX), Y9
	VMOVDQU 64(AX), Y10
	VMOVDQU 96(AX), Y11
	VMOVDQU (BX), Y12
	VMOVDQU 32(BX), Y13
	VMOVDQU 64(BX), Y14
	VMOVDQU 96(BX), Y15

row:
	PREFETCHT0   2048(SI)
	PREFETCHT0   2112(SI)
	VPSADBW      (SI), Y8, Y0
	VPSADBW      32(SI), Y9, Y1
	VPSADBW      64(SI), Y10, Y2
	VPSADBW      96(SI), Y11, Y3
	VPMULUDQ     Y12, Y0, Y0
	VPMULUDQ     Y13, Y1, Y1
	VPMULUDQ     Y14, Y2, Y2
	VPMULUDQ     Y15, Y3, Y3
	VPADDQ       Y1, Y0, Y0
	VPADDQ       Y3, Y2, Y2
	VPADDQ       Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDQ       X1, X0, X0
	VPSHUFD      $0x0e, X0, X1
	VPADDQ       X1, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $128, SI
	ADDQ         $4, DI
	DECQ         CX
	JNZ          row
	VZEROUPPER

done:
	RET
