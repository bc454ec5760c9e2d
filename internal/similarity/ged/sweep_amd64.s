//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// CELL points reg at the cell whose offset is in field.
#define CELL(field, reg) \
	MOVL field, reg; \
	ADDQ AX, reg

// PAIR sets p to the better way of giving arcs i and j to the messages x and y.
#define PAIR(xi, xj, yi, yj, p) \
	VPADDB  xi, yj, p; \
	VPADDB  xj, yi, Y14; \
	VPMAXUB Y14, p, p

// FREE finishes the arc at offset o: the message z takes one of the three other
// arcs, and a pair the rest. Y0 is the node's own gain.
#define FREE(o, pa, za, pb, zb, pc, zc) \
	VPADDB  za, pa, Y1; \
	VPADDB  zb, pb, Y2; \
	VPADDB  zc, pc, Y3; \
	VPMAXUB Y2, Y1, Y1; \
	VPMAXUB Y3, Y1, Y1; \
	VPADDB  Y0, Y1, Y1; \
	VMOVDQU Y1, o(R12)(BX*4); \
	VPMAXUB Y1, Y15, Y15

// OTHERS finishes the arc at offset o with the better of a and b.
#define OTHERS(o, a, b) \
	VPMAXUB a, b, Y1; \
	VPADDB  Y0, Y1, Y1; \
	VMOVDQU Y1, o(R12)(BX*4)

// PICK adds to sum, for the colour at offset o, the arcs that arrive at a block.
#define PICK(o, sum) \
	VBROADCASTI128 o(R10), Y4; \
	VBROADCASTI128 (o+16)(R10), Y5; \
	VPSHUFB        o(R11), Y4, Y4; \
	VPSHUFB        (o+128)(R11), Y5, Y5; \
	VPADDB         Y4, sum, sum; \
	VPADDB         Y5, sum, sum

// SEND writes the part of the message for the colour at offset o.
#define SEND(o, sum) \
	VPSUBUSB Y15, sum, sum; \
	VMOVDQU  sum, o(R9)(BX*4)

// func sweepSIMD(t *byteTables, updates []byteUpdate, floor int32) int32
TEXT ·sweepSIMD(SB), NOSPLIT, $0-44
	MOVQ  t+0(FP), DI
	MOVQ  byteTables_cells(DI), AX
	CELL(byteTables_work(DI), R12)
	CELL(byteTables_multiplier(DI), R14)
	MOVL  byteTables_blocks(DI), CX
	SHLQ  $5, CX
	MOVQ  updates_len+16(FP), SI
	IMULQ $byteUpdate__size, SI
	ADDQ  updates_base+8(FP), SI
	XORL  R15, R15                  // the sum
	JMP   next

update:
	SUBQ $byteUpdate__size, SI
	CELL(byteUpdate_in+0(SI), R8)
	CELL(byteUpdate_in+4(SI), R9)
	CELL(byteUpdate_in+8(SI), R10)
	CELL(byteUpdate_nodeGain(SI), R13)
	MOVL         floor+32(FP), BX
	VMOVD        BX, X15
	VPBROADCASTB X15, Y15           // the best so far
	XORL         BX, BX             // the offset in a row
	CMPL         byteUpdate_received(SI), $1
	JA           match

	// With one message at most, each arc has the best of the other three.
single:
	VMOVDQU 0(R8)(BX*4), Y4
	VMOVDQU 32(R8)(BX*4), Y5
	VMOVDQU 64(R8)(BX*4), Y6
	VMOVDQU 96(R8)(BX*4), Y7
	VMOVDQU (R13)(BX*1), Y0
	VPSUBB  (R14)(BX*1), Y0, Y0
	VPMAXUB Y4, Y5, Y8
	VPMAXUB Y6, Y7, Y9
	OTHERS(0, Y5, Y9)
	OTHERS(32, Y4, Y9)
	OTHERS(64, Y7, Y8)
	OTHERS(96, Y6, Y8)
	VPMAXUB Y8, Y9, Y1
	VPADDB  Y0, Y1, Y1
	VPMAXUB Y1, Y15, Y15
	ADDQ    $32, BX
	CMPQ    BX, CX
	JB      single
	JMP     best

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
	VMOVDQU 0(R10)(BX*4), Y4
	VMOVDQU 32(R10)(BX*4), Y5
	VMOVDQU 64(R10)(BX*4), Y6
	VMOVDQU 96(R10)(BX*4), Y7
	VMOVDQU (R13)(BX*1), Y0
	VPSUBB  (R14)(BX*1), Y0, Y0
	FREE(0, Y11, Y7, Y12, Y6, Y13, Y5)
	FREE(32, Y9, Y7, Y10, Y6, Y13, Y4)
	FREE(64, Y8, Y7, Y10, Y5, Y12, Y4)
	FREE(96, Y8, Y6, Y9, Y5, Y11, Y4)
	ADDQ    $32, BX
	CMPQ    BX, CX
	JB      match

	// The greatest byte is the complement of the least word, once each word holds
	// the lesser complement of its two bytes.
best:
	VEXTRACTI128 $1, Y15, X0
	VPMAXUB      X0, X15, X0
	VPCMPEQB     Y1, Y1, Y1
	VPXOR        X1, X0, X0
	VPSRLW       $8, X0, X2
	VPMINUB      X2, X0, X0
	VPHMINPOSUW  X0, X0
	VPXOR        X1, X0, X0
	VPBROADCASTB X0, Y15
	VMOVD        X0, BX
	MOVBLZX      BX, BX
	ADDL         BX, R15

	CELL(byteUpdate_edgeGain(SI), R8)
	CELL(byteUpdate_out(SI), R9)
	CELL(byteTables_shuffles(DI), R11)
	LEAQ (R12)(CX*4), DX            // the end of the work table
	XORL BX, BX

send:
	VMOVDQU 0(R8)(BX*4), Y0
	VMOVDQU 32(R8)(BX*4), Y1
	VMOVDQU 64(R8)(BX*4), Y2
	VMOVDQU 96(R8)(BX*4), Y3
	MOVQ    R12, R10

pick:
	PICK(0, Y0)
	PICK(32, Y1)
	PICK(64, Y2)
	PICK(96, Y3)
	ADDQ $256, R11
	ADDQ $128, R10
	CMPQ R10, DX
	JB   pick

	SEND(0, Y0)
	SEND(32, Y1)
	SEND(64, Y2)
	SEND(96, Y3)
	ADDQ $32, BX
	CMPQ BX, CX
	JB   send

next:
	CMPQ SI, updates_base+8(FP)
	JA   update
	VZEROUPPER
	MOVL R15, ret+40(FP)
	RET
