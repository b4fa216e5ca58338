//! The tracer for x86-64 Linux. With the trap flag set, the CPU raises a signal after each
//! instruction. The handler decodes the next one, and notes all that its timing may depend on:
//! its address, the addresses that it uses, a gather's indices, a memory operand's mask, and a
//! division's operands.

use std::arch::asm;
use std::arch::x86_64::__cpuid_count;
use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::{mem, ptr, slice};

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use libc::{mcontext_t, siginfo_t, ucontext_t};

use crate::digest;

const TRAP_FLAG: i32 = 0x100;

#[inline(always)]
pub fn start() {
    // The handler must not allocate, so the decoder builds its tables now.
    _ = Decoder::new(64, &[0x90], DecoderOptions::NONE).decode();
    LazyLock::force(&OFFSETS);
    // SAFETY: the action is zero but for a handler of the right type, and its flag.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (on_step as *const () as usize, libc::SA_SIGINFO);
        assert_eq!(libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut()), 0);
        asm!("pushfq", "or qword ptr [rsp], {}", "popfq", const TRAP_FLAG);
    }
}

#[inline(always)]
pub fn stop() {
    unsafe extern "C" {
        static __executable_start: u8;
    }
    // SAFETY: this only clears the trap flag.
    unsafe { asm!("pushfq", "and qword ptr [rsp], {}", "popfq", const !TRAP_FLAG) };
    digest::finish(&raw const __executable_start as u64);
}

extern "C" fn on_step(_: c_int, _: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted context.
    let state = State(unsafe { &(*context.cast::<ucontext_t>()).uc_mcontext });
    let address = state.0.gregs[libc::REG_RIP as usize] as u64;
    // SAFETY: no instruction is longer, and no traced one is the last of its mapping.
    let code = unsafe { slice::from_raw_parts(address as *const u8, 15) };
    let instruction = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid());
    digest::run(address, 1);
    state.observe(&instruction, &|value| digest::observe(address, value));
}

/// The parts of the state that `XSAVE` writes.
#[derive(Clone, Copy)]
enum Part {
    Xmm = 1,
    UpperYmm = 2,
    Masks = 5,
    UpperZmm = 6,
    LastSixteenZmm = 7,
}

/// Where each part starts.
static OFFSETS: LazyLock<[usize; 8]> = LazyLock::new(|| {
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 CPU has this instruction.
    let offset = |part| unsafe { __cpuid_count(0xd, part as u32) }.ebx as usize;
    std::array::from_fn(|part| if part == Part::Xmm as usize { 160 } else { offset(part) })
});

/// The registers before an instruction.
struct State<'a>(&'a mcontext_t);

impl State<'_> {
    fn observe(&self, instruction: &Instruction, observe: &impl Fn(u64)) {
        use Mnemonic::*;
        if matches!(instruction.mnemonic(), Lea | Nop) {
            return;
        }
        // This stands for the addresses of pushes, pops, calls and returns.
        observe(self.integer(Register::RSP));

        // For a gather or scatter, the address without its index.
        let place = |operand| {
            instruction.virtual_address(operand, 0, |register, _, _| {
                Some(if register.is_gpr() { self.integer(register) } else { 0 })
            })
        };
        let is_memory = |&operand: &u32| {
            let kind = instruction.op_kind(operand);
            matches!(kind, OpKind::Memory | OpKind::MemorySegRSI | OpKind::MemorySegRDI)
                || kind == OpKind::MemoryESRDI
        };
        for operand in (0..instruction.op_count()).filter(is_memory) {
            observe(place(operand).expect("every register has a value"));
            if instruction.is_vsib() {
                self.vector(instruction.memory_index()).for_each(observe);
            }
            if instruction.op_mask() != Register::None {
                observe(self.saved(Part::Masks, instruction.op_mask().number()));
            }
        }

        // Before AVX-512, a mask is the signs of a vector.
        let observe_signs = |operand| {
            let words = self.vector(instruction.op_register(operand));
            words.for_each(|word| observe(word & 0x8000_0000_8000_0000));
        };
        match instruction.mnemonic() {
            Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => observe_signs(1),
            _ if instruction.is_vsib() && instruction.op_count() == 3 => observe_signs(2),
            Div | Idiv => self.division(instruction, place(0)).into_iter().for_each(observe),
            _ => {}
        }
    }

    /// The divisor, which may be at `place`, and both halves of the dividend.
    fn division(&self, instruction: &Instruction, place: Option<u64>) -> [u64; 3] {
        let (divisor, len) = if instruction.op0_kind() == OpKind::Register {
            (self.integer(instruction.op0_register()), instruction.op0_register().size())
        } else {
            let (mut bytes, len) = ([0; 8], instruction.memory_size().size());
            // SAFETY: the instruction is about to read these bytes.
            unsafe { ptr::copy(place.unwrap() as *const u8, bytes.as_mut_ptr(), len) };
            (u64::from_le_bytes(bytes), len)
        };
        let [low, high] = match len {
            1 => [Register::AL, Register::AH],
            2 => [Register::AX, Register::DX],
            4 => [Register::EAX, Register::EDX],
            _ => [Register::RAX, Register::RDX],
        };
        [divisor, self.integer(low), self.integer(high)]
    }

    fn integer(&self, register: Register) -> u64 {
        use libc::*;
        const ORDER: [c_int; 16] = [
            REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
            REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
        ];
        let whole = self.0.gregs[ORDER[register.full_register().number()] as usize] as u64;
        let shift = if (Register::AH..=Register::BH).contains(&register) { 8 } else { 0 };
        whole >> shift & u64::MAX >> (64 - 8 * register.size())
    }

    fn vector(&self, register: Register) -> impl Iterator<Item = u64> {
        let n = register.number();
        (0..register.size() / 8).map(move |word| match (n, word) {
            (16.., _) => self.saved(Part::LastSixteenZmm, 8 * (n - 16) + word),
            (_, 4..) => self.saved(Part::UpperZmm, 4 * n + word - 4),
            (_, 2..) => self.saved(Part::UpperYmm, 2 * n + word - 2),
            _ => self.saved(Part::Xmm, 2 * n + word),
        })
    }

    fn saved(&self, part: Part, word: usize) -> u64 {
        /// Where a bit for each part says that it was written. The others are all zeros.
        const WRITTEN: usize = 512;
        // SAFETY: the kernel has saved every part of the CPU that the instruction can name.
        let read = |offset| unsafe { self.0.fpregs.byte_add(offset).cast::<u64>().read() };
        let is_written = read(WRITTEN) >> part as u32 & 1 == 1;
        if is_written { read(OFFSETS[part as usize] + 8 * word) } else { 0 }
    }
}
