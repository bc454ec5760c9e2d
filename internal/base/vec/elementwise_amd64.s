//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// laneNumbers is 0 to 15. Compared with a count, it gives the mask of that many lanes.
DATA ·laneNumbers+0(SB)/8, $0x0000000100000000
DATA ·laneNumbers+8(SB)/8, $0x0000000300000002
DATA ·laneNumbers+16(SB)/8, $0x0000000500000004
DATA ·laneNumbers+24(SB)/8, $0x0000000700000006
DATA ·laneNumbers+32(SB)/8, $0x0000000900000008
DATA ·laneNumbers+40(SB)/8, $0x0000000b0000000a
DATA ·laneNumbers+48(SB)/8, $0x0000000d0000000c
DATA ·laneNumbers+56(SB)/8, $0x0000000f0000000e
GLOBL ·laneNumbers(SB), RODATA|NOPTR, $64

// A kernel here is a body between EACH and NEXT, which runs on eight values at a
// time from index AX while CX are left. Its loads go through the mask in Y15, so
// the last few values get the same arithmetic as all the others.

#define EACH \
	XORQ         AX, AX; \
	VPCMPEQD     Y15, Y15, Y15; \
test: \
	CMPQ         CX, $8; \
	JLT          tail; \
body:

#define NEXT \
	ADDQ         $8, AX; \
	SUBQ         $8, CX; \
	JMP          test; \
tail: \
	TESTQ        CX, CX; \
	JLE          done; \
	VMOVQ        CX, X15; \
	VPBROADCASTD X15, Y15; \
	VPCMPGTD     ·laneNumbers(SB), Y15, Y15; \
	JMP          body; \
done: \
	VZEROUPPER; \
	RET

#define LOAD(p, y) VMASKMOVPS (p)(AX*4), Y15, y

// A masked store is slow on many processors, so a full register avoids it.
#define STORE(y, p) \
	CMPQ       CX, $8; \
	JGE        3(PC); \
	VMASKMOVPS y, Y15, (p)(AX*4); \
	JMP        2(PC); \
	VMOVUPS    y, (p)(AX*4)

#define SPLAT(bits, x, y) \
	MOVL         $bits, DX; \
	VMOVD        DX, x; \
	VPBROADCASTD x, y

// func addScaledSIMD(dst, x []float32, scale float32)
TEXT ·addScaledSIMD(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSS scale+48(FP), Y2
	EACH
	LOAD(DI, Y0)
	LOAD(SI, Y1)
	VFMADD231PS  Y1, Y2, Y0
	STORE(Y0, DI)
	NEXT

// func addProductSIMD(dst, a, b []float32)
TEXT ·addProductSIMD(SB), NOSPLIT, $0-72
	MOVQ        dst_base+0(FP), DI
	MOVQ        dst_len+8(FP), CX
	MOVQ        a_base+24(FP), SI
	MOVQ        b_base+48(FP), BX
	EACH
	LOAD(DI, Y0)
	LOAD(SI, Y1)
	LOAD(BX, Y2)
	VFMADD231PS Y1, Y2, Y0
	STORE(Y0, DI)
	NEXT

// func keepWhereSIMD(dst, y []float32)
TEXT ·keepWhereSIMD(SB), NOSPLIT, $0-48
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   y_base+24(FP), SI
	VXORPS Y2, Y2, Y2
	EACH
	LOAD(DI, Y0)
	LOAD(SI, Y1)
	VCMPPS $1, Y1, Y2, Y1 // 0 < y
	VANDPS Y1, Y0, Y0
	STORE(Y0, DI)
	NEXT

// exp(−x) is 2ⁿ·2ᶠ, with n the integer nearest to −x·log₂e. The first factor is
// added to the exponent bits; the second is its Taylor polynomial of degree 5.
//
// func sigmoidSIMD(dst, x []float32)
TEXT ·sigmoidSIMD(SB), NOSPLIT, $0-48
	MOVQ        dst_base+0(FP), DI
	MOVQ        dst_len+8(FP), CX
	MOVQ        x_base+24(FP), SI
	SPLAT(0x41f00000, X4, Y4)   // sigmoidLimit
	SPLAT(0xc1f00000, X5, Y5)   // −sigmoidLimit
	SPLAT(0xbfb8aa3b, X6, Y6)   // −log₂e
	SPLAT(0x3f800000, X7, Y7)   // 1
	SPLAT(0x3f317218, X8, Y8)   // ln 2
	SPLAT(0x3e75fdf0, X9, Y9)   // (ln 2)²/2!
	SPLAT(0x3d635847, X10, Y10) // (ln 2)³/3!
	SPLAT(0x3c1d955b, X11, Y11) // (ln 2)⁴/4!
	SPLAT(0x3aaec3ff, X12, Y12) // (ln 2)⁵/5!
	EACH
	LOAD(SI, Y0)
	VMINPS      Y0, Y4, Y0
	VMAXPS      Y0, Y5, Y0
	VMULPS      Y6, Y0, Y0
	VCVTPS2DQ   Y0, Y1
	VCVTDQ2PS   Y1, Y2
	VSUBPS      Y2, Y0, Y0
	VMOVAPS     Y12, Y2
	VFMADD213PS Y11, Y0, Y2
	VFMADD213PS Y10, Y0, Y2
	VFMADD213PS Y9, Y0, Y2
	VFMADD213PS Y8, Y0, Y2
	VFMADD213PS Y7, Y0, Y2
	VPSLLD      $23, Y1, Y1
	VPADDD      Y1, Y2, Y2
	VADDPS      Y7, Y2, Y2
	VDIVPS      Y2, Y7, Y0
	STORE(Y0, DI)
	NEXT

// func absDiffGradSIMD(da, db, a, b, grad []float32)
TEXT ·absDiffGradSIMD(SB), NOSPLIT, $0-120
	MOVQ   da_base+0(FP), DI
	MOVQ   da_len+8(FP), CX
	MOVQ   db_base+24(FP), R8
	MOVQ   a_base+48(FP), SI
	MOVQ   b_base+72(FP), BX
	MOVQ   grad_base+96(FP), R9
	SPLAT(0x80000000, X4, Y4)
	EACH
	LOAD(SI, Y0)
	LOAD(BX, Y1)
	LOAD(R9, Y2)
	VCMPPS $4, Y1, Y0, Y3 // a ≠ b
	VSUBPS Y1, Y0, Y0
	VANDPS Y4, Y0, Y0
	VXORPS Y0, Y2, Y2
	VANDPS Y3, Y2, Y2
	LOAD(DI, Y0)
	VADDPS Y2, Y0, Y0
	STORE(Y0, DI)
	LOAD(R8, Y1)
	VSUBPS Y2, Y1, Y1
	STORE(Y1, R8)
	NEXT

// The length of dst is a multiple of eight, for bytes have no masked load.
//
// func widenSIMD(dst []float32, src []byte, scale float32)
TEXT ·widenSIMD(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         src_base+24(FP), SI
	VBROADCASTSS scale+48(FP), Y1
	XORQ         AX, AX
	JMP          test

register:
	VPMOVSXBD (SI)(AX*1), Y0
	VCVTDQ2PS Y0, Y0
	VMULPS    Y1, Y0, Y0
	VMOVUPS   Y0, (DI)(AX*4)
	ADDQ      $8, AX

test:
	CMPQ AX, CX
	JLT  register
	VZEROUPPER
	RET

// func adamSIMD(weights, mean, square, grad []float32, step AdamStep)
TEXT ·adamSIMD(SB), NOSPLIT, $0-120
	MOVQ         weights_base+0(FP), DI
	MOVQ         weights_len+8(FP), CX
	MOVQ         mean_base+24(FP), R8
	MOVQ         square_base+48(FP), R9
	MOVQ         grad_base+72(FP), SI
	VBROADCASTSS step_MeanGain+96(FP), Y8
	VBROADCASTSS step_SquareGain+100(FP), Y9
	VBROADCASTSS step_Rate+104(FP), Y10
	VBROADCASTSS step_Epsilon+108(FP), Y11
	VBROADCASTSS step_Keep+112(FP), Y12
	VBROADCASTSS step_Scale+116(FP), Y13
	SPLAT(0x24e69595, X14, Y14) // adamFloor
	EACH
	LOAD(SI, Y0)
	LOAD(R8, Y1)
	LOAD(R9, Y2)
	LOAD(DI, Y3)
	VFMADD213PS  Y14, Y13, Y0
	VSUBPS       Y1, Y0, Y4
	VFMADD231PS  Y8, Y4, Y1
	VFMSUB213PS  Y2, Y0, Y0
	VFMADD231PS  Y9, Y0, Y2
	VSQRTPS      Y2, Y4
	VADDPS       Y11, Y4, Y4
	VDIVPS       Y4, Y1, Y4
	VMULPS       Y12, Y3, Y3
	VFNMADD231PS Y10, Y4, Y3
	STORE(Y1, R8)
	STORE(Y2, R9)
	STORE(Y3, DI)
	NEXT
