//! The start-up code, the heap and the tracer of each target.

#[cfg(target_os = "none")]
#[allow(dead_code)]
#[path = "../../small/backend/cortex_m.rs"]
mod cortex_m;
#[cfg(target_arch = "x86_64")]
mod cpu;
#[cfg(not(target_os = "none"))]
mod hosted;
#[cfg_attr(target_arch = "x86_64", path = "step.rs")]
#[cfg_attr(not(target_arch = "x86_64"), path = "marks.rs")]
mod tracer;
#[cfg(target_arch = "x86_64")]
pub mod vector_leaks;

#[cfg(not(target_os = "none"))]
pub use hosted::{Console, arguments};
use mpcith_checks::replay::Tape;

/// Records `work` on the first input. Then traces it on each, replaying what was declassified.
/// It gives the four results.
pub fn record_and_trace<I: Copy>(inputs: [I; 3], work: &dyn Fn(I) -> u32) -> [u32; 4] {
    assert!(core::hint::black_box(cfg!(mpcith_replay)), "build this as .ci/traces does");
    let mut results = [0; 4];
    // SAFETY: the program works on one thread.
    let mut tape = unsafe { Tape::record(|| results[0] = work(inputs[0])) };
    for (result, input) in results[1..].iter_mut().zip(inputs) {
        *result = trace(&mut tape, input, work);
    }
    results
}

/// Out of line, so that every trace runs the same copy at the same depth.
#[inline(never)]
fn trace<I: Copy>(tape: &mut Tape, input: I, work: &dyn Fn(I) -> u32) -> u32 {
    let mut result = 0;
    let mut traced = || result = work(input);
    // SAFETY: the program works on one thread, and this is the work that was recorded.
    unsafe { tape.replay(|| tracer::trace(core::hint::black_box(&mut traced))) };
    result
}

/// What qemu was given as `-semihosting-config arg=`.
#[cfg(target_os = "none")]
pub fn arguments() -> alloc::string::String {
    let mut line = alloc::vec![0_u8; 4096];
    let mut request = [line.as_mut_ptr() as usize, line.len()];
    let (call, argument) = (cortex_m_semihosting::nr::GET_CMDLINE, request.as_mut_ptr() as usize);
    // SAFETY: the host writes at most that many bytes to the line, and their number to the request.
    assert_eq!(unsafe { cortex_m_semihosting::syscall1(call, argument) }, 0);
    line.truncate(request[1]);
    line.try_into().unwrap()
}
