//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The NEON instructions that Go's assembler lacks. Operands are the numbers of
// registers, in Go's order. Beside each is what a disassembler shows.

#define NEON(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))

#define VMUL_S(m, n, d)  NEON(0x4ea09c00, m, n, d) // mul  d.4s, n.4s, m.4s
#define VUSHL_S(m, n, d) NEON(0x6ea04400, m, n, d) // ushl d.4s, n.4s, m.4s
#define VCMHS_S(m, n, d) NEON(0x6ea03c00, m, n, d) // cmhs d.4s, n.4s, m.4s

#define SPREAD(value, v) \
	MOVD $value, R4; \
	VDUP R4, v.S4

// NEON has no gather. LOOK_UP loads the bin in the slot that a lane of V1 names into a
// register of its own, so that the four loads do not wait for each other.
#define LOOK_UP(lane, bin) \
	VMOV  V1.S[lane], R4; \
	FMOVS (R2)(R4<<2), bin

// TALLY adds the lanes of V1 whose pair of parts, in V0, is the given one.
#define TALLY(pair, sum) \
	VCMEQ pair.S4, V0.S4, V2.S4;  \
	VAND  V1.B16, V2.B16, V2.B16; \
	VADD  V2.S4, sum.S4, sum.S4

// Four bins at a time, and the last few singly: the other lanes then load as 0, which adds nothing.
//
// func excessSIMD(h Histogram, table *binTable, multiplier uint32, sums *packedSums)
TEXT ·excessSIMD(SB), NOSPLIT, $0-48
	MOVD  h_base+0(FP), R0
	MOVD  h_len+8(FP), R1
	MOVD  table+24(FP), R2
	MOVWU multiplier+32(FP), R4
	MOVD  sums+40(FP), R3
	VDUP  R4, V16.S4
	SPREAD(const_maxCount, V17)
	SPREAD(16, V18)
	SPREAD(0, V20)
	SPREAD(1, V21)
	SPREAD(2, V22)
	VMOVI $0, V24.B16
	VMOVI $0, V25.B16
	VMOVI $0, V26.B16
	B     more

four:
	FMOVQ.P 16(R0), F0 // b
	SUB     $4, R1

bins:
	VUSHR $const_countBits, V0.S4, V1.S4
	VMUL_S(16, 1, 1)
	VUSHR $(32-const_tableBits), V1.S4, V1.S4
	LOOK_UP(0, F2)
	LOOK_UP(1, F3)
	LOOK_UP(2, F4)
	LOOK_UP(3, F5)
	VZIP1 V3.S4, V2.S4, V2.S4
	VZIP1 V5.S4, V4.S4, V4.S4
	VZIP1 V4.D2, V2.D2, V3.D2 // q

	VEOR  V0.B16, V3.B16, V2.B16
	VCMHS_S(2, 17, 2)             // all ones for the same feature
	VUMIN V0.S4, V3.S4, V3.S4
	VAND  V17.B16, V3.B16, V3.B16
	VAND  V2.B16, V3.B16, V3.B16  // shared
	VAND  V17.B16, V0.B16, V1.B16
	VSUB  V3.S4, V1.S4, V1.S4
	VSUB  V3.S4, V1.S4, V1.S4     // the excess

	VUSHR $(const_hashBits+const_countBits-4), V0.S4, V2.S4
	VAND  V18.B16, V2.B16, V2.B16 // 16 for an odd part
	VUSHL_S(2, 1, 1)
	VUSHR $(const_hashBits+const_countBits+1), V0.S4, V0.S4
	TALLY(V20, V24)
	TALLY(V21, V25)
	TALLY(V22, V26)

more:
	CMP     $4, R1
	BGE     four
	CBZ     R1, done
	FMOVS.P 4(R0), F0
	SUB     $1, R1
	B       bins

done:
	VADDP V25.S4, V24.S4, V24.S4
	VADDP V20.S4, V26.S4, V26.S4
	VADDP V26.S4, V24.S4, V24.S4
	FMOVQ F24, (R3)
	RET
