//! A line from the terminal, which is not echoed. The terminal does the editing, so that every
//! character arrives as it would from a file; the crates that do it themselves drop a tab.

use std::io;

use zeroize::Zeroizing;

/// Whether there is one, wherever the standard streams lead.
pub fn exists() -> bool {
    cfg!(not(unix)) || std::fs::File::open("/dev/tty").is_ok()
}

#[cfg(unix)]
pub fn ask(question: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    use std::io::{ErrorKind, Read, Write};

    use rustix::process::{Signal, getpid, kill_process};
    use rustix::termios::{InputModes, LocalModes, OptionalActions, SpecialCodeIndex};
    use rustix::termios::{tcgetattr, tcsetattr};

    let mut terminal = std::fs::File::options().read(true).write(true).open("/dev/tty")?;
    let usual = tcgetattr(&terminal)?;
    let mut hidden = usual.clone();
    hidden.local_modes.remove(LocalModes::ECHO | LocalModes::ISIG);
    hidden.local_modes.insert(LocalModes::ICANON | LocalModes::ECHONL);
    hidden.input_modes.insert(InputModes::ICRNL);
    // Backspace then takes a whole character.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    hidden.input_modes.insert(InputModes::IUTF8);
    // Ctrl-C ends the line and not the process, so that the echo is put back first.
    let interrupt = usual.special_codes[SpecialCodeIndex::VINTR];
    hidden.special_codes[SpecialCodeIndex::VEOL] = interrupt;

    tcsetattr(&terminal, OptionalActions::Now, &hidden)?;
    let mut line = Zeroizing::new(Vec::with_capacity(4 * super::LENGTH_LIMIT));
    let end = terminal.write_all(question.as_bytes()).and_then(|()| {
        let mut byte = Zeroizing::new([0]);
        loop {
            terminal.read_exact(&mut *byte)?;
            if byte[0] == b'\n' || byte[0] == interrupt {
                return Ok(byte[0]);
            }
            line.push(byte[0]);
        }
    });
    tcsetattr(&terminal, OptionalActions::Now, &usual)?;
    if end? == interrupt {
        kill_process(getpid(), Signal::INT)?;
        return Err(ErrorKind::Interrupted.into());
    }
    Ok(line)
}

#[cfg(not(unix))]
pub fn ask(question: &str) -> io::Result<Zeroizing<Vec<u8>>> {
    rpassword::prompt_password(question).map(|line| Zeroizing::new(line.into_bytes()))
}
