	.file	"pools"
	.text
	.p2align	4
	.type	max.kernel,@function
max.kernel:
	movq	%rsi, %rax
	sarq	$63, %rax
	movq	%rsi, %r10
	xorq	%rax, %r10
	movq	%r10, %r9
	shrq	$63, %r9
	addq	%r10, %r9
	sarq	%r9
	xorq	%rax, %r9
	leaq	-1(%r9), %rax
	movq	%r9, %r11
	negq	%r11
	xorl	%r10d, %r10d
	testq	%r9, %r9
	setle	%r10b
	cmovgq	%rax, %r11
	leaq	255(%r11), %rax
	testq	%r11, %r11
	cmovnsq	%r11, %rax
	sarq	$8, %rax
	negq	%r10
	xorq	%rax, %r10
	xorl	%eax, %eax
	incq	%r10
	je	.LBB0_2
	subq	$88, %rsp
	movq	%rdi, 8(%rsp)
	leaq	8(%rsp), %rax
	movq	%rax, 48(%rsp)
	movq	%rsi, 16(%rsp)
	leaq	16(%rsp), %rax
	movq	%rax, 56(%rsp)
	movq	%rdx, 24(%rsp)
	leaq	24(%rsp), %rax
	movq	%rax, 64(%rsp)
	movq	%rcx, 32(%rsp)
	leaq	32(%rsp), %rax
	movq	%rax, 72(%rsp)
	movq	%r9, 40(%rsp)
	leaq	40(%rsp), %rax
	movq	%rax, 80(%rsp)
	leaq	.Lkernels(%rip), %rsi
	leaq	.Lmax_kernel.name(%rip), %rdx
	leaq	48(%rsp), %r9
	movq	%r8, %rdi
	movq	%r10, %rcx
	movq	%r8, %rax
	movl	$256, %r8d
	callq	*8(%rax)
	addq	$88, %rsp
.LBB0_2:
	retq
.Lfunc_end0:
	.size	max.kernel, .Lfunc_end0-max.kernel

	.p2align	4
	.type	max.shapes,@function
max.shapes:
	testq	%rdi, %rdi
	js	.LBB1_1
	je	.LBB1_5
	movq	%rdi, %rcx
	shrq	%rcx
	je	.LBB1_7
	movabsq	$9223372036854775806, %rax
	andq	%rdi, %rax
	decq	%rax
	xorl	%edx, %edx
	cmpq	%rdi, %rax
	jae	.LBB1_9
	movabsq	$9007199254740993, %rax
	cmpq	%rax, %rdi
	movl	$6, %eax
	cmovbel	%edx, %eax
	cmovbeq	%rcx, %rdx
	retq
.LBB1_1:
	movl	$1, %eax
	xorl	%edx, %edx
	retq
.LBB1_5:
	movl	$2, %eax
	xorl	%edx, %edx
	retq
.LBB1_7:
	movl	$3, %eax
	xorl	%edx, %edx
	retq
.LBB1_9:
	movl	$4, %eax
	retq
.Lfunc_end1:
	.size	max.shapes, .Lfunc_end1-max.shapes

	.p2align	4
	.type	unpool.kernel,@function
unpool.kernel:
	pushq	%rbp
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	subq	$152, %rsp
	movq	%r8, %rbx
	movq	%rcx, %r15
	movq	%rdx, %r14
	movq	%rsi, %r13
	movq	%rdi, %r12
	movq	%rcx, 16(%rsp)
	leaq	16(%rsp), %rax
	movq	%rax, 8(%rsp)
	leaq	.Lkernels(%rip), %rsi
	leaq	.Lunpool_kernel.name(%rip), %rdx
	leaq	8(%rsp), %r9
	movq	%r8, %rdi
	movl	$1, %ecx
	movl	$256, %r8d
	callq	*8(%rbx)
	testl	%eax, %eax
	jne	.LBB2_4
	leaq	64(%r15), %rbp
	movq	%rbp, 32(%rsp)
	leaq	32(%rsp), %rax
	movq	%rax, 24(%rsp)
	leaq	.Lkernels(%rip), %rsi
	leaq	.Lunpool_kernel_0.name(%rip), %rdx
	leaq	24(%rsp), %r9
	movq	%rbx, %rdi
	movl	$1, %ecx
	movl	$256, %r8d
	callq	*8(%rbx)
	testl	%eax, %eax
	jne	.LBB2_4
	movq	%r13, 40(%rsp)
	leaq	40(%rsp), %rax
	movq	%rax, 96(%rsp)
	movq	%r15, 48(%rsp)
	leaq	48(%rsp), %rax
	movq	%rax, 104(%rsp)
	movq	%rbp, 56(%rsp)
	leaq	56(%rsp), %rax
	movq	%rax, 112(%rsp)
	leaq	.Lkernels(%rip), %rsi
	leaq	.Lunpool_kernel_1.name(%rip), %rdx
	leaq	96(%rsp), %r9
	movq	%rbx, %rdi
	movl	$1, %ecx
	movl	$256, %r8d
	callq	*8(%rbx)
	testl	%eax, %eax
	jne	.LBB2_4
	movq	%rbp, 64(%rsp)
	leaq	64(%rsp), %rax
	movq	%rax, 120(%rsp)
	movq	%r12, 72(%rsp)
	leaq	72(%rsp), %rax
	movq	%rax, 128(%rsp)
	movq	%r15, 80(%rsp)
	leaq	80(%rsp), %rax
	movq	%rax, 136(%rsp)
	movq	%r14, 88(%rsp)
	leaq	88(%rsp), %rax
	movq	%rax, 144(%rsp)
	leaq	.Lkernels(%rip), %rsi
	leaq	.Lunpool_kernel_2.name(%rip), %rdx
	leaq	120(%rsp), %r9
	movq	%rbx, %rdi
	movl	$1, %ecx
	movl	$256, %r8d
	callq	*8(%rbx)
.LBB2_4:
	addq	$152, %rsp
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	popq	%rbp
	retq
.Lfunc_end2:
	.size	unpool.kernel, .Lfunc_end2-unpool.kernel

	.p2align	4
	.type	unpool.shapes,@function
unpool.shapes:
	xorl	%edx, %edx
	cmpq	$2, %rdi
	jne	.LBB3_1
	cmpq	$2, %rsi
	jne	.LBB3_6
	movl	$128, %ecx
	movl	$4, %edx
	xorl	%eax, %eax
	retq
.LBB3_1:
	movl	$1, %eax
	xorl	%ecx, %ecx
	retq
.LBB3_6:
	movl	$2, %eax
	xorl	%edx, %edx
	xorl	%ecx, %ecx
	retq
.Lfunc_end3:
	.size	unpool.shapes, .Lfunc_end3-unpool.shapes

	.p2align	4
	.type	max.shapes_entry,@function
max.shapes_entry:
	pushq	%r15
	pushq	%r14
	pushq	%rbx
	movq	%rcx, %rbx
	movq	%rdx, %r14
	movq	%rsi, %r15
	movq	(%rdi), %rdi
	callq	max.shapes
	testl	%eax, %eax
	je	.LBB4_3
	cltq
	leaq	.Lmax.checks(%rip), %rcx
	movq	-8(%rcx,%rax,8), %rax
	movq	%rax, (%rbx)
	movl	$1, %eax
	jmp	.LBB4_2
.LBB4_3:
	movq	%rdx, (%r15)
	movq	$0, (%r14)
	xorl	%eax, %eax
.LBB4_2:
	popq	%rbx
	popq	%r14
	popq	%r15
	retq
.Lfunc_end4:
	.size	max.shapes_entry, .Lfunc_end4-max.shapes_entry

	.p2align	4
	.type	max.run_entry,@function
max.run_entry:
	pushq	%r15
	pushq	%r14
	pushq	%r12
	pushq	%rbx
	pushq	%rax
	movq	%r8, %rbx
	movq	%rdx, %r15
	movq	%rsi, %r12
	movq	(%rdi), %r14
	movq	%r14, %rdi
	callq	max.shapes
	movl	%eax, %esi
	movl	$1, %eax
	testl	%esi, %esi
	jne	.LBB5_2
	movq	%rdx, %rcx
	movq	(%r12), %rdi
	movq	(%r15), %rdx
	movq	%r14, %rsi
	movq	%rbx, %r8
	callq	max.kernel
.LBB5_2:
	addq	$8, %rsp
	popq	%rbx
	popq	%r12
	popq	%r14
	popq	%r15
	retq
.Lfunc_end5:
	.size	max.run_entry, .Lfunc_end5-max.run_entry

	.p2align	4
	.type	unpool.shapes_entry,@function
unpool.shapes_entry:
	pushq	%r15
	pushq	%r14
	pushq	%rbx
	movq	%rcx, %rbx
	movq	%rdx, %r14
	movq	%rsi, %r15
	movq	(%rdi), %rax
	movq	8(%rdi), %rsi
	movq	%rax, %rdi
	callq	unpool.shapes
	testl	%eax, %eax
	je	.LBB6_3
	cltq
	leaq	.Lunpool.checks(%rip), %rcx
	movq	-8(%rcx,%rax,8), %rax
	movq	%rax, (%rbx)
	movl	$1, %eax
	jmp	.LBB6_2
.LBB6_3:
	movq	%rdx, (%r15)
	movq	%rcx, (%r14)
	xorl	%eax, %eax
.LBB6_2:
	popq	%rbx
	popq	%r14
	popq	%r15
	retq
.Lfunc_end6:
	.size	unpool.shapes_entry, .Lfunc_end6-unpool.shapes_entry

	.p2align	4
	.type	unpool.run_entry,@function
unpool.run_entry:
	pushq	%r15
	pushq	%r14
	pushq	%r12
	pushq	%rbx
	pushq	%rax
	movq	%r8, %rbx
	movq	%rcx, %r14
	movq	%rdx, %r15
	movq	%rsi, %r12
	movq	(%rdi), %rax
	movq	8(%rdi), %rsi
	movq	%rax, %rdi
	callq	unpool.shapes
	movl	%eax, %ecx
	movl	$1, %eax
	testl	%ecx, %ecx
	jne	.LBB7_2
	movq	(%r12), %rdi
	movq	8(%r12), %rsi
	movq	(%r15), %rdx
	movq	%r14, %rcx
	movq	%rbx, %r8
	callq	unpool.kernel
.LBB7_2:
	addq	$8, %rsp
	popq	%rbx
	popq	%r12
	popq	%r14
	popq	%r15
	retq
.Lfunc_end7:
	.size	unpool.run_entry, .Lfunc_end7-unpool.run_entry

	.type	.Lkernels,@object
	.section	.rodata,"a",@progbits
	.p2align	3, 0x0
.Lkernels:
	.asciz	"//\n// Generated by LLVM NVPTX Back-End\n//\n\n.version 8.0\n.target sm_90\n.address_size 64\n\n\t// .globl\tmax_kernel\n\n.visible .entry max_kernel(\n\t.param .u64 .ptr .align 1 max_kernel_param_0,\n\t.param .u64 max_kernel_param_1,\n\t.param .u64 .ptr .align 1 max_kernel_param_2,\n\t.param .u64 max_kernel_param_3,\n\t.param .u64 max_kernel_param_4\n)\n.maxntid 256, 1, 1\n{\n\t.reg .pred \t%p<2>;\n\t.reg .b32 \t%r<6>;\n\t.reg .b64 \t%rd<15>;\n\n\tld.param.b64 \t%rd3, [max_kernel_param_0];\n\tld.param.b64 \t%rd4, [max_kernel_param_2];\n\tcvta.to.global.u64 \t%rd5, %rd4;\n\tcvta.to.global.u64 \t%rd6, %rd3;\n\tmov.u32 \t%r1, %ctaid.x;\n\tld.param.b64 \t%rd7, [max_kernel_param_4];\n\tmov.u32 \t%r2, %tid.x;\n\tcvt.u64.u32 \t%rd8, %r2;\n\tmul.wide.u32 \t%rd9, %r1, 256;\n\tor.b64 \t%rd10, %rd9, %rd8;\n\tsetp.ge.s64 \t%p1, %rd10, %rd7;\n\t@%p1 bra \t$L__BB0_2;\n\tshl.b64 \t%rd11, %rd10, 2;\n\tadd.s64 \t%rd1, %rd5, %rd11;\n\tmul.wide.u32 \t%rd12, %r1, 2048;\n\tadd.s64 \t%rd13, %rd6, %rd12;\n\tmul.wide.u32 \t%rd14, %r2, 8;\n\tadd.s64 \t%rd2, %rd13, %rd14;\n\tld.global.nc.b32 \t%r3, [%rd2];\n\tld.global.nc.b32 \t%r4, [%rd2+4];\n\tmax.NaN.f32 \t%r5, %r3, %r4;\n\tst.global.b32 \t[%rd1], %r5;\n$L__BB0_2:\n\tret;\n\n}\n\t// .globl\tunpool_kernel\n.visible .entry unpool_kernel(\n\t.param .u64 .ptr .align 1 unpool_kernel_param_0\n)\n.maxntid 256, 1, 1\n{\n\t.reg .pred \t%p<2>;\n\t.reg .b32 \t%r<2>;\n\t.reg .b64 \t%rd<3>;\n\n\tld.param.b64 \t%rd2, [unpool_kernel_param_0];\n\tcvta.to.global.u64 \t%rd1, %rd2;\n\tmov.u32 \t%r1, %tid.x;\n\tsetp.ne.b32 \t%p1, %r1, 0;\n\t@%p1 bra \t$L__BB1_2;\n\tst.global.b32 \t[%rd1], 0;\n$L__BB1_2:\n\tret;\n\n}\n\t// .globl\tunpool_kernel_0\n.visible .entry unpool_kernel_0(\n\t.param .u64 .ptr .align 1 unpool_kernel_0_param_0\n)\n.maxntid 256, 1, 1\n{\n\t.reg .pred \t%p<2>;\n\t.reg .b32 \t%r<2>;\n\t.reg .b64 \t%rd<5>;\n\n\tld.param.b64 \t%rd2, [unpool_kernel_0_param_0];\n\tcvta.to.global.u64 \t%rd3, %rd2;\n\tmov.u32 \t%r1, %tid.x;\n\tsetp.gt.u32 \t%p1, %r1, 3;\n\t@%p1 bra \t$L__BB2_2;\n\tmul.wide.u32 \t%rd4, %r1, 4;\n\tadd.s64 \t%rd1, %rd3, %rd4;\n\tst.global.b32 \t[%rd1], -1;\n$L__BB2_2:\n\tret;\n\n}\n\t// .globl\tunpool_kernel_1\n.visible .entry unpool_kernel_1(\n\t.param .u64 .ptr .align 1 unpool_kernel_1_param_0,\n\t.param .u64 .ptr .align 1 unpool_kernel_1_param_1,\n\t.param .u64 .ptr .align 1 unpool_kernel_1_param_2\n)\n.maxntid 256, 1, 1\n{\n\t.reg .pred \t%p<4>;\n\t.reg .b32 \t%r<4>;\n\t.reg .b64 \t%rd<12>;\n\n\tld.param.b64 \t%rd6, [unpool_kernel_1_param_0];\n\tcvta.to.global.u64 \t%rd1, %rd6;\n\tld.param.b64 \t%rd7, [unpool_kernel_1_param_1];\n\tcvta.to.global.u64 \t%rd2, %rd7;\n\tld.param.b64 \t%rd8, [unpool_kernel_1_param_2];\n\tcvta.to.global.u64 \t%rd3, %rd8;\n\tmov.u32 \t%r1, %tid.x;\n\tsetp.gt.u32 \t%p1, %r1, 1;\n\t@%p1 bra \t$L__BB3_5;\n\tmul.wide.u32 \t%rd9, %r1, 4;\n\tadd.s64 \t%rd10, %rd1, %rd9;\n\tld.global.nc.b32 \t%rd4, [%rd10];\n\tsetp.lt.u64 \t%p2, %rd4, 4;\n\t@%p2 bra \t$L__BB3_3;\n\tst.global.b32 \t[%rd2], 1;\n$L__BB3_3:\n\tcvt.u32.u64 \t%r2, %rd4;\n\tsetp.gt.u32 \t%p3, %r2, 3;\n\t@%p3 bra \t$L__BB3_5;\n\tshl.b64 \t%rd11, %rd4, 2;\n\tadd.s64 \t%rd5, %rd3, %rd11;\n\tatom.global.max.s32 \t%r3, [%rd5], %r1;\n$L__BB3_5:\n\tret;\n\n}\n\t// .globl\tunpool_kernel_2\n.visible .entry unpool_kernel_2(\n\t.param .u64 .ptr .align 1 unpool_kernel_2_param_0,\n\t.param .u64 .ptr .align 1 unpool_kernel_2_param_1,\n\t.param .u64 .ptr .align 1 unpool_kernel_2_param_2,\n\t.param .u64 .ptr .align 1 unpool_kernel_2_param_3\n)\n.maxntid 256, 1, 1\n{\n\t.reg .pred \t%p<4>;\n\t.reg .b32 \t%r<4>;\n\t.reg .b64 \t%rd<17>;\n\n\tld.param.b64 \t%rd7, [unpool_kernel_2_param_0];\n\tcvta.to.global.u64 \t%rd1, %rd7;\n\tld.param.b64 \t%rd8, [unpool_kernel_2_param_1];\n\tcvta.to.global.u64 \t%rd2, %rd8;\n\tld.param.b64 \t%rd9, [unpool_kernel_2_param_2];\n\tcvta.to.global.u64 \t%rd3, %rd9;\n\tld.param.b64 \t%rd10, [unpool_kernel_2_param_3];\n\tcvta.to.global.u64 \t%rd4, %rd10;\n\tmov.u32 \t%r1, %tid.x;\n\tsetp.gt.u32 \t%p1, %r1, 3;\n\t@%p1 bra \t$L__BB4_6;\n\tcvt.u64.u32 \t%rd5, %r1;\n\tmul.wide.u32 \t%rd11, %r1, 4;\n\tadd.s64 \t%rd12, %rd1, %rd11;\n\tld.global.nc.s32 \t%rd6, [%rd12];\n\tsetp.lt.s64 \t%p2, %rd6, 0;\n\tmov.b32 \t%r3, 0f00000000;\n\t@%p2 bra \t$L__BB4_5;\n\tcvt.u32.u64 \t%r2, %rd6;\n\tsetp.gt.u32 \t%p3, %r2, 1;\n\t@%p3 bra \t$L__BB4_4;\n\tshl.b64 \t%rd13, %rd6, 2;\n\tadd.s64 \t%rd14, %rd2, %rd13;\n\tld.global.nc.b32 \t%r3, [%rd14];\n\tbra.uni \t$L__BB4_5;\n$L__BB4_4:\n\tst.global.b32 \t[%rd3], 1;\n$L__BB4_5:\n\tshl.b64 \t%rd15, %rd5, 2;\n\tadd.s64 \t%rd16, %rd4, %rd15;\n\tst.global.b32 \t[%rd16], %r3;\n$L__BB4_6:\n\tret;\n\n}\n"
	.size	.Lkernels, 4225

	.type	.Lmax_kernel.name,@object
.Lmax_kernel.name:
	.asciz	"max_kernel"
	.size	.Lmax_kernel.name, 11

	.type	.Lunpool_kernel.name,@object
.Lunpool_kernel.name:
	.asciz	"unpool_kernel"
	.size	.Lunpool_kernel.name, 14

	.type	.Lunpool_kernel_0.name,@object
.Lunpool_kernel_0.name:
	.asciz	"unpool_kernel_0"
	.size	.Lunpool_kernel_0.name, 16

	.type	.Lunpool_kernel_1.name,@object
.Lunpool_kernel_1.name:
	.asciz	"unpool_kernel_1"
	.size	.Lunpool_kernel_1.name, 16

	.type	.Lunpool_kernel_2.name,@object
.Lunpool_kernel_2.name:
	.asciz	"unpool_kernel_2"
	.size	.Lunpool_kernel_2.name, 16

	.type	.Lmax.name,@object
.Lmax.name:
	.asciz	"max"
	.size	.Lmax.name, 4

	.type	.Lmax.inputs.0,@object
	.p2align	3, 0x0
.Lmax.inputs.0:
	.quad	-1
	.size	.Lmax.inputs.0, 8

	.type	.Lmax.inputs,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lmax.inputs:
	.long	1
	.long	1
	.quad	.Lmax.inputs.0
	.size	.Lmax.inputs, 16

	.type	.Lmax.outputs.0,@object
	.section	.rodata,"a",@progbits
	.p2align	3, 0x0
.Lmax.outputs.0:
	.quad	-1
	.size	.Lmax.outputs.0, 8

	.type	.Lmax.outputs,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lmax.outputs:
	.long	1
	.long	1
	.quad	.Lmax.outputs.0
	.size	.Lmax.outputs, 16

	.type	.Lmax.check.0,@object
	.section	.rodata,"a",@progbits
	.p2align	4, 0x0
.Lmax.check.0:
	.asciz	"input 0 must be a tensor<?xf32>"
	.size	.Lmax.check.0, 32

	.type	.Lmax.check.1,@object
	.p2align	4, 0x0
.Lmax.check.1:
	.asciz	"pooling.max: the pooled axis 0 is empty"
	.size	.Lmax.check.1, 40

	.type	.Lmax.check.2,@object
	.p2align	4, 0x0
.Lmax.check.2:
	.asciz	"pooling.max: the window is larger than the padded axis 0"
	.size	.Lmax.check.2, 57

	.type	.Lmax.check.3,@object
	.p2align	4, 0x0
.Lmax.check.3:
	.asciz	"operand 0 of linalg.generic has the wrong size in dimension 0"
	.size	.Lmax.check.3, 62

	.type	.Lmax.check.4,@object
	.p2align	4, 0x0
.Lmax.check.4:
	.asciz	"the size of a tensor is negative"
	.size	.Lmax.check.4, 33

	.type	.Lmax.check.5,@object
	.p2align	4, 0x0
.Lmax.check.5:
	.asciz	"a result or an intermediate tensor has over 2^52 elements"
	.size	.Lmax.check.5, 58

	.type	.Lmax.checks,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	4, 0x0
.Lmax.checks:
	.quad	.Lmax.check.0
	.quad	.Lmax.check.1
	.quad	.Lmax.check.2
	.quad	.Lmax.check.3
	.quad	.Lmax.check.4
	.quad	.Lmax.check.5
	.size	.Lmax.checks, 48

	.type	.Lunpool.name,@object
	.section	.rodata,"a",@progbits
.Lunpool.name:
	.asciz	"unpool"
	.size	.Lunpool.name, 7

	.type	.Lunpool.inputs.0,@object
	.p2align	3, 0x0
.Lunpool.inputs.0:
	.quad	2
	.size	.Lunpool.inputs.0, 8

	.type	.Lunpool.inputs.1,@object
	.p2align	3, 0x0
.Lunpool.inputs.1:
	.quad	2
	.size	.Lunpool.inputs.1, 8

	.type	.Lunpool.inputs,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	4, 0x0
.Lunpool.inputs:
	.long	1
	.long	1
	.quad	.Lunpool.inputs.0
	.long	6
	.long	1
	.quad	.Lunpool.inputs.1
	.size	.Lunpool.inputs, 32

	.type	.Lunpool.outputs.0,@object
	.section	.rodata,"a",@progbits
	.p2align	3, 0x0
.Lunpool.outputs.0:
	.quad	4
	.size	.Lunpool.outputs.0, 8

	.type	.Lunpool.outputs,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lunpool.outputs:
	.long	1
	.long	1
	.quad	.Lunpool.outputs.0
	.size	.Lunpool.outputs, 16

	.type	.Lunpool.check.0,@object
	.section	.rodata,"a",@progbits
	.p2align	4, 0x0
.Lunpool.check.0:
	.asciz	"input 0 must be a tensor<2xf32>"
	.size	.Lunpool.check.0, 32

	.type	.Lunpool.check.1,@object
	.p2align	4, 0x0
.Lunpool.check.1:
	.asciz	"input 1 must be a tensor<2xi32>"
	.size	.Lunpool.check.1, 32

	.type	.Lunpool.checks,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	3, 0x0
.Lunpool.checks:
	.quad	.Lunpool.check.0
	.quad	.Lunpool.check.1
	.size	.Lunpool.checks, 16

	.type	.Lpools.functions,@object
	.p2align	4, 0x0
.Lpools.functions:
	.quad	.Lmax.name
	.quad	.Lmax.inputs
	.quad	.Lmax.outputs
	.long	1
	.long	1
	.long	0
	.zero	4
	.quad	max.shapes_entry
	.quad	max.run_entry
	.quad	.Lunpool.name
	.quad	.Lunpool.inputs
	.quad	.Lunpool.outputs
	.long	2
	.long	1
	.long	1
	.zero	4
	.quad	unpool.shapes_entry
	.quad	unpool.run_entry
	.size	.Lpools.functions, 112

	.type	pools,@object
	.globl	pools
	.p2align	3, 0x0
pools:
	.long	1
	.long	2
	.quad	.Lpools.functions
	.size	pools, 16

	.section	".note.GNU-stack","",@progbits
