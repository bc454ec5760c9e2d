//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "opcodes_arm64.h"

// These kernels keep the number of entries that are left in R0, and the values in a
// row, a multiple of eight, in R1. The fields of up to three Rows stay in registers.

// OPEN loads the fields of the Rows that R2 points to.
#define OPEN(data, rows, stride, index) \
	MOVD Matrix_Data(R2), data;     \
	MOVD Matrix_Rows(R2), rows;     \
	MOVD Matrix_Cols(R2), R1;       \
	MOVD Matrix_Stride(R2), stride; \
	MOVD Rows_Index(R2), index;     \
	LSL  $2, stride

// NEXT sets row to the address of the next entry of such a Rows.
#define NEXT(data, rows, stride, index, row) \
	MOVW.P 4(index), row; \
	CMP    rows, row;     \
	BHS    done;          \
	MADD   stride, data, row, row

// func scatterSIMD(dst, src *Rows, weights []float32) (inRange bool)
TEXT ·scatterSIMD(SB), NOSPLIT, $0-41
	MOVD dst+0(FP), R2
	OPEN(R8, R9, R10, R11)
	MOVD src+8(FP), R2
	OPEN(R12, R13, R14, R15)
	MOVD weights_base+16(FP), R3
	MOVD weights_len+24(FP), R0
	CBZ  R0, done

entry:
	NEXT(R8, R9, R10, R11, R4)
	NEXT(R12, R13, R14, R15, R5)
	VLD1R.P 4(R3), [V16.S4]
	MOVD    R1, R2

eight:
	FLDPQ   (R4), (F0, F1)
	FLDPQ.P 32(R5), (F2, F3)
	VFMLA   V16.S4, V2.S4, V0.S4
	VFMLA   V16.S4, V3.S4, V1.S4
	FSTPQ.P (F0, F1), 32(R4)
	SUBS    $8, R2
	BGT     eight
	SUBS    $1, R0
	BNE     entry

done:
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, inRange+40(FP)
	RET

// func scatterProductSIMD(dst, a, b *Rows, weights []float32) (inRange bool)
TEXT ·scatterProductSIMD(SB), NOSPLIT, $0-49
	MOVD dst+0(FP), R2
	OPEN(R8, R9, R10, R11)
	MOVD a+8(FP), R2
	OPEN(R12, R13, R14, R15)
	MOVD b+16(FP), R2
	OPEN(R19, R20, R21, R22)
	MOVD weights_base+24(FP), R3
	MOVD weights_len+32(FP), R0
	CBZ  R0, done

entry:
	NEXT(R8, R9, R10, R11, R4)
	NEXT(R12, R13, R14, R15, R5)
	NEXT(R19, R20, R21, R22, R6)
	VLD1R.P 4(R3), [V16.S4]
	MOVD    R1, R2

eight:
	FLDPQ   (R4), (F0, F1)
	FLDPQ.P 32(R5), (F2, F3)
	FLDPQ.P 32(R6), (F4, F5)
	VFMUL(16, 2, 2)
	VFMUL(16, 3, 3)
	VFMLA   V4.S4, V2.S4, V0.S4
	VFMLA   V5.S4, V3.S4, V1.S4
	FSTPQ.P (F0, F1), 32(R4)
	SUBS    $8, R2
	BGT     eight
	SUBS    $1, R0
	BNE     entry

done:
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, inRange+48(FP)
	RET

// There are eight partial sums, as with AVX2. Rows are short, so it is the sums of
// successive entries that overlap in the pipeline.
//
// func dotsSIMD(a, b *Rows, dst []float32) (inRange bool)
TEXT ·dotsSIMD(SB), NOSPLIT, $0-41
	MOVD a+0(FP), R2
	OPEN(R8, R9, R10, R11)
	MOVD b+8(FP), R2
	OPEN(R12, R13, R14, R15)
	MOVD dst_base+16(FP), R3
	MOVD dst_len+24(FP), R0
	CBZ  R0, done

entry:
	NEXT(R8, R9, R10, R11, R4)
	NEXT(R12, R13, R14, R15, R5)
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	MOVD  R1, R2

eight:
	FLDPQ.P 32(R4), (F2, F3)
	FLDPQ.P 32(R5), (F4, F5)
	VFMLA   V4.S4, V2.S4, V0.S4
	VFMLA   V5.S4, V3.S4, V1.S4
	SUBS    $8, R2
	BGT     eight
	VFADD(1, 0, 0)
	VFADDP(0, 0, 0)
	VFADDP(0, 0, 0)
	FMOVS   (R3), F1
	FADDS   F1, F0
	FMOVS.P F0, 4(R3)
	SUBS    $1, R0
	BNE     entry

done:
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, inRange+40(FP)
	RET

// func absDiffSIMD(dst *Matrix, a, b *Rows) (inRange bool)
TEXT ·absDiffSIMD(SB), NOSPLIT, $0-25
	MOVD a+8(FP), R2
	OPEN(R8, R9, R10, R11)
	MOVD b+16(FP), R2
	OPEN(R12, R13, R14, R15)
	MOVD dst+0(FP), R2
	MOVD Matrix_Data(R2), R3
	MOVD Matrix_Rows(R2), R0
	MOVD Matrix_Stride(R2), R6
	SUB  R1, R6 // the gap between rows
	CBZ  R0, done

entry:
	NEXT(R8, R9, R10, R11, R4)
	NEXT(R12, R13, R14, R15, R5)
	MOVD R1, R2

eight:
	FLDPQ.P 32(R4), (F0, F1)
	FLDPQ.P 32(R5), (F2, F3)
	VFABD(2, 0, 0)
	VFABD(3, 1, 1)
	FSTPQ.P (F0, F1), 32(R3)
	SUBS    $8, R2
	BGT     eight
	ADD     R6<<2, R3
	SUBS    $1, R0
	BNE     entry

done:
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, inRange+24(FP)
	RET
