#include "textflag.h"

// Valgrind watches for these rotations, which add up to none, and the exchange that follows them.
TEXT ·request(SB), NOSPLIT, $0-8
	MOVQ  words+0(FP), AX
	XORL  DX, DX
	ROLQ  $3, DI
	ROLQ  $13, DI
	ROLQ  $61, DI
	ROLQ  $51, DI
	XCHGQ BX, BX
	RET
