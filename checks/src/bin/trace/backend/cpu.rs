//! The registers of a traced x86-64 program, and the means to let it run a few instructions.

use std::arch::naked_asm;
use std::arch::x86_64::__cpuid_count;
use std::mem::offset_of;
use std::ptr;
use std::sync::LazyLock;

use iced_x86::{ConditionCode, Register};

/// The parts of the state that `XSAVE` writes.
#[derive(Clone, Copy)]
enum Part {
    Xmm = 1,
    UpperYmm = 2,
    Masks = 5,
    UpperZmm = 6,
    LastSixteenZmm = 7,
}

/// A bit for each [`Part`].
const PARTS: u32 = 0b1110_0110;

/// The word at which each part starts.
static STARTS: LazyLock<[usize; 8]> = LazyLock::new(|| {
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 CPU has this instruction.
    let offset = |part| unsafe { __cpuid_count(0xd, part as u32) }.ebx as usize;
    std::array::from_fn(|part| if part == Part::Xmm as usize { 160 } else { offset(part) } / 8)
});

#[repr(C, align(64))]
pub struct Cpu {
    /// The vector and mask registers, as `XSAVE` writes them.
    vectors: [u64; 512],
    /// In the order of their numbers.
    integers: [u64; 16],
    flags: u64,
    /// The address of the next instruction.
    pub ip: u64,
}

impl Cpu {
    /// All registers are zero, and no floating-point operation traps.
    pub fn new() -> Self {
        const CONTROL_WORD: usize = 3;
        let mut vectors = [0; _];
        vectors[CONTROL_WORD] = 0x1f80;
        Self { vectors, integers: [0; _], flags: 0, ip: 0 }
    }

    /// Runs the program from `ip` until it comes to `end`.
    ///
    /// # Safety
    /// The instructions between them must hold no branch, and be sound to run with these registers.
    /// The 16 bytes at `end` must be writable, and no other thread may run them.
    pub unsafe fn run_until(&mut self, end: u64) {
        // SAFETY: the caller's promise is passed on.
        unsafe { switch(self, end) };
        self.ip = end;
    }

    pub fn whole(&mut self, register: Register) -> &mut u64 {
        &mut self.integers[register.number()]
    }

    pub fn integer(&self, register: Register) -> u64 {
        let whole = self.integers[register.full_register().number()];
        let shift = if (Register::AH..=Register::BH).contains(&register) { 8 } else { 0 };
        whole >> shift & u64::MAX >> (64 - 8 * register.size())
    }

    pub fn vector(&self, register: Register) -> impl Iterator<Item = u64> {
        let n = register.number();
        (0..register.size() / 8).map(move |word| match (n, word) {
            (16.., _) => self.saved(Part::LastSixteenZmm, 8 * (n - 16) + word),
            (_, 4..) => self.saved(Part::UpperZmm, 4 * n + word - 4),
            (_, 2..) => self.saved(Part::UpperYmm, 2 * n + word - 2),
            _ => self.saved(Part::Xmm, 2 * n + word),
        })
    }

    pub fn mask(&self, register: Register) -> u64 {
        self.saved(Part::Masks, register.number())
    }

    fn saved(&self, part: Part, word: usize) -> u64 {
        /// Where a bit for each part says that it was written. The others are all zeros.
        const WRITTEN: usize = 64;
        let is_written = self.vectors[WRITTEN] >> part as u32 & 1 == 1;
        if is_written { self.vectors[STARTS[part as usize] + word] } else { 0 }
    }

    /// Whether a branch with this condition is taken.
    pub fn holds(&self, condition: ConditionCode) -> bool {
        let [carry, parity, zero, sign, overflow] =
            [0, 2, 6, 7, 11].map(|bit| self.flags >> bit & 1 == 1);
        let less = sign != overflow;
        // In the order of their codes. Each is followed by its opposite.
        let conditions = [overflow, carry, zero, carry || zero, sign, parity, less, less || zero];
        let code = condition as usize - ConditionCode::o as usize;
        conditions[code / 2] == code.is_multiple_of(2)
    }

    /// # Safety
    /// The stack must have room for a word.
    pub unsafe fn push(&mut self, word: u64) {
        *self.whole(Register::RSP) -= 8;
        // SAFETY: the caller has promised the room.
        unsafe { ptr::write(self.integer(Register::RSP) as *mut u64, word) }
    }

    /// # Safety
    /// The stack must hold a word.
    pub unsafe fn pop(&mut self) -> u64 {
        let top = self.integer(Register::RSP);
        *self.whole(Register::RSP) += 8;
        // SAFETY: the caller has promised the word.
        unsafe { ptr::read(top as *const u64) }
    }
}

/// Writes a jump back to itself at `end`, loads `cpu`, and goes to its `ip`. Once it is back, it
/// saves `cpu` and mends the code.
#[unsafe(naked)]
unsafe extern "sysv64" fn switch(cpu: &mut Cpu, end: u64) {
    /// What must be in reach while every register is the program's: its `ip`, the `cpu`, the
    /// tracer's stack pointer, and room for one register.
    static mut KEPT: [u64; 4] = [0; _];

    naked_asm!(
        ".irp register, rbx, rbp, r12, r13, r14, r15, rsi, [rsi], [rsi+8]",
        "    push \\register",
        ".endr",
        // `nop; jmp [rip]`, and then where to.
        "mov qword ptr [rsi], 0x25ff9066",
        "lea rax, [rip + 2f]",
        "mov [rsi + 8], rax",

        "mov rax, [rdi + {ip}]",
        "mov [rip + {kept}], rax",
        "mov [rip + {kept} + 8], rdi",
        "mov [rip + {kept} + 16], rsp",
        "mov eax, {parts}",
        "xor edx, edx",
        "xrstor [rdi]",
        "push [rdi + {flags}]",
        "popfq",
        "mov rax, rdi",
        ".set .Lnumber, 15",
        ".irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rsp, rbx, rdx, rcx, rax",
        "    mov \\register, [rax + {integers} + 8 * .Lnumber]",
        "    .set .Lnumber, .Lnumber - 1",
        ".endr",
        "jmp [rip + {kept}]",

        "2:",
        "mov [rip + {kept} + 24], rax",
        "mov rax, [rip + {kept} + 8]",
        ".set .Lnumber, 15",
        ".irp register, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp, rsp, rbx, rdx, rcx",
        "    mov [rax + {integers} + 8 * .Lnumber], \\register",
        "    .set .Lnumber, .Lnumber - 1",
        ".endr",
        "mov rsp, [rip + {kept} + 16]",
        "mov rdi, rax",
        "push [rip + {kept} + 24]",
        "pop [rdi + {integers}]",
        "pushfq",
        "pop [rdi + {flags}]",
        "mov eax, {parts}",
        "xor edx, edx",
        "xsaveopt [rdi]",
        "vzeroupper",

        "mov rsi, [rsp + 16]",
        ".irp register, [rsi+8], [rsi], rsi, r15, r14, r13, r12, rbp, rbx",
        "    pop \\register",
        ".endr",
        "ret",
        kept = sym KEPT,
        parts = const PARTS,
        integers = const offset_of!(Cpu, integers),
        flags = const offset_of!(Cpu, flags),
        ip = const offset_of!(Cpu, ip),
    )
}
