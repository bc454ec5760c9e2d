// The NEON instructions that Go's assembler lacks, and a few that it has but cannot
// give a register by number. Operands are the numbers of registers, in Go's order:
// VFSUB(m, n, d) is Vd = Vn − Vm. Beside each is what a disassembler shows.

#define UNARY(opcode, n, d)     WORD $(opcode | (n)<<5 | (d))
#define BINARY(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))

#define VFADD(m, n, d)      BINARY(0x4e20d400, m, n, d) // fadd   d.4s, n.4s, m.4s
#define VFADDP(m, n, d)     BINARY(0x6e20d400, m, n, d) // faddp  d.4s, n.4s, m.4s
#define VFSUB(m, n, d)      BINARY(0x4ea0d400, m, n, d) // fsub   d.4s, n.4s, m.4s
#define VFABD(m, n, d)      BINARY(0x6ea0d400, m, n, d) // fabd   d.4s, n.4s, m.4s
#define VFMUL(m, n, d)      BINARY(0x6e20dc00, m, n, d) // fmul   d.4s, n.4s, m.4s
#define VFMLA_LANE(m, n, d) BINARY(0x4f801000, m, n, d) // fmla   d.4s, n.4s, m.s[0]
#define VFDIV(m, n, d)      BINARY(0x6e20fc00, m, n, d) // fdiv   d.4s, n.4s, m.4s
#define VFMAX(m, n, d)      BINARY(0x4e20f400, m, n, d) // fmax   d.4s, n.4s, m.4s
#define VFMIN(m, n, d)      BINARY(0x4ea0f400, m, n, d) // fmin   d.4s, n.4s, m.4s
#define VFCMEQ(m, n, d)     BINARY(0x4e20e400, m, n, d) // fcmeq  d.4s, n.4s, m.4s
#define VFCMGT_ZERO(n, d)   UNARY(0x4ea0c800, n, d)     // fcmgt  d.4s, n.4s, #0.0
#define VFSQRT(n, d)        UNARY(0x6ea1f800, n, d)     // fsqrt  d.4s, n.4s
#define VFCVTNS(n, d)       UNARY(0x4e21a800, n, d)     // fcvtns d.4s, n.4s
#define VSCVTF(n, d)        UNARY(0x4e21d800, n, d)     // scvtf  d.4s, n.4s

#define VBIC(m, n, d)       BINARY(0x4e601c00, m, n, d) // bic    d.16b, n.16b, m.16b
#define VADD_B(m, n, d)     BINARY(0x4e208400, m, n, d) // add    d.16b, n.16b, m.16b
#define VUQSUB_B(m, n, d)   BINARY(0x6e202c00, m, n, d) // uqsub  d.16b, n.16b, m.16b
#define VUABD_B(m, n, d)    BINARY(0x6e207400, m, n, d) // uabd   d.16b, n.16b, m.16b
#define VUMIN_B(m, n, d)    BINARY(0x6e206c00, m, n, d) // umin   d.16b, n.16b, m.16b
#define VADDP_B(m, n, d)    BINARY(0x4e20bc00, m, n, d) // addp   d.16b, n.16b, m.16b
#define VADDP_H(m, n, d)    BINARY(0x4e60bc00, m, n, d) // addp   d.8h, n.8h, m.8h
#define VMUL_S(m, n, d)     BINARY(0x4ea09c00, m, n, d) // mul    d.4s, n.4s, m.4s
#define VMLA_S(m, n, d)     BINARY(0x4ea09400, m, n, d) // mla    d.4s, n.4s, m.4s
#define VUADDLP_B(n, d)     UNARY(0x6e202800, n, d)     // uaddlp d.8h, n.16b
#define VUADDLP_H(n, d)     UNARY(0x6e602800, n, d)     // uaddlp d.4s, n.8h
#define VSXTL_B(n, d)       UNARY(0x0f08a400, n, d)     // sxtl   d.8h, n.8b
#define VSXTL_H(n, d)       UNARY(0x0f10a400, n, d)     // sxtl   d.4s, n.4h
#define VSXTL2_H(n, d)      UNARY(0x4f10a400, n, d)     // sxtl2  d.4s, n.8h
