//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These kernels keep the number of the entry in AX, the number of entries in CX
// and the bytes in a row, a multiple of 32, in DX.

// ROW sets row to the address of entry AX of the Rows that rows points to.
#define ROW(rows, row) \
	MOVQ  Rows_Index(rows), row; \
	MOVL  (row)(AX*4), row; \
	CMPQ  row, Matrix_Rows(rows); \
	JCC   done; \
	IMULQ Matrix_Stride(rows), row; \
	SHLQ  $2, row; \
	ADDQ  Matrix_Data(rows), row

#define START(rows) \
	MOVQ Matrix_Cols(rows), DX; \
	SHLQ $2, DX; \
	XORQ AX, AX

// func scatterSIMD(dst, src *Rows, weights []float32) (inRange bool)
TEXT ·scatterSIMD(SB), NOSPLIT, $0-41
	MOVQ dst+0(FP), R8
	MOVQ src+8(FP), R9
	MOVQ weights_base+16(FP), R11
	MOVQ weights_len+24(FP), CX
	START(R8)

entry:
	CMPQ         AX, CX
	JEQ          done
	ROW(R8, DI)
	ROW(R9, SI)
	VBROADCASTSS (R11)(AX*4), Y0
	XORQ         BX, BX

register:
	VMOVUPS     (DI)(BX*1), Y1
	VFMADD231PS (SI)(BX*1), Y0, Y1
	VMOVUPS     Y1, (DI)(BX*1)
	ADDQ        $32, BX
	CMPQ        BX, DX
	JLT         register
	INCQ        AX
	JMP         entry

done:
	CMPQ  AX, CX
	SETEQ inRange+40(FP)
	VZEROUPPER
	RET

// func scatterProductSIMD(dst, a, b *Rows, weights []float32) (inRange bool)
TEXT ·scatterProductSIMD(SB), NOSPLIT, $0-49
	MOVQ dst+0(FP), R8
	MOVQ a+8(FP), R9
	MOVQ b+16(FP), R10
	MOVQ weights_base+24(FP), R11
	MOVQ weights_len+32(FP), CX
	START(R8)

entry:
	CMPQ         AX, CX
	JEQ          done
	ROW(R8, DI)
	ROW(R9, SI)
	ROW(R10, R12)
	VBROADCASTSS (R11)(AX*4), Y0
	XORQ         BX, BX

register:
	VMULPS      (SI)(BX*1), Y0, Y2
	VMOVUPS     (DI)(BX*1), Y1
	VFMADD231PS (R12)(BX*1), Y2, Y1
	VMOVUPS     Y1, (DI)(BX*1)
	ADDQ        $32, BX
	CMPQ        BX, DX
	JLT         register
	INCQ        AX
	JMP         entry

done:
	CMPQ  AX, CX
	SETEQ inRange+48(FP)
	VZEROUPPER
	RET

// func dotsSIMD(a, b *Rows, dst []float32) (inRange bool)
TEXT ·dotsSIMD(SB), NOSPLIT, $0-41
	MOVQ a+0(FP), R8
	MOVQ b+8(FP), R9
	MOVQ dst_base+16(FP), R11
	MOVQ dst_len+24(FP), CX
	START(R8)

entry:
	CMPQ   AX, CX
	JEQ    done
	ROW(R8, DI)
	ROW(R9, SI)
	VXORPS Y0, Y0, Y0
	XORQ   BX, BX

register:
	VMOVUPS      (DI)(BX*1), Y1
	VFMADD231PS  (SI)(BX*1), Y1, Y0
	ADDQ         $32, BX
	CMPQ         BX, DX
	JLT          register
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VADDSS       (R11)(AX*4), X0, X0
	VMOVSS       X0, (R11)(AX*4)
	INCQ         AX
	JMP          entry

done:
	CMPQ  AX, CX
	SETEQ inRange+40(FP)
	VZEROUPPER
	RET

// func absDiffSIMD(dst *Matrix, a, b *Rows) (inRange bool)
TEXT ·absDiffSIMD(SB), NOSPLIT, $0-25
	MOVQ     dst+0(FP), R8
	MOVQ     a+8(FP), R9
	MOVQ     b+16(FP), R10
	MOVQ     Matrix_Data(R8), DI
	MOVQ     Matrix_Rows(R8), CX
	MOVQ     Matrix_Stride(R8), R11
	VPCMPEQD Y0, Y0, Y0
	VPSRLD   $1, Y0, Y0 // all bits but the sign
	START(R8)

entry:
	CMPQ AX, CX
	JEQ  done
	ROW(R9, SI)
	ROW(R10, R12)
	XORQ BX, BX

register:
	VMOVUPS (SI)(BX*1), Y1
	VSUBPS  (R12)(BX*1), Y1, Y1
	VANDPS  Y0, Y1, Y1
	VMOVUPS Y1, (DI)(BX*1)
	ADDQ    $32, BX
	CMPQ    BX, DX
	JLT     register
	LEAQ    (DI)(R11*4), DI
	INCQ    AX
	JMP     entry

done:
	CMPQ  AX, CX
	SETEQ inRange+24(FP)
	VZEROUPPER
	RET
