	.file	"pools"
	.section	.rodata.cst4,"aM",@progbits,4
	.p2align	2, 0x0
.LCPI0_0:
	.long	0xff800000
	.text
	.p2align	4
	.type	max.task,@function
max.task:
	pushq	%rbp
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	movq	%rdx, %r10
	movq	%rsi, -72(%rsp)
	movq	%rdi, %r11
	movq	%rdi, %rax
	orq	%rdx, %rax
	shrq	$32, %rax
	je	.LBB0_1
	movq	%r11, %rax
	xorl	%edx, %edx
	divq	%r10
	movq	%rax, %rdi
	jmp	.LBB0_3
.LBB0_1:
	movl	%r11d, %eax
	xorl	%edx, %edx
	divl	%r10d
	movl	%eax, %edi
.LBB0_3:
	movq	-72(%rsp), %rax
	decq	%rax
	movq	%rax, %rdx
	orq	%r10, %rdx
	shrq	$32, %rdx
	je	.LBB0_4
	xorl	%edx, %edx
	divq	%r10
	jmp	.LBB0_6
.LBB0_4:
	xorl	%edx, %edx
	divl	%r10d
.LBB0_6:
	incq	%rax
	movq	-72(%rsp), %rdx
	testq	%rdx, %rdx
	cmoveq	%rdx, %rax
	movq	%rax, -40(%rsp)
	cmpq	%rax, %rdi
	jge	.LBB0_36
	movq	%rcx, %rax
	sarq	$63, %rax
	xorq	%rax, %rcx
	movq	%rcx, %rdx
	shrq	$63, %rdx
	addq	%rcx, %rdx
	sarq	%rdx
	xorq	%rax, %rdx
	movq	%rdx, %rax
	sarq	$63, %rax
	movq	%rdx, %rcx
	xorq	%rax, %rcx
	leaq	63(%rcx), %r14
	leaq	3(%rcx), %rsi
	testq	%rcx, %rcx
	cmovnsq	%rcx, %r14
	cmovnsq	%rcx, %rsi
	sarq	$6, %r14
	xorq	%rax, %r14
	sarq	$2, %rsi
	xorq	%rax, %rsi
	movl	$1, %eax
	cmovleq	%rsi, %rax
	movl	%edx, %ecx
	andl	$63, %ecx
	imulq	%rax, %rcx
	leaq	-1(%rcx), %rbx
	movq	%rcx, %rax
	negq	%rax
	testq	%rbx, %rbx
	cmovnsq	%rbx, %rax
	leaq	3(%rax), %rsi
	testq	%rax, %rax
	cmovnsq	%rax, %rsi
	sarq	$2, %rsi
	sarq	$63, %rbx
	xorq	%rsi, %rbx
	movq	%r14, %r15
	shlq	$6, %r15
	leaq	(%r15,%rcx), %rax
	movq	%rax, -64(%rsp)
	leaq	(%r15,%rcx), %r13
	addq	$-4, %r13
	movq	%r14, -16(%rsp)
	movq	%r14, %rax
	shlq	$9, %rax
	leaq	(%rax,%rcx,8), %rcx
	movq	%rdi, %rax
	addq	%r8, %rcx
	movq	%rcx, -24(%rsp)
	xorps	%xmm0, %xmm0
	movss	.LCPI0_0(%rip), %xmm1
	movabsq	$9223372036854775803, %rdi
	movq	%r10, -48(%rsp)
	movq	%r11, -56(%rsp)
	jmp	.LBB0_8
	.p2align	4
.LBB0_35:
	movq	-32(%rsp), %rax
	incq	%rax
	cmpq	-40(%rsp), %rax
	movq	-48(%rsp), %r10
	movq	-56(%rsp), %r11
	jge	.LBB0_36
.LBB0_8:
	movq	%rax, -32(%rsp)
	imulq	%r10, %rax
	subq	%rax, %r11
	testq	%r11, %r11
	movl	$0, %ecx
	cmovleq	%rcx, %r11
	movq	-72(%rsp), %rcx
	subq	%rax, %rcx
	cmpq	%r10, %rcx
	cmovgeq	%r10, %rcx
	movq	%rcx, -8(%rsp)
	cmpq	%rcx, %r11
	jl	.LBB0_9
	jmp	.LBB0_35
	.p2align	4
.LBB0_34:
	incq	%r11
	cmpq	-8(%rsp), %r11
	jge	.LBB0_35
.LBB0_9:
	leaq	(%r11,%r11,4), %rax
	leaq	(%rax,%rax,4), %r14
	leaq	(%r11,%r14), %rax
	addq	$26, %rax
	addq	%r11, %r14
	movq	-16(%rsp), %rcx
	cmpq	%rcx, %rax
	cmovgeq	%rcx, %rax
	jmp	.LBB0_10
	.p2align	4
.LBB0_16:
	incq	%r14
.LBB0_10:
	cmpq	%rax, %r14
	jge	.LBB0_17
	movq	%r14, %r10
	shlq	$9, %r10
	movups	(%r8,%r10), %xmm3
	movups	16(%r8,%r10), %xmm4
	movaps	%xmm3, %xmm2
	addps	%xmm4, %xmm2
	movaps	%xmm3, %xmm5
	shufps	$136, %xmm4, %xmm5
	shufps	$221, %xmm4, %xmm3
	maxps	%xmm3, %xmm5
	movq	%r14, %rbp
	shlq	$8, %rbp
	movups	%xmm5, (%r9,%rbp)
	movups	32(%r8,%r10), %xmm3
	movups	48(%r8,%r10), %xmm4
	addps	%xmm3, %xmm2
	addps	%xmm4, %xmm2
	movaps	%xmm3, %xmm5
	shufps	$136, %xmm4, %xmm5
	shufps	$221, %xmm4, %xmm3
	maxps	%xmm3, %xmm5
	movups	%xmm5, 16(%r9,%rbp)
	movups	64(%r8,%r10), %xmm4
	movups	80(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 32(%r9,%rbp)
	movups	96(%r8,%r10), %xmm4
	movups	112(%r8,%r10), %xmm5
	addps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	addps	%xmm2, %xmm3
	movaps	%xmm4, %xmm2
	shufps	$136, %xmm5, %xmm2
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm2
	movups	%xmm2, 48(%r9,%rbp)
	movups	128(%r8,%r10), %xmm4
	movups	144(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 64(%r9,%rbp)
	movups	160(%r8,%r10), %xmm4
	movups	176(%r8,%r10), %xmm5
	addps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	addps	%xmm3, %xmm2
	movaps	%xmm4, %xmm3
	shufps	$136, %xmm5, %xmm3
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm3
	movups	%xmm3, 80(%r9,%rbp)
	movups	192(%r8,%r10), %xmm4
	movups	208(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 96(%r9,%rbp)
	movups	224(%r8,%r10), %xmm4
	movups	240(%r8,%r10), %xmm5
	addps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	addps	%xmm2, %xmm3
	movaps	%xmm4, %xmm2
	shufps	$136, %xmm5, %xmm2
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm2
	movups	%xmm2, 112(%r9,%rbp)
	movups	256(%r8,%r10), %xmm4
	movups	272(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 128(%r9,%rbp)
	movups	288(%r8,%r10), %xmm4
	movups	304(%r8,%r10), %xmm5
	addps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	addps	%xmm3, %xmm2
	movaps	%xmm4, %xmm3
	shufps	$136, %xmm5, %xmm3
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm3
	movups	%xmm3, 144(%r9,%rbp)
	movups	320(%r8,%r10), %xmm4
	movups	336(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 160(%r9,%rbp)
	movups	352(%r8,%r10), %xmm4
	movups	368(%r8,%r10), %xmm5
	addps	%xmm4, %xmm3
	addps	%xmm5, %xmm3
	addps	%xmm2, %xmm3
	movaps	%xmm4, %xmm2
	shufps	$136, %xmm5, %xmm2
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm2
	movups	%xmm2, 176(%r9,%rbp)
	movups	384(%r8,%r10), %xmm4
	movups	400(%r8,%r10), %xmm5
	movaps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	movaps	%xmm4, %xmm6
	shufps	$136, %xmm5, %xmm6
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm6
	movups	%xmm6, 192(%r9,%rbp)
	movups	416(%r8,%r10), %xmm4
	movups	432(%r8,%r10), %xmm5
	addps	%xmm4, %xmm2
	addps	%xmm5, %xmm2
	addps	%xmm3, %xmm2
	movaps	%xmm4, %xmm3
	shufps	$136, %xmm5, %xmm3
	shufps	$221, %xmm5, %xmm4
	maxps	%xmm4, %xmm3
	movups	%xmm3, 208(%r9,%rbp)
	movups	448(%r8,%r10), %xmm3
	movups	464(%r8,%r10), %xmm4
	movaps	%xmm3, %xmm5
	addps	%xmm4, %xmm5
	movaps	%xmm3, %xmm6
	shufps	$136, %xmm4, %xmm6
	shufps	$221, %xmm4, %xmm3
	maxps	%xmm3, %xmm6
	movups	%xmm6, 224(%r9,%rbp)
	movups	480(%r8,%r10), %xmm3
	movups	496(%r8,%r10), %xmm4
	addps	%xmm3, %xmm5
	addps	%xmm4, %xmm5
	addps	%xmm2, %xmm5
	movaps	%xmm3, %xmm2
	shufps	$136, %xmm4, %xmm2
	shufps	$221, %xmm4, %xmm3
	maxps	%xmm3, %xmm2
	movups	%xmm2, 240(%r9,%rbp)
	cmpunordps	%xmm0, %xmm5
	movmskps	%xmm5, %ecx
	testl	%ecx, %ecx
	je	.LBB0_16
	movq	%r14, %r10
	shlq	$6, %r10
	leaq	64(%r10), %r12
	.p2align	4
.LBB0_13:
	leaq	(%r8,%r10,8), %rbp
	movl	$2, %esi
	movaps	%xmm1, %xmm3
	xorl	%ecx, %ecx
	movaps	%xmm1, %xmm2
	.p2align	4
.LBB0_14:
	cmpunordss	%xmm2, %xmm2
	movaps	%xmm2, %xmm4
	andps	%xmm3, %xmm2
	maxss	(%rbp,%rcx,4), %xmm3
	andnps	%xmm3, %xmm4
	orps	%xmm4, %xmm2
	movaps	%xmm2, %xmm3
	incq	%rcx
	decq	%rsi
	jne	.LBB0_14
	movss	%xmm3, (%r9,%r10,4)
	incq	%r10
	cmpq	%r12, %r10
	jb	.LBB0_13
	jmp	.LBB0_16
	.p2align	4
.LBB0_17:
	movq	%r11, %rax
	subq	56(%rsp), %rax
	incq	%rax
	js	.LBB0_34
	testq	%rbx, %rbx
	js	.LBB0_27
	movq	%r15, %rax
	xorl	%r10d, %r10d
	jmp	.LBB0_20
	.p2align	4
.LBB0_26:
	addq	$4, %rax
	cmpq	%rbx, %r10
	leaq	1(%r10), %r10
	je	.LBB0_27
.LBB0_20:
	cmpq	%r13, %rax
	movq	%r13, %r14
	cmovlq	%rax, %r14
	leaq	(%r15,%r10,4), %rbp
	cmpq	%r13, %rbp
	cmovgeq	%r13, %rbp
	movups	(%r8,%rbp,8), %xmm2
	movups	16(%r8,%rbp,8), %xmm3
	movaps	%xmm2, %xmm4
	addps	%xmm3, %xmm4
	movaps	%xmm2, %xmm5
	shufps	$136, %xmm3, %xmm5
	shufps	$221, %xmm3, %xmm2
	maxps	%xmm2, %xmm5
	movups	%xmm5, (%r9,%rbp,4)
	cmpunordps	%xmm0, %xmm4
	movmskps	%xmm4, %ecx
	testl	%ecx, %ecx
	je	.LBB0_26
	cmpq	%rdi, %rbp
	jg	.LBB0_26
	leaq	(%r8,%r14,8), %r12
	addq	$3, %r14
	.p2align	4
.LBB0_23:
	movaps	%xmm1, %xmm3
	xorl	%ecx, %ecx
	movaps	%xmm1, %xmm2
	.p2align	4
.LBB0_24:
	cmpunordss	%xmm2, %xmm2
	movaps	%xmm2, %xmm4
	andps	%xmm3, %xmm2
	maxss	(%r12,%rcx,4), %xmm3
	andnps	%xmm3, %xmm4
	orps	%xmm4, %xmm2
	movaps	%xmm2, %xmm3
	incq	%rcx
	cmpq	$2, %rcx
	jne	.LBB0_24
	movss	%xmm3, (%r9,%rbp,4)
	addq	$8, %r12
	cmpq	%r14, %rbp
	leaq	1(%rbp), %rbp
	jne	.LBB0_23
	jmp	.LBB0_26
	.p2align	4
.LBB0_27:
	cmpq	%rdx, -64(%rsp)
	jge	.LBB0_34
	movq	-24(%rsp), %rax
	movq	-64(%rsp), %r10
	.p2align	4
.LBB0_29:
	movss	(%r8,%r10,8), %xmm2
	movss	4(%r8,%r10,8), %xmm3
	movaps	%xmm2, %xmm4
	addss	%xmm3, %xmm4
	maxss	%xmm3, %xmm2
	movss	%xmm2, (%r9,%r10,4)
	ucomiss	%xmm4, %xmm4
	jp	.LBB0_30
.LBB0_33:
	incq	%r10
	addq	$8, %rax
	cmpq	%rdx, %r10
	jl	.LBB0_29
	jmp	.LBB0_34
.LBB0_30:
	movaps	%xmm1, %xmm3
	xorl	%ecx, %ecx
	movaps	%xmm1, %xmm2
.LBB0_31:
	cmpunordss	%xmm2, %xmm2
	movaps	%xmm2, %xmm4
	andps	%xmm3, %xmm2
	maxss	(%rax,%rcx,4), %xmm3
	andnps	%xmm3, %xmm4
	orps	%xmm4, %xmm2
	movaps	%xmm2, %xmm3
	incq	%rcx
	cmpq	$2, %rcx
	jne	.LBB0_31
	movss	%xmm3, (%r9,%r10,4)
	jmp	.LBB0_33
.LBB0_36:
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	popq	%rbp
	retq
.Lfunc_end0:
	.size	max.task, .Lfunc_end0-max.task

	.p2align	4
	.type	max.task.entry,@function
max.task.entry:
	pushq	%rax
	movq	(%rdx), %rax
	movq	8(%rdx), %rcx
	movq	16(%rdx), %r8
	movq	32(%rdx), %r9
	movq	56(%rdx), %rdx
	movq	%rdx, (%rsp)
	movq	%rax, %rdx
	callq	max.task
	popq	%rax
	retq
.Lfunc_end1:
	.size	max.task.entry, .Lfunc_end1-max.task.entry

	.p2align	4
	.type	max.kernel,@function
max.kernel:
	pushq	%rbp
	movq	%rsp, %rbp
	pushq	%rbx
	pushq	%rax
	movq	%rdx, %r9
	movq	%rsi, %r10
	movq	%rsi, %rax
	sarq	$63, %rax
	movq	%rsi, %rdx
	xorq	%rax, %rdx
	movq	%rdx, %rbx
	shrq	$63, %rbx
	addq	%rdx, %rbx
	sarq	%rbx
	xorq	%rax, %rbx
	movq	%rbx, %rax
	sarq	$63, %rax
	movq	%rbx, %rdx
	xorq	%rax, %rdx
	leaq	63(%rdx), %r11
	testq	%rdx, %rdx
	cmovnsq	%rdx, %r11
	sarq	$6, %r11
	xorq	%rax, %r11
	leaq	-1(%r11), %rdx
	movq	%r11, %rax
	negq	%rax
	xorl	%esi, %esi
	testq	%r11, %r11
	setle	%sil
	cmovgq	%rdx, %rax
	movabsq	$5675921253449092805, %rdx
	imulq	%rdx
	movq	%rdi, %rax
	movq	%rdx, %rdi
	shrq	$63, %rdi
	sarq	$3, %rdx
	addq	%rdi, %rdx
	negq	%rsi
	xorq	%rdx, %rsi
	jle	.LBB2_2
	incq	%rsi
	movq	%rsp, %rdx
	leaq	-64(%rdx), %r11
	movq	%r11, %rsp
	movq	%rsi, -64(%rdx)
	movq	%r10, -56(%rdx)
	movq	%rax, -48(%rdx)
	movq	%r10, -40(%rdx)
	movq	%r9, -32(%rdx)
	movq	%rcx, -24(%rdx)
	movq	%rbx, -16(%rdx)
	movq	%rsi, -8(%rdx)
	leaq	max.task.entry(%rip), %rdx
	movq	%r8, %rdi
	movq	%r11, %rcx
	callq	*(%r8)
	jmp	.LBB2_3
.LBB2_2:
	subq	$8, %rsp
	movl	$1, %esi
	movl	$1, %edx
	xorl	%edi, %edi
	movq	%r10, %rcx
	movq	%rax, %r8
	pushq	$1
	callq	max.task
	addq	$16, %rsp
.LBB2_3:
	leaq	-8(%rbp), %rsp
	popq	%rbx
	popq	%rbp
	retq
.Lfunc_end2:
	.size	max.kernel, .Lfunc_end2-max.kernel

	.p2align	4
	.type	max.shapes,@function
max.shapes:
	testq	%rdi, %rdi
	js	.LBB3_1
	je	.LBB3_5
	movq	%rdi, %rdx
	shrq	%rdx
	je	.LBB3_7
	xorl	%ecx, %ecx
	movabsq	$9007199254740993, %rax
	xorl	%esi, %esi
	cmpq	%rax, %rdi
	seta	%sil
	leal	(%rsi,%rsi,4), %eax
	cmovaq	%rcx, %rdx
	retq
.LBB3_1:
	movl	$1, %eax
	xorl	%edx, %edx
	retq
.LBB3_5:
	movl	$2, %eax
	xorl	%edx, %edx
	retq
.LBB3_7:
	movl	$3, %eax
	xorl	%edx, %edx
	retq
.Lfunc_end3:
	.size	max.shapes, .Lfunc_end3-max.shapes

	.p2align	4
	.type	unpool.task,@function
unpool.task:
	movl	$0, (%rdi)
	retq
.Lfunc_end4:
	.size	unpool.task, .Lfunc_end4-unpool.task

	.p2align	4
	.type	unpool.task_0,@function
unpool.task_0:
	pcmpeqd	%xmm0, %xmm0
	movdqu	%xmm0, (%rdi)
	retq
.Lfunc_end5:
	.size	unpool.task_0, .Lfunc_end5-unpool.task_0

	.p2align	4
	.type	unpool.task_1,@function
unpool.task_1:
	xorl	%ecx, %ecx
	jmp	.LBB6_1
	.p2align	4
.LBB6_2:
	movl	$1, (%rsi)
.LBB6_5:
	incq	%rcx
	cmpq	$2, %rcx
	je	.LBB6_6
.LBB6_1:
	movslq	(%rdi,%rcx,4), %r8
	cmpq	$4, %r8
	jae	.LBB6_2
	movl	(%rdx,%r8,4), %eax
	.p2align	4
.LBB6_4:
	cmpl	%ecx, %eax
	movl	%ecx, %r9d
	cmovgl	%eax, %r9d
	lock		cmpxchgl	%r9d, (%rdx,%r8,4)
	jne	.LBB6_4
	jmp	.LBB6_5
.LBB6_6:
	retq
.Lfunc_end6:
	.size	unpool.task_1, .Lfunc_end6-unpool.task_1

	.p2align	4
	.type	unpool.task_2,@function
unpool.task_2:
	xorl	%eax, %eax
	jmp	.LBB7_1
	.p2align	4
.LBB7_3:
	movss	(%rsi,%rcx,4), %xmm0
.LBB7_4:
	movss	%xmm0, (%rdx,%rax,4)
	incq	%rax
	cmpq	$4, %rax
	je	.LBB7_5
.LBB7_1:
	movslq	(%rdi,%rax,4), %rcx
	testq	%rcx, %rcx
	jns	.LBB7_3
	xorps	%xmm0, %xmm0
	jmp	.LBB7_4
.LBB7_5:
	retq
.Lfunc_end7:
	.size	unpool.task_2, .Lfunc_end7-unpool.task_2

	.p2align	4
	.type	unpool.kernel,@function
unpool.kernel:
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	movq	%rcx, %rbx
	movq	%rdx, %r14
	movq	%rsi, %r15
	movq	%rdi, %r12
	movq	%rcx, %rdi
	callq	unpool.task
	leaq	64(%rbx), %r13
	movq	%r13, %rdi
	callq	unpool.task_0
	movq	%r15, %rdi
	movq	%rbx, %rsi
	movq	%r13, %rdx
	callq	unpool.task_1
	movq	%r13, %rdi
	movq	%r12, %rsi
	movq	%r14, %rdx
	callq	unpool.task_2
	xorl	%eax, %eax
	cmpl	$0, (%rbx)
	setne	%al
	addl	%eax, %eax
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	retq
.Lfunc_end8:
	.size	unpool.kernel, .Lfunc_end8-unpool.kernel

	.p2align	4
	.type	unpool.shapes,@function
unpool.shapes:
	xorl	%edx, %edx
	cmpq	$2, %rdi
	jne	.LBB9_1
	cmpq	$2, %rsi
	jne	.LBB9_6
	movl	$128, %ecx
	movl	$4, %edx
	xorl	%eax, %eax
	retq
.LBB9_1:
	movl	$1, %eax
	xorl	%ecx, %ecx
	retq
.LBB9_6:
	movl	$2, %eax
	xorl	%edx, %edx
	xorl	%ecx, %ecx
	retq
.Lfunc_end9:
	.size	unpool.shapes, .Lfunc_end9-unpool.shapes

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
	je	.LBB10_3
	cltq
	leaq	.Lmax.checks(%rip), %rcx
	movq	-8(%rcx,%rax,8), %rax
	movq	%rax, (%rbx)
	movl	$1, %eax
	jmp	.LBB10_2
.LBB10_3:
	movq	%rdx, (%r15)
	movq	$0, (%r14)
	xorl	%eax, %eax
.LBB10_2:
	popq	%rbx
	popq	%r14
	popq	%r15
	retq
.Lfunc_end10:
	.size	max.shapes_entry, .Lfunc_end10-max.shapes_entry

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
	jne	.LBB11_2
	movq	%rdx, %rcx
	movq	(%r12), %rdi
	movq	(%r15), %rdx
	movq	%r14, %rsi
	movq	%rbx, %r8
	callq	max.kernel
	xorl	%eax, %eax
.LBB11_2:
	addq	$8, %rsp
	popq	%rbx
	popq	%r12
	popq	%r14
	popq	%r15
	retq
.Lfunc_end11:
	.size	max.run_entry, .Lfunc_end11-max.run_entry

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
	je	.LBB12_3
	cltq
	leaq	.Lunpool.checks(%rip), %rcx
	movq	-8(%rcx,%rax,8), %rax
	movq	%rax, (%rbx)
	movl	$1, %eax
	jmp	.LBB12_2
.LBB12_3:
	movq	%rdx, (%r15)
	movq	%rcx, (%r14)
	xorl	%eax, %eax
.LBB12_2:
	popq	%rbx
	popq	%r14
	popq	%r15
	retq
.Lfunc_end12:
	.size	unpool.shapes_entry, .Lfunc_end12-unpool.shapes_entry

	.p2align	4
	.type	unpool.run_entry,@function
unpool.run_entry:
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
	movl	%eax, %ecx
	movl	$1, %eax
	testl	%ecx, %ecx
	jne	.LBB13_2
	movq	(%r15), %rdi
	movq	8(%r15), %rsi
	movq	(%r14), %rdx
	movq	%rbx, %rcx
	callq	unpool.kernel
.LBB13_2:
	popq	%rbx
	popq	%r14
	popq	%r15
	retq
.Lfunc_end13:
	.size	unpool.run_entry, .Lfunc_end13-unpool.run_entry

	.type	.Lmax.name,@object
	.section	.rodata,"a",@progbits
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
	.asciz	"the size of a tensor is negative"
	.size	.Lmax.check.3, 33

	.type	.Lmax.check.4,@object
	.p2align	4, 0x0
.Lmax.check.4:
	.asciz	"a result or an intermediate tensor has over 2^52 elements"
	.size	.Lmax.check.4, 58

	.type	.Lmax.checks,@object
	.section	.data.rel.ro,"aw",@progbits
	.p2align	4, 0x0
.Lmax.checks:
	.quad	.Lmax.check.0
	.quad	.Lmax.check.1
	.quad	.Lmax.check.2
	.quad	.Lmax.check.3
	.quad	.Lmax.check.4
	.size	.Lmax.checks, 40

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
