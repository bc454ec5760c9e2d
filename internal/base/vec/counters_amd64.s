//go:build !purego

#include "textflag.h"

#define LOAD(from, a, b, c, d) \
	VMOVDQU (from), a;   \
	VMOVDQU 32(from), b; \
	VMOVDQU 64(from), c; \
	VMOVDQU 96(from), d

#define STORE(a, b, c, d, to) \
	VMOVDQU a, (to);   \
	VMOVDQU b, 32(to); \
	VMOVDQU c, 64(to); \
	VMOVDQU d, 96(to)

// func extremesSIMD(low, high *[128]byte, rows []byte)
TEXT ·extremesSIMD(SB), NOSPLIT, $0-40
	MOVQ low+0(FP), AX
	MOVQ high+8(FP), BX
	MOVQ rows_base+16(FP), SI
	MOVQ rows_len+24(FP), CX
	LOAD(AX, Y4, Y5, Y6, Y7)
	LOAD(BX, Y8, Y9, Y10, Y11)
	JMP  test

row:
	LOAD(SI, Y0, Y1, Y2, Y3)
	VPMINUB Y0, Y4, Y4
	VPMINUB Y1, Y5, Y5
	VPMINUB Y2, Y6, Y6
	VPMINUB Y3, Y7, Y7
	VPMAXUB Y0, Y8, Y8
	VPMAXUB Y1, Y9, Y9
	VPMAXUB Y2, Y10, Y10
	VPMAXUB Y3, Y11, Y11
	ADDQ    $128, SI

test:
	SUBQ $128, CX
	JGE  row
	STORE(Y4, Y5, Y6, Y7, AX)
	STORE(Y8, Y9, Y10, Y11, BX)
	VZEROUPPER
	RET

// func addNibblesSIMD(dst, nibbles []byte, base *[128]byte)
TEXT ·addNibblesSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         nibbles_base+24(FP), SI
	MOVQ         base+48(FP), AX
	LOAD(AX, Y4, Y5, Y6, Y7)
	MOVL         $15, BX
	VMOVD        BX, X8
	VPBROADCASTB X8, Y8
	JMP          test

row:
	PREFETCHT0 1024(SI)
	VMOVDQU    (SI), Y0
	VMOVDQU    32(SI), Y1
	VPSRLW     $4, Y0, Y2
	VPSRLW     $4, Y1, Y3
	VPAND      Y8, Y0, Y0
	VPAND      Y8, Y1, Y1
	VPAND      Y8, Y2, Y2
	VPAND      Y8, Y3, Y3
	VPADDB     Y4, Y0, Y0
	VPADDB     Y5, Y1, Y1
	VPADDB     Y6, Y2, Y2
	VPADDB     Y7, Y3, Y3
	STORE(Y0, Y1, Y2, Y3, DI)
	ADDQ       $64, SI
	ADDQ       $128, DI

test:
	SUBQ $128, CX
	JGE  row
	VZEROUPPER
	RET

// MOVE sets q to a quarter of the query as nibbles, and adds the length of the move to Y7.
#define MOVE(at, q, w) \
	VMOVDQU  at(DX), Y0     \
	VPSUBUSB at(AX), Y0, q  \
	VPMINUB  Y6, q, q       \
	VPADDB   at(AX), q, Y1  \
	VPSADBW  Y0, Y1, Y1     \
	VPMULUDQ w, Y1, Y1      \
	VPADDQ   Y1, Y7, Y7

#define WEIGH(x, q, w) \
	VPAND    Y6, x, x \
	VPSADBW  q, x, x  \
	VPMULUDQ w, x, x

// func nibbleSADSIMD(out []uint32, nibbles []byte, base, query *[128]byte, weights *SADWeights)
TEXT ·nibbleSADSIMD(SB), NOSPLIT, $0-72
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         nibbles_base+24(FP), SI
	MOVQ         base+48(FP), AX
	MOVQ         query+56(FP), DX
	MOVQ         weights+64(FP), BX
	LOAD(BX, Y12, Y13, Y14, Y15)
	MOVL         $15, BX
	VMOVD        BX, X6
	VPBROADCASTB X6, Y6
	VPXOR        Y7, Y7, Y7
	MOVE(0, Y8, Y12)
	MOVE(32, Y9, Y13)
	MOVE(64, Y10, Y14)
	MOVE(96, Y11, Y15)
	JMP          test

row:
	PREFETCHT0   1024(SI)
	PREFETCHT1   3072(SI)
	VMOVDQU      (SI), Y0
	VMOVDQU      32(SI), Y1
	VPSRLW       $4, Y0, Y2
	VPSRLW       $4, Y1, Y3
	WEIGH(Y0, Y8, Y12)
	WEIGH(Y1, Y9, Y13)
	WEIGH(Y2, Y10, Y14)
	WEIGH(Y3, Y11, Y15)
	VPADDQ       Y7, Y0, Y0
	VPADDQ       Y3, Y2, Y2
	VPADDQ       Y1, Y0, Y0
	VPADDQ       Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDQ       X1, X0, X0
	VPSHUFD      $0x0e, X0, X1
	VPADDQ       X1, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $64, SI
	ADDQ         $4, DI

test:
	DECQ CX
	JGE  row
	VZEROUPPER
	RET
