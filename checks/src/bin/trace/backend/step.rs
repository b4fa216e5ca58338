//! The tracer for x86-64 Linux. It stops the program before each instruction whose timing may depend
//! on a register, and notes that register: an address, a gather's indices, a memory operand's mask,
//! a repeat count, or a division's operands.
//!
//! The program's own machine code runs, in its own place. A stop is a jump that is written over the
//! code for a moment, because stepping by signals or ptrace takes forty times as long. The tracer
//! takes the branches itself.

use std::{fs, ptr, slice};

use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::cpu::Cpu;
use crate::digest;

const STACK_LEN: usize = 1 << 20;
/// Where the traced call returns to.
const END: u64 = 0;

/// Runs `work`, and prints the line of its trace.
///
/// # Safety
/// The program must have no other thread at work.
pub unsafe fn trace(mut work: &mut dyn FnMut()) {
    extern "sysv64" fn enter(work: &mut &mut dyn FnMut()) {
        work();
    }
    unsafe extern "C" {
        static __executable_start: u8;
    }
    // The program may stop inside the allocator, so the decoder builds its tables now.
    _ = Decoder::new(64, &[0x90], DecoderOptions::NONE).decode();
    make_code_writable();

    let (mut cpu, mut stack) = (Cpu::new(), vec![0_u128; STACK_LEN / 16]);
    *cpu.whole(Register::RSP) = stack.as_mut_ptr_range().end as u64;
    *cpu.whole(Register::RDI) = &raw mut work as u64;
    cpu.ip = enter as *const () as u64;
    // SAFETY: the registers are those of a call of `enter`, which then runs as it was compiled.
    unsafe {
        cpu.push(END);
        while cpu.ip != END {
            step(&mut cpu);
        }
    }
    digest::finish(&raw const __executable_start as u64);
}

fn make_code_writable() {
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    for line in maps.lines().filter(|line| line.contains(" r-xp ") && line.contains('/')) {
        let mut numbers = line.split(['-', ' ']).map(|hex| usize::from_str_radix(hex, 16).unwrap());
        let (start, end) = (numbers.next().unwrap(), numbers.next().unwrap());
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        // SAFETY: this only adds a right to a whole mapping.
        assert_eq!(unsafe { libc::mprotect(start as *mut _, end - start, access) }, 0);
    }
}

/// Observes one instruction, and runs it with all that follow it up to the next stop.
///
/// # Safety
/// `cpu` must be the state of the traced program.
unsafe fn step(cpu: &mut Cpu) {
    // SAFETY: `ip` is in code, which does not end with its mapping.
    let decode = |ip: u64| unsafe {
        let code = slice::from_raw_parts(ip as *const u8, 15);
        Decoder::with_ip(64, code, ip, DecoderOptions::NONE).decode()
    };
    let (start, first) = (cpu.ip, decode(cpu.ip));
    observe(cpu, &first, &|value| digest::observe(start, value));
    if is_branch(&first) {
        digest::run(start, 1);
        // SAFETY: the program is about to do this.
        cpu.ip = unsafe { branch(cpu, &first) };
        return;
    }
    let (mut count, mut next) = (1, decode(first.next_ip()));
    while !is_stop(&next) {
        (count, next) = (count + 1, decode(next.next_ip()));
    }
    digest::run(start, count);
    // SAFETY: these are the program's next instructions, and none of them is a branch.
    unsafe { cpu.run_until(next.ip()) };
}

/// An invalid instruction counts too, so that [`branch`] refuses it.
fn is_branch(instruction: &Instruction) -> bool {
    instruction.flow_control() != FlowControl::Next && instruction.mnemonic() != Mnemonic::Syscall
}

/// Statics and the slots of a stack frame need no stop: every stop notes the stack pointer.
fn is_stop(instruction: &Instruction) -> bool {
    let is_fixed = matches!(instruction.memory_base(), Register::RIP | Register::RSP)
        && instruction.memory_index() == Register::None
        && instruction.op_mask() == Register::None;
    is_branch(instruction)
        || is_division(instruction)
        || mask_in_signs(instruction).is_some()
        || (memory_operands(instruction).next().is_some() && !is_fixed)
}

fn is_division(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic(), Mnemonic::Div | Mnemonic::Idiv)
}

fn memory_operands(instruction: &Instruction) -> impl Iterator<Item = u32> {
    use OpKind::{Memory, MemoryESRDI, MemorySegRDI, MemorySegRSI};
    let is_access = !matches!(instruction.mnemonic(), Mnemonic::Lea | Mnemonic::Nop);
    (0..instruction.op_count()).filter(move |&operand| {
        let kind = instruction.op_kind(operand);
        is_access && matches!(kind, Memory | MemorySegRSI | MemorySegRDI | MemoryESRDI)
    })
}

/// Before AVX-512, a memory operand's mask is the signs of a vector.
fn mask_in_signs(instruction: &Instruction) -> Option<Register> {
    use Mnemonic::{Vmaskmovpd, Vmaskmovps, Vpmaskmovd, Vpmaskmovq};
    match instruction.mnemonic() {
        Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => Some(instruction.op1_register()),
        _ if instruction.is_vsib() && instruction.op_count() == 3 => {
            Some(instruction.op2_register())
        }
        _ => None,
    }
}

fn observe(cpu: &Cpu, instruction: &Instruction, observe: &impl Fn(u64)) {
    observe(cpu.integer(Register::RSP));
    for operand in memory_operands(instruction) {
        observe(address(cpu, instruction, operand));
        if instruction.is_vsib() {
            cpu.vector(instruction.memory_index()).for_each(observe);
        }
        if instruction.op_mask() != Register::None {
            // The compiler may leave anything in the bits beyond a register's lanes.
            let lanes = 64 / instruction.memory_size().element_size().clamp(1, 8);
            observe(cpu.mask(instruction.op_mask()) & u64::MAX >> (64 - lanes));
        }
        if instruction.is_string_instruction() {
            observe(cpu.integer(Register::RCX));
        }
    }
    if let Some(mask) = mask_in_signs(instruction) {
        cpu.vector(mask).for_each(|word| observe(word & 0x8000_0000_8000_0000));
    }
    if is_division(instruction) {
        let (divisor, len) = first_operand(cpu, instruction);
        let dividend = match len {
            1 => [Register::AL, Register::AH],
            2 => [Register::AX, Register::DX],
            4 => [Register::EAX, Register::EDX],
            _ => [Register::RAX, Register::RDX],
        };
        observe(divisor);
        dividend.into_iter().for_each(|half| observe(cpu.integer(half)));
    }
}

/// It leaves out a segment's base, and the index of a gather or scatter.
fn address(cpu: &Cpu, instruction: &Instruction, operand: u32) -> u64 {
    let value =
        |register: Register, _, _| Some(if register.is_gpr() { cpu.integer(register) } else { 0 });
    instruction.virtual_address(operand, 0, value).expect("every register has a value")
}

/// The value of a divisor or of a branch's target, and its length.
fn first_operand(cpu: &Cpu, instruction: &Instruction) -> (u64, usize) {
    match instruction.op0_kind() {
        OpKind::NearBranch64 => (instruction.near_branch64(), 8),
        OpKind::Register => {
            (cpu.integer(instruction.op0_register()), instruction.op0_register().size())
        }
        _ => {
            let (mut bytes, len) = ([0; 8], instruction.memory_size().size());
            let (from, to) = (address(cpu, instruction, 0) as *const u8, &mut bytes[..len]);
            // SAFETY: the instruction is about to read these bytes.
            unsafe { ptr::copy(from, to.as_mut_ptr(), len) };
            (u64::from_le_bytes(bytes), len)
        }
    }
}

/// Does what a branch does to the stack, and gives the address of the instruction after it.
///
/// # Safety
/// It must be the program's next instruction.
unsafe fn branch(cpu: &mut Cpu, instruction: &Instruction) -> u64 {
    let target = |cpu: &Cpu| first_operand(cpu, instruction).0;
    match instruction.mnemonic() {
        // SAFETY: a call has pushed the word.
        Mnemonic::Ret => unsafe { cpu.pop() },
        Mnemonic::Call => {
            let target = target(cpu);
            // SAFETY: the program would push this word too.
            unsafe { cpu.push(instruction.next_ip()) };
            target
        }
        Mnemonic::Jmp => target(cpu),
        _ if !instruction.is_jcc_short_or_near() => panic!("cannot trace {:#x}", instruction.ip()),
        _ if cpu.holds(instruction.condition_code()) => target(cpu),
        _ => instruction.next_ip(),
    }
}
