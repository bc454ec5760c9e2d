// What the pass and the beam's scores, on halfwords, and the sweep, on bytes, have in common.

// The NEON instructions that Go's assembler lacks, and a few that it has but cannot
// give a register by number. Operands are the numbers of registers, in Go's order:
// VSUB_H(m, n, d) is Vd = Vn − Vm. Beside each is what a disassembler shows.

#define NEON(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))

#define VADD_B(m, n, d)   NEON(0x4e208400, m, n, d) // add   d.16b, n.16b, m.16b
#define VSUB_B(m, n, d)   NEON(0x6e208400, m, n, d) // sub   d.16b, n.16b, m.16b
#define VUQSUB_B(m, n, d) NEON(0x6e202c00, m, n, d) // uqsub d.16b, n.16b, m.16b
#define VUMAX_B(m, n, d)  NEON(0x6e206400, m, n, d) // umax  d.16b, n.16b, m.16b
#define VUMAXV_B(n, d)    NEON(0x6e30a800, 0, n, d) // umaxv d, n.16b
#define VADD_H(m, n, d)   NEON(0x4e608400, m, n, d) // add   d.8h, n.8h, m.8h
#define VSUB_H(m, n, d)   NEON(0x6e608400, m, n, d) // sub   d.8h, n.8h, m.8h
#define VSMAX_H(m, n, d)  NEON(0x4e606400, m, n, d) // smax  d.8h, n.8h, m.8h
#define VSMAXV_H(n, d)    NEON(0x4e70a800, 0, n, d) // smaxv d, n.8h
#define VSMIN_H(m, n, d)  NEON(0x4e606c00, m, n, d) // smin  d.8h, n.8h, m.8h
#define VMLA_H(m, n, d)   NEON(0x4e609400, m, n, d) // mla   d.8h, n.8h, m.8h
#define VMLS_H(m, n, d)   NEON(0x6e609400, m, n, d) // mls   d.8h, n.8h, m.8h
#define VCMGE_H(m, n, d)  NEON(0x4e603c00, m, n, d) // cmge  d.8h, n.8h, m.8h
#define VCMGEZ_H(n, d)    NEON(0x6e608800, 0, n, d) // cmge  d.8h, n.8h, #0
#define VSXTL_B(n, d)     NEON(0x0f08a400, 0, n, d) // sxtl  d.8h, n.8b

// The macros below work on half a block, at offset 0 or 16, with the instructions
// PLUS, MINUS and MAX that the including file defines. They expect:
//
//	R8, R9, R10  the block of each message      R12  that of the node's gains
//	R11          that of the work table         R13  that of the multipliers

// ARCS loads the four arcs of a table.
#define ARCS(table, half, a, b, c, d) \
	FMOVQ (half+0)(table), a;  \
	FMOVQ (half+32)(table), b; \
	FMOVQ (half+64)(table), c; \
	FMOVQ (half+96)(table), d

// SINGLE sets V0-V3 to the most that one message gains while each arc stays free,
// which is the best of the other three.
#define SINGLE(half) \
	ARCS(R8, half, F4, F5, F6, F7); \
	MAX(4, 5, 16);                  \
	MAX(6, 7, 17);                  \
	MAX(5, 17, 0);                  \
	MAX(4, 17, 1);                  \
	MAX(7, 16, 2);                  \
	MAX(6, 16, 3)

// PAIR sets p to the better way of giving arcs i and j to the messages x and y.
#define PAIR(xi, xj, yi, yj, p) \
	PLUS(xi, yj, p);  \
	PLUS(xj, yi, 22); \
	MAX(22, p, p)

// FREE sets f for one free arc: the message z takes one of the three other arcs, and a pair the rest.
#define FREE(pa, za, pb, zb, pc, zc, f) \
	PLUS(pa, za, f);  \
	PLUS(pb, zb, 22); \
	PLUS(pc, zc, 23); \
	MAX(22, f, f);    \
	MAX(23, f, f)

// MATCH is SINGLE for three messages, as in matchThree.
#define MATCH(half) \
	ARCS(R8, half, F0, F1, F2, F3);  \
	ARCS(R9, half, F4, F5, F6, F7);  \
	PAIR(0, 1, 4, 5, 16);            \
	PAIR(0, 2, 4, 6, 17);            \
	PAIR(0, 3, 4, 7, 18);            \
	PAIR(1, 2, 5, 6, 19);            \
	PAIR(1, 3, 5, 7, 20);            \
	PAIR(2, 3, 6, 7, 21);            \
	ARCS(R10, half, F4, F5, F6, F7); \
	FREE(19, 7, 20, 6, 21, 5, 0);    \
	FREE(17, 7, 18, 6, 21, 4, 1);    \
	FREE(16, 7, 18, 5, 20, 4, 2);    \
	FREE(16, 6, 17, 5, 19, 4, 3)

// GREATEST sets V4 to the greatest of four registers, lane by lane.
#define GREATEST(a, b, c, d) \
	MAX(a, b, 4); \
	MAX(c, d, 5); \
	MAX(5, 4, 4)

// FINISH adds the node's own gain to V0-V3, writes them to the work table, and raises
// the best so far, in V31.
#define FINISH(half) \
	FMOVQ half(R12), F4;      \
	FMOVQ half(R13), F5;      \
	MINUS(5, 4, 4);           \
	PLUS(4, 0, 0);            \
	PLUS(4, 1, 1);            \
	PLUS(4, 2, 2);            \
	PLUS(4, 3, 3);            \
	FMOVQ F0, (half+0)(R11);  \
	FMOVQ F1, (half+32)(R11); \
	FMOVQ F2, (half+64)(R11); \
	FMOVQ F3, (half+96)(R11); \
	GREATEST(0, 1, 2, 3);     \
	MAX(4, 31, 31)

// NEXT_BLOCK goes back to loop while R14, the count of blocks, lasts.
#define NEXT_BLOCK(loop) \
	ADD  $128, R8;  \
	ADD  $128, R9;  \
	ADD  $128, R10; \
	ADD  $128, R11; \
	ADD  $32, R12;  \
	ADD  $32, R13;  \
	SUBS $1, R14;   \
	BGT  loop
