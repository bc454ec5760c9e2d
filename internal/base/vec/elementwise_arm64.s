//go:build !purego

#include "textflag.h"
#include "opcodes_arm64.h"

// A kernel here is a macro BODY(MOV, at) on the slices in R0-R4, which have R5 values.
// EACH runs it on sixteen values at a time, then on four, and then on one. Only the
// width of its loads and stores differs, so the last few values get the same
// arithmetic as all the others. The copies of a body use the same registers, which
// the processor renames.

#define ADVANCE(values) \
	ADD $(4*values), R0; \
	ADD $(4*values), R1; \
	ADD $(4*values), R2; \
	ADD $(4*values), R3; \
	ADD $(4*values), R4; \
	SUB $values, R5

#define EACH(BODY) \
	B    anySixteen; \
sixteen:                 \
	BODY(FMOVQ, 0);  \
	BODY(FMOVQ, 16); \
	BODY(FMOVQ, 32); \
	BODY(FMOVQ, 48); \
	ADVANCE(16);     \
anySixteen:              \
	CMP  $16, R5;    \
	BGE  sixteen;    \
	B    anyFour;    \
four:                    \
	BODY(FMOVQ, 0);  \
	ADVANCE(4);      \
anyFour:                 \
	CMP  $4, R5;     \
	BGE  four;       \
	B    anyOne;     \
one:                     \
	BODY(FMOVS, 0);  \
	ADVANCE(1);      \
anyOne:                  \
	CBNZ R5, one;    \
	RET

#define SPLAT(bits, v) \
	MOVD $bits, R6; \
	VDUP R6, v.S4

#define ADD_SCALED(MOV, at) \
	MOV   at(R0), F0;           \
	MOV   at(R1), F1;           \
	VFMLA V16.S4, V1.S4, V0.S4; \
	MOV   F0, at(R0)

// func addScaledSIMD(dst, x []float32, scale float32)
TEXT ·addScaledSIMD(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R5
	MOVD  x_base+24(FP), R1
	FMOVS scale+48(FP), F16
	VDUP  V16.S[0], V16.S4
	EACH(ADD_SCALED)

#define ADD_PRODUCT(MOV, at) \
	MOV   at(R0), F0;          \
	MOV   at(R1), F1;          \
	MOV   at(R2), F2;          \
	VFMLA V2.S4, V1.S4, V0.S4; \
	MOV   F0, at(R0)

// func addProductSIMD(dst, a, b []float32)
TEXT ·addProductSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R5
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	EACH(ADD_PRODUCT)

#define KEEP_WHERE(MOV, at) \
	MOV  at(R0), F0;             \
	MOV  at(R1), F1;             \
	VFCMGT_ZERO(1, 1);           \
	VAND V1.B16, V0.B16, V0.B16; \
	MOV  F0, at(R0)

// func keepWhereSIMD(dst, y []float32)
TEXT ·keepWhereSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R5
	MOVD y_base+24(FP), R1
	EACH(KEEP_WHERE)

// HORNER sets next to sum·V0 + coefficient.
#define HORNER(sum, coefficient, next) \
	VMOV  coefficient.B16, next.B16; \
	VFMLA V0.S4, sum.S4, next.S4

// exp(−x) is 2ⁿ·2ᶠ, with n the integer nearest to −x·log₂e. The first factor is
// added to the exponent bits; the second is its Taylor polynomial of degree 5.
#define SIGMOID(MOV, at) \
	MOV  at(R1), F0;          \
	VFMIN(16, 0, 0);          \
	VFMAX(17, 0, 0);          \
	VFMUL(18, 0, 0);          \
	VFCVTNS(0, 1);            \ // n
	VSCVTF(1, 2);             \
	VFSUB(2, 0, 0);           \ // f
	HORNER(V24, V23, V2);     \
	HORNER(V2, V22, V3);      \
	HORNER(V3, V21, V2);      \
	HORNER(V2, V20, V3);      \
	HORNER(V3, V19, V2);      \
	VSHL $23, V1.S4, V1.S4;   \
	VADD V1.S4, V2.S4, V2.S4; \
	VFADD(19, 2, 2);          \
	VFDIV(2, 19, 0);          \
	MOV  F0, at(R0)

// func sigmoidSIMD(dst, x []float32)
TEXT ·sigmoidSIMD(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R5
	MOVD x_base+24(FP), R1
	SPLAT(0x41f00000, V16) // sigmoidLimit
	SPLAT(0xc1f00000, V17) // −sigmoidLimit
	SPLAT(0xbfb8aa3b, V18) // −log₂e
	SPLAT(0x3f800000, V19) // 1
	SPLAT(0x3f317218, V20) // ln 2
	SPLAT(0x3e75fdf0, V21) // (ln 2)²/2!
	SPLAT(0x3d635847, V22) // (ln 2)³/3!
	SPLAT(0x3c1d955b, V23) // (ln 2)⁴/4!
	SPLAT(0x3aaec3ff, V24) // (ln 2)⁵/5!
	EACH(SIGMOID)

// The gradient takes the sign of a − b, or is 0 where they are equal.
#define ABS_DIFF_GRAD(MOV, at) \
	MOV  at(R2), F0;              \
	MOV  at(R3), F1;              \
	MOV  at(R4), F2;              \
	VFCMEQ(1, 0, 3);              \
	VFSUB(1, 0, 0);               \
	VAND V16.B16, V0.B16, V0.B16; \
	VEOR V0.B16, V2.B16, V2.B16;  \
	VBIC(3, 2, 2);                \
	MOV  at(R0), F0;              \
	VFADD(2, 0, 0);               \
	MOV  F0, at(R0);              \
	MOV  at(R1), F1;              \
	VFSUB(2, 1, 1);               \
	MOV  F1, at(R1)

// func absDiffGradSIMD(da, db, a, b, grad []float32)
TEXT ·absDiffGradSIMD(SB), NOSPLIT, $0-120
	MOVD da_base+0(FP), R0
	MOVD da_len+8(FP), R5
	MOVD db_base+24(FP), R1
	MOVD a_base+48(FP), R2
	MOVD b_base+72(FP), R3
	MOVD grad_base+96(FP), R4
	SPLAT(0x80000000, V16)
	EACH(ABS_DIFF_GRAD)

// The length of dst is a multiple of eight.
//
// func widenSIMD(dst []float32, src []byte, scale float32)
TEXT ·widenSIMD(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R5
	MOVD  src_base+24(FP), R1
	FMOVS scale+48(FP), F16
	VDUP  V16.S[0], V16.S4
	B     test

eight:
	FMOVD.P 8(R1), F2
	VSXTL_B(2, 2)
	VSXTL_H(2, 0)
	VSXTL2_H(2, 1)
	VSCVTF(0, 0)
	VSCVTF(1, 1)
	VFMUL(16, 0, 0)
	VFMUL(16, 1, 1)
	FSTPQ.P (F0, F1), 32(R0)

test:
	SUBS $8, R5
	BGE  eight
	RET

#define ADAM(MOV, at) \
	MOV   at(R0), F0;           \
	MOV   at(R1), F1;           \
	MOV   at(R2), F2;           \
	MOV   at(R3), F3;           \
	VMOV  V22.B16, V4.B16;      \
	VFMLA V21.S4, V3.S4, V4.S4; \ // g
	VFSUB(1, 4, 5);             \
	VFMLA V16.S4, V5.S4, V1.S4; \ // mean
	VMOV  V2.B16, V5.B16;       \
	VFMLS V4.S4, V4.S4, V5.S4;  \
	VFMLS V17.S4, V5.S4, V2.S4; \ // square
	VFSQRT(2, 5);               \
	VFADD(19, 5, 5);            \
	VFDIV(5, 1, 5);             \
	VFMUL(20, 0, 0);            \
	VFMLS V18.S4, V5.S4, V0.S4; \ // weight
	MOV   F1, at(R1);           \
	MOV   F2, at(R2);           \
	MOV   F0, at(R0)

// func adamSIMD(weights, mean, square, grad []float32, step AdamStep)
TEXT ·adamSIMD(SB), NOSPLIT, $0-120
	MOVD  weights_base+0(FP), R0
	MOVD  weights_len+8(FP), R5
	MOVD  mean_base+24(FP), R1
	MOVD  square_base+48(FP), R2
	MOVD  grad_base+72(FP), R3
	MOVD  $step_MeanGain+96(FP), R6
	VLD4R (R6), [V16.S4, V17.S4, V18.S4, V19.S4] // MeanGain, SquareGain, Rate, Epsilon
	MOVD  $step_Keep+112(FP), R6
	VLD2R (R6), [V20.S4, V21.S4]                 // Keep, Scale
	SPLAT(0x24e69595, V22)                       // adamFloor
	EACH(ADAM)
