// Takes a PC from its reset to `runnerMain`, in long mode with AVX-512 on.

// The ROM also shows here, where paging maps it.
#define ROM_BASE 0xF0000
#define MEMORY_PAGES (64 << 8)
#define PRESENT_AND_WRITABLE 3

#ifdef ROM
// Stands in for a BIOS, and enters the program in protected mode.
        .code16
rom:    .org 0xFF00
reset:  lgdtl %cs:(descriptorsPointer - rom)
        mov $1, %eax
        mov %eax, %cr0
        ljmpl $8, $0x100000

        .balign 8
descriptors:
        .quad 0
        .quad 0x00CF9B000000FFFF // 8: 32-bit code
        .quad 0x00CF93000000FFFF // 16: data
        .quad 0x00AF9B000000FFFF // 24: 64-bit code
descriptorsPointer:
        .word descriptorsPointer - descriptors - 1
        .long ROM_BASE + (descriptors - rom)

        .org 0xFFF0
        jmp reset
        .org 0x10000
#else
// Writes `count` entries at `table`, for consecutive pages from `first`.
.macro  fill table, first, count
        mov $\table, %edi
        mov $(\first + PRESENT_AND_WRITABLE), %eax
        mov $\count, %ecx
1:      mov %eax, (%edi)
        add $8, %edi
        add $4096, %eax
        loop 1b
.endm

        .section .start, "ax"
        .code32
        .globl _start
_start: mov $16, %eax
        mov %eax, %ds
        mov %eax, %es
        mov %eax, %ss
// Bochs gives out its memory in the order of first use, yet has loaded the
// image in one piece.
        mov $_start, %esi
1:      mov (%esi), %eax
        add $4096, %esi
        cmp $runnerArena, %esi
        jb 1b
        fill runnerPageTable, 0, MEMORY_PAGES
        fill directory, runnerPageTable, (MEMORY_PAGES/512)
        fill directoryPointers, directory, 1
        fill root, directoryPointers, 1
        mov $root, %eax
        mov %eax, %cr3
        mov $0x40620, %eax // PAE, OSFXSR, OSXMMEXCPT and OSXSAVE
        mov %eax, %cr4
        mov $0xC0000080, %ecx // EFER
        mov $0x100, %eax // LME
        xor %edx, %edx
        wrmsr
        mov $0x80010023, %eax // PG, WP, NE, MP and PE
        mov %eax, %cr0
        ljmp $24, $longMode

        .code64
longMode:
        xor %ecx, %ecx
        mov $0xE7, %eax // The x87, SSE, AVX and AVX-512 states
        xsetbv
        fninit
        mov $runnerRequest, %esp
        call runnerMain

        .data
        .balign 4096
root:   .zero 4096
directoryPointers:
        .zero 4096
directory:
        .zero 4096
        .globl runnerPageTable
runnerPageTable:
        .zero 8 * MEMORY_PAGES
#endif
