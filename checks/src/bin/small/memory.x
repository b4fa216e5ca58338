/* Part of the memory of qemu's mps2-an386. A run that needs more than this fails. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 1M
    STACK : ORIGIN = 0x20000000, LENGTH = 96K
    RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 608K
}

_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
