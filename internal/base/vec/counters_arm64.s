//go:build !purego

#include "textflag.h"
#include "opcodes_arm64.h"

// A vector of 128 counters fills eight registers.

#define LOAD(from, a, b, c, d, e, f, g, h) \
	FLDPQ (from), (a, b);   \
	FLDPQ 32(from), (c, d); \
	FLDPQ 64(from), (e, f); \
	FLDPQ 96(from), (g, h)

#define STORE(a, b, c, d, e, f, g, h, to) \
	FSTPQ (a, b), (to);   \
	FSTPQ (c, d), 32(to); \
	FSTPQ (e, f), 64(to); \
	FSTPQ (g, h), 96(to)

#define TAKE_IN(x, low, high) \
	VUMIN x.B16, low.B16, low.B16; \
	VUMAX x.B16, high.B16, high.B16

// func extremesSIMD(low, high *[128]byte, rows []byte)
TEXT ·extremesSIMD(SB), NOSPLIT, $0-40
	MOVD low+0(FP), R0
	MOVD high+8(FP), R1
	MOVD rows_base+16(FP), R2
	MOVD rows_len+24(FP), R3
	LOAD(R0, F16, F17, F18, F19, F20, F21, F22, F23)
	LOAD(R1, F24, F25, F26, F27, F28, F29, F30, F31)
	B    test

row:
	LOAD(R2, F0, F1, F2, F3, F4, F5, F6, F7)
	TAKE_IN(V0, V16, V24)
	TAKE_IN(V1, V17, V25)
	TAKE_IN(V2, V18, V26)
	TAKE_IN(V3, V19, V27)
	TAKE_IN(V4, V20, V28)
	TAKE_IN(V5, V21, V29)
	TAKE_IN(V6, V22, V30)
	TAKE_IN(V7, V23, V31)
	ADD $128, R2

test:
	SUBS $128, R3
	BGE  row
	STORE(F16, F17, F18, F19, F20, F21, F22, F23, R0)
	STORE(F24, F25, F26, F27, F28, F29, F30, F31, R1)
	RET

// EACH applies op to each of V0-V7, in place, and the same part of the vector in V16-V23.
#define EACH(op) \
	op(16, 0, 0); op(17, 1, 1); op(18, 2, 2); op(19, 3, 3); \
	op(20, 4, 4); op(21, 5, 5); op(22, 6, 6); op(23, 7, 7)

#define SPLIT(low, high) \
	VUSHR $4, low.B16, high.B16; \
	VAND  V28.B16, low.B16, low.B16

// UNPACK takes the next vector of nibbles from R2 into V0-V7. Each byte of V28 is 15.
#define UNPACK \
	PRFM  1024(R2), PLDL1KEEP; \
	FLDPQ (R2), (F0, F1);      \
	FLDPQ 32(R2), (F2, F3);    \
	ADD   $64, R2;             \
	SPLIT(V0, V4);             \
	SPLIT(V1, V5);             \
	SPLIT(V2, V6);             \
	SPLIT(V3, V7)

// func addNibblesSIMD(dst, nibbles []byte, base *[128]byte)
TEXT ·addNibblesSIMD(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  nibbles_base+24(FP), R2
	MOVD  base+48(FP), R3
	LOAD(R3, F16, F17, F18, F19, F20, F21, F22, F23)
	VMOVI $15, V28.B16
	B     test

row:
	UNPACK
	EACH(VADD_B)
	STORE(F0, F1, F2, F3, F4, F5, F6, F7, R0)
	ADD $128, R0

test:
	SUBS $128, R1
	BGE  row
	RET

// NEON has no sum of absolute differences. So pairwise additions bring the differences
// in two registers down to one 32-bit lane for each run of eight, where it is weighed.

// LOAD_WEIGHTS sets V24-V27 to the low halves of the weights.
#define LOAD_WEIGHTS(from) \
	LOAD(from, F0, F1, F2, F3, F4, F5, F6, F7); \
	VUZP1 V1.S4, V0.S4, V24.S4;                 \
	VUZP1 V3.S4, V2.S4, V25.S4;                 \
	VUZP1 V5.S4, V4.S4, V26.S4;                 \
	VUZP1 V7.S4, V6.S4, V27.S4

// BYTE_RUNS sets a to the sums of the four runs in a and b.
#define BYTE_RUNS(a, b) \
	VUADDLP_B(a, a);  \
	VUADDLP_B(b, b);  \
	VADDP_H(b, a, a); \
	VUADDLP_H(a, a)

// NIBBLE_RUNS saves a step, since the sum of two nibbles fits a byte.
#define NIBBLE_RUNS(a, b) \
	VADDP_B(b, a, a); \
	VUADDLP_B(a, a);  \
	VUADDLP_H(a, a)

// WEIGH sets sum to four numbers that add up to the weighted sum of V0-V7.
#define WEIGH(RUNS, sum) \
	RUNS(0, 1); RUNS(2, 3); RUNS(4, 5); RUNS(6, 7); \
	VMUL_S(24, 0, sum);                             \
	VMLA_S(25, 2, sum);                             \
	VMLA_S(26, 4, sum);                             \
	VMLA_S(27, 6, sum)

// func weightedSADSIMD(out []uint32, rows []byte, query *[128]byte, weights *SADWeights)
TEXT ·weightedSADSIMD(SB), NOSPLIT, $0-64
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD query+48(FP), R3
	MOVD weights+56(FP), R4
	LOAD(R3, F16, F17, F18, F19, F20, F21, F22, F23)
	LOAD_WEIGHTS(R4)
	B    test

row:
	PRFM    2048(R2), PLDL1KEEP
	PRFM    2112(R2), PLDL1KEEP
	LOAD(R2, F0, F1, F2, F3, F4, F5, F6, F7)
	ADD     $128, R2
	EACH(VUABD_B)
	WEIGH(BYTE_RUNS, 0)
	VADDV   V0.S4, V0
	FMOVS.P F0, 4(R0)

test:
	SUBS $1, R1
	BGE  row
	RET

// MOVE turns a part q of the query into the nearest nibbles over base, and sets length
// to how far that is from the query.
#define MOVE(q, base, length) \
	VUABD_B(base, q, 8);  \
	VUQSUB_B(base, q, q); \
	VUMIN_B(28, q, q);    \
	VUQSUB_B(q, 8, length)

// func nibbleSADSIMD(out []uint32, nibbles []byte, base, query *[128]byte, weights *SADWeights)
TEXT ·nibbleSADSIMD(SB), NOSPLIT, $0-72
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R1
	MOVD  nibbles_base+24(FP), R2
	MOVD  base+48(FP), R3
	MOVD  query+56(FP), R4
	MOVD  weights+64(FP), R5
	VMOVI $15, V28.B16
	LOAD_WEIGHTS(R5)
	LOAD(R3, F0, F1, F2, F3, F4, F5, F6, F7)
	LOAD(R4, F16, F17, F18, F19, F20, F21, F22, F23)
	EACH(MOVE)
	WEIGH(BYTE_RUNS, 29)
	B     test

row:
	PRFM    3072(R2), PLDL2KEEP
	UNPACK
	EACH(VUABD_B)
	WEIGH(NIBBLE_RUNS, 0)
	VADD    V29.S4, V0.S4, V0.S4
	VADDV   V0.S4, V0
	FMOVS.P F0, 4(R0)

test:
	SUBS $1, R1
	BGE  row
	RET
