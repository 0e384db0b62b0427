/* The stack grows down from the request. */
runnerRequest = 0x300000;
runnerArena = 0x1000000;

SECTIONS {
  . = 0x100000;
  .text : { *(.start) *(.text*) }
  .data : { *(.rodata*) *(.data*) *(.got*) *(.bss*) }
  /DISCARD/ : { *(.eh_frame*) }
}
