//! Driving the client through a real pseudo-terminal, and reading its screen.

use std::io::Write;
use std::num::NonZeroU16;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::lines::Computer;
use crate::support::noughts;
use crate::transcript::{Transcript, until_exit};

/// A client on a terminal of 80x24. It is killed on drop.
pub(crate) struct Terminal {
    pub master: Box<dyn MasterPty + Send>,
    pub child: Box<dyn Child + Send + Sync>,
    pub output: Transcript,
    keyboard: Box<dyn Write + Send>,
    emulator: vt100::Parser,
    /// How much of the output the emulator has had.
    fed: usize,
}

pub(crate) fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn side(length: u16) -> NonZeroU16 {
    NonZeroU16::new(length).unwrap()
}

pub(crate) fn command(computer: &Computer, line: &str) -> CommandBuilder {
    let clean = noughts(computer.home.path());
    let mut command = CommandBuilder::new(clean.get_program());
    for (name, value) in clean.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        }
    }
    command.env("TERM", "xterm");
    command.env_remove("NO_COLOR");
    command.env("LC_ALL", "C.UTF-8");
    command.cwd(computer.home.path());
    command.args(computer.args(line));
    command
}

impl Terminal {
    pub(crate) fn start(computer: &Computer, line: &str) -> Terminal {
        Terminal::run(command(computer, line))
    }

    pub(crate) fn run(command: CommandBuilder) -> Terminal {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let (output, keyboard) = (Transcript::default(), pair.master.take_writer().unwrap());
        output.gather(pair.master.try_clone_reader().unwrap());
        Terminal {
            master: pair.master,
            child,
            output,
            keyboard,
            emulator: vt100::Parser::new(side(24), side(80), 0),
            fed: 0,
        }
    }

    pub(crate) fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Clicks on `text` once it is on the screen.
    pub(crate) fn click(&mut self, text: &str) -> &mut Terminal {
        let (column, row) = self.until(text, |screen| {
            let rows = screen.rows(0, screen.size().1.get()).zip(1..);
            rows.filter_map(|(line, row)| Some((line[..line.find(text)?].chars().count(), row)))
                .last()
        });
        let column = column + text.chars().count() / 2 + 1;
        self.press(&format!("\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m"))
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) -> &mut Terminal {
        self.emulator.screen_mut().set_size(side(rows), side(cols));
        self.master.resize(size(cols, rows)).unwrap();
        self
    }

    /// Waits until `text` is on the screen, and gives the rest of its row.
    pub(crate) fn sees(&mut self, text: &str) -> String {
        self.until(text, |screen| {
            screen
                .rows(0, screen.size().1.get())
                .find_map(|row| Some(row.split_once(text)?.1.to_owned()))
        })
    }

    pub(crate) fn until<T>(&mut self, what: &str, find: impl Fn(&vt100::Screen) -> Option<T>) -> T {
        let found = self.output.until(|bytes| {
            self.emulator.process(&bytes[self.fed..]);
            self.fed = bytes.len();
            find(self.emulator.screen())
        });
        found.unwrap_or_else(|| panic!("no {what:?} on\n{}", self.emulator.screen().contents()))
    }

    /// Asserts that the client exits with this status, and leaves the terminal as it found it.
    pub(crate) fn ends_with(&mut self, code: u32) {
        assert_eq!(until_exit(|| self.child.try_wait().unwrap()).exit_code(), code);
        self.until("a restored terminal", |screen| {
            let mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            let taken =
                screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
            (!mouse && !taken).then_some(())
        });
        let fresh = native_pty_system().openpty(size(80, 24)).unwrap().master;
        let modes = |terminal: &dyn MasterPty| terminal.get_termios().unwrap().local_flags;
        assert_eq!(modes(&*self.master), modes(&*fresh));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
