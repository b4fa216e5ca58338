//! The tracer for Arm: a plugin for `qemu-aarch64` and `qemu-system-arm`, versions 6 to 8.
//!
//! The instruction `hint #127`, or `dbg #5` in Thumb code, starts a trace, and the next one ends it.
//! The plugin then prints how many instructions ran, and a hash of every block and memory address.
//! It cannot read registers, so it does not see a division's operands. The guest has one thread.
#![allow(unsafe_code)]

#[path = "../digest.rs"]
mod digest;

use std::ffi::{c_int, c_uint, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const MARKS: [[u8; 4]; 2] = [0xd503_2fff_u32.to_le_bytes(), [0xaf, 0xf3, 0xf5, 0x80]];
const NO_REGISTERS: c_int = 0;
const LOADS_AND_STORES: c_int = 3;
/// A block's callback gets one word: its address, and in this many bits below that its length.
const LENGTH_BITS: u32 = 16;

type Block = *mut c_void;
type Instruction = *mut c_void;
type OnRun = extern "C" fn(cpu: c_uint, data: u64);
type OnAccess = extern "C" fn(cpu: c_uint, kind: u32, place: u64, data: u64);

// From qemu-plugin.h, version 1. The `void *` that comes back to a callback is a `u64` here.
unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, then: unsafe extern "C" fn(u64, Block));
    fn qemu_plugin_register_vcpu_tb_exec_cb(block: Block, then: OnRun, flags: c_int, data: u64);
    fn qemu_plugin_register_vcpu_insn_exec_cb(
        at: Instruction,
        then: OnRun,
        flags: c_int,
        data: u64,
    );
    fn qemu_plugin_register_vcpu_mem_cb(
        at: Instruction,
        then: OnAccess,
        flags: c_int,
        kinds: c_int,
        data: u64,
    );
    fn qemu_plugin_tb_vaddr(block: Block) -> u64;
    fn qemu_plugin_tb_n_insns(block: Block) -> usize;
    fn qemu_plugin_tb_get_insn(block: Block, index: usize) -> Instruction;
    fn qemu_plugin_insn_vaddr(instruction: Instruction) -> u64;
    fn qemu_plugin_insn_size(instruction: Instruction) -> usize;
    fn qemu_plugin_insn_data(instruction: Instruction) -> *const [u8; 4];
}

static IS_TRACING: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
static qemu_plugin_version: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(id: u64, _: *const c_void, _: c_int, _: *const c_void) -> c_int {
    // SAFETY: qemu has just given out the id.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation) };
    0
}

unsafe extern "C" fn on_translation(_: u64, block: Block) {
    // SAFETY: the block and its instructions are valid during this call.
    unsafe {
        let len = qemu_plugin_tb_n_insns(block);
        let data = qemu_plugin_tb_vaddr(block) << LENGTH_BITS | len as u64;
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, data);
        for at in (0..len).map(|index| qemu_plugin_tb_get_insn(block, index)) {
            if qemu_plugin_insn_size(at) == 4 && MARKS.contains(&*qemu_plugin_insn_data(at)) {
                qemu_plugin_register_vcpu_insn_exec_cb(at, on_mark, NO_REGISTERS, 0);
            }
            let data = qemu_plugin_insn_vaddr(at);
            qemu_plugin_register_vcpu_mem_cb(at, on_access, NO_REGISTERS, LOADS_AND_STORES, data);
        }
    }
}

extern "C" fn on_mark(_: c_uint, _: u64) {
    if IS_TRACING.fetch_not(Relaxed) {
        digest::finish(0);
    }
}

extern "C" fn on_block(_: c_uint, data: u64) {
    if IS_TRACING.load(Relaxed) {
        digest::run(data >> LENGTH_BITS, data % (1 << LENGTH_BITS));
    }
}

extern "C" fn on_access(_: c_uint, _: u32, place: u64, instruction: u64) {
    if IS_TRACING.load(Relaxed) {
        digest::observe(instruction, place);
    }
}
