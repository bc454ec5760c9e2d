//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// CELL points reg at the cell whose offset is in field.
#define CELL(field, reg) \
	MOVL field, reg; \
	LEAQ (AX)(reg*2), reg

// PAIR sets p to the better way of giving arcs i and j to the messages x and y.
#define PAIR(xi, xj, yi, yj, p) \
	VPADDW  xi, yj, p; \
	VPADDW  xj, yi, Y14; \
	VPMAXSW Y14, p, p

// FREE finishes the arc at offset o: the message z takes one of the three other
// arcs, and a pair the rest. Y0 is the node's own gain, and Y1 its total.
#define FREE(o, pa, za, pb, zb, pc, zc) \
	VPADDW  za(R10)(BX*4), pa, Y2; \
	VPADDW  zb(R10)(BX*4), pb, Y3; \
	VPADDW  zc(R10)(BX*4), pc, Y4; \
	VPMAXSW Y3, Y2, Y2; \
	VPMAXSW Y4, Y2, Y2; \
	VPADDW  Y0, Y2, Y2; \
	VMOVDQU Y2, o(R12)(BX*4); \
	VPMAXSW Y2, Y15, Y15; \
	VPADDW  o(R11)(BX*4), Y2, Y2; \
	VPMAXSW Y2, Y1, Y1

// func passSIMD(t *tables, s *update, floor int32) int32
TEXT ·passSIMD(SB), NOSPLIT, $0-28
	MOVQ t+0(FP), DI
	MOVQ s+8(FP), SI
	MOVQ tables_cells(DI), AX
	CELL(update_in+0(SI), R8)
	CELL(update_in+4(SI), R9)
	CELL(update_in+8(SI), R10)
	CELL(update_reply(SI), R11)
	CELL(tables_work(DI), R12)
	CELL(update_nodeGain(SI), R13)
	CELL(tables_multiplier(DI), R14)
	CELL(update_total(SI), DX)
	MOVL tables_blocks(DI), CX
	SHLQ $5, CX
	XORL BX, BX                // the offset in a row, in bytes
	MOVL floor+16(FP), R15
	VMOVD R15, X15
	VPBROADCASTW X15, Y15      // the best so far

match:
	VMOVDQU 0(R8)(BX*4), Y0
	VMOVDQU 32(R8)(BX*4), Y1
	VMOVDQU 64(R8)(BX*4), Y2
	VMOVDQU 96(R8)(BX*4), Y3
	VMOVDQU 0(R9)(BX*4), Y4
	VMOVDQU 32(R9)(BX*4), Y5
	VMOVDQU 64(R9)(BX*4), Y6
	VMOVDQU 96(R9)(BX*4), Y7
	PAIR(Y0, Y1, Y4, Y5, Y8)
	PAIR(Y0, Y2, Y4, Y6, Y9)
	PAIR(Y0, Y3, Y4, Y7, Y10)
	PAIR(Y1, Y2, Y5, Y6, Y11)
	PAIR(Y1, Y3, Y5, Y7, Y12)
	PAIR(Y2, Y3, Y6, Y7, Y13)
	VMOVDQU (R13)(BX*1), Y0
	VPSUBW  (R14)(BX*1), Y0, Y0
	VMOVDQA Y0, Y1
	FREE(0, Y11, 96, Y12, 64, Y13, 32)
	FREE(32, Y9, 96, Y10, 64, Y13, 0)
	FREE(64, Y8, 96, Y10, 32, Y12, 0)
	FREE(96, Y8, 64, Y9, 32, Y11, 0)
	VMOVDQU Y1, (DX)(BX*1)
	ADDQ    $32, BX
	CMPQ    BX, CX
	JB      match

	// The greatest signed word is the least unsigned one after XOR with 0x7fff.
	VEXTRACTI128 $1, Y15, X0
	VPMAXSW      X0, X15, X0
	VPCMPEQW     X1, X1, X1
	VPSRLW       $1, X1, X1
	VPXOR        X1, X0, X0
	VPHMINPOSUW  X0, X0
	VPXOR        X1, X0, X0
	VPBROADCASTW X0, Y15
	VMOVD        X0, BX
	MOVWLSX      BX, BX
	MOVL         BX, ret+24(FP)

	CELL(update_edgeGain(SI), R8)
	MOVL  tables_table(DI), CX
	XORL  BX, BX
	VPXOR Y1, Y1, Y1

clip:
	VMOVDQU (R12)(BX*2), Y0
	VPADDW  (R8)(BX*2), Y0, Y0
	VPSUBSW Y15, Y0, Y0
	VPMAXSW Y1, Y0, Y0
	VMOVDQU Y0, (R12)(BX*2)
	ADDQ    $16, BX
	CMPQ    BX, CX
	JB      clip
	VZEROUPPER

	CELL(update_out(SI), R8)
	MOVQ  tables_edges(DI), R9
	MOVQ  tables_edges+8(DI), CX
	TESTQ CX, CX
	JZ    done

turn:
	MOVL    edgeCells_there(R9), AX
	MOVL    edgeCells_back(R9), BX
	MOVWLZX (R12)(AX*2), DX
	MOVWLZX (R12)(BX*2), SI
	MOVW    DX, (R8)(BX*2)
	MOVW    SI, (R8)(AX*2)
	ADDQ    $edgeCells__size, R9
	DECQ    CX
	JNZ     turn

done:
	RET
