/* The large memories of qemu's mps2-an386, which hold every family and a recorded run. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 4M
    STACK : ORIGIN = 0x20000000, LENGTH = 128K
    RAM   : ORIGIN = 0x21000000, LENGTH = 16M
}

_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
