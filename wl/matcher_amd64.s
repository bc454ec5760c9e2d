//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA lanes<>+0(SB)/8, $0x0000000100000000
DATA lanes<>+8(SB)/8, $0x0000000300000002
DATA lanes<>+16(SB)/8, $0x0000000500000004
DATA lanes<>+24(SB)/8, $0x0000000700000006
GLOBL lanes<>(SB), RODATA|NOPTR, $32

#define SPREAD(value, X, Y) \
	MOVL         value, AX; \
	VMOVD        AX, X;     \
	VPBROADCASTD X, Y

// ADD adds the lanes of Y1 whose pair of parts, in Y0, is the given one.
#define ADD(pair, sum) \
	VPCMPEQD pair, Y0, Y2; \
	VPAND    Y1, Y2, Y2;   \
	VPADDD   Y2, sum, sum

// Eight bins at a time. Lanes beyond the end load as 0, which adds nothing.
//
// func excessSIMD(h Histogram, table *binTable, multiplier uint32, sums *packedSums)
TEXT ·excessSIMD(SB), NOSPLIT, $0-48
	MOVQ h_base+0(FP), SI
	MOVQ h_len+8(FP), CX
	MOVQ table+24(FP), BX
	MOVQ sums+40(FP), DI

	MOVL multiplier+32(FP), DX
	SPREAD(DX, X8, Y8)
	SPREAD($const_maxCount, X9, Y9)
	SPREAD($1, X11, Y11)
	VPXOR  Y10, Y10, Y10
	VPADDD Y11, Y11, Y12
	VPXOR  Y5, Y5, Y5
	VPXOR  Y6, Y6, Y6
	VPXOR  Y7, Y7, Y7
	JMP    more

bins:
	SPREAD(CX, X1, Y1)
	VPCMPGTD   lanes<>(SB), Y1, Y1
	VPMASKMOVD (SI), Y1, Y0                  // b
	VPSRLD     $const_countBits, Y0, Y2
	VPMULLD    Y8, Y2, Y2
	VPSRLD     $(32-const_tableBits), Y2, Y2
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y1, (BX)(Y2*4), Y3            // q

	VPXOR    Y0, Y3, Y2
	VPSRLD   $const_countBits, Y2, Y2
	VPCMPEQD Y10, Y2, Y2
	VPMINUD  Y0, Y3, Y3
	VPAND    Y9, Y3, Y3
	VPAND    Y2, Y3, Y3                      // shared
	VPAND    Y9, Y0, Y1
	VPSUBD   Y3, Y1, Y1
	VPSUBD   Y3, Y1, Y1                      // the excess

	VPSRLD  $(const_hashBits+const_countBits), Y0, Y0
	VPAND   Y11, Y0, Y2
	VPSLLD  $4, Y2, Y2
	VPSLLVD Y2, Y1, Y1
	VPSRLD  $1, Y0, Y0
	ADD(Y10, Y5)
	ADD(Y11, Y6)
	ADD(Y12, Y7)
	ADDQ    $32, SI
	SUBQ    $8, CX

more:
	TESTQ CX, CX
	JG    bins

	VPHADDD      Y6, Y5, Y5
	VPHADDD      Y10, Y7, Y7
	VPHADDD      Y7, Y5, Y5
	VEXTRACTI128 $1, Y5, X6
	VPADDD       X6, X5, X5
	VMOVDQU      X5, (DI)
	VZEROUPPER
	RET
