//! What a process's living threads have used, with the shares of those that Noughts names.

use std::fs;
use std::ops::{Add, Sub};
use std::path::PathBuf;

use anyhow::Result;

use crate::machine::field;

/// Time on a CPU, in user space and in the kernel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub cpu_us: f64,
    /// The part of the thread that writes to SQLite.
    pub store_us: f64,
    pub bots_us: f64,
    pub wake_ups: f64,
}

impl Usage {
    pub(crate) fn of(pid: u32) -> Result<Usage> {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))?;
        // A thread may end while it is read.
        let each = threads.filter_map(|thread| Usage::of_thread(thread.ok()?.path()).ok());
        Ok(each.fold(Usage::default(), Usage::plus))
    }

    fn of_thread(folder: PathBuf) -> Result<Usage> {
        let read = |file| fs::read_to_string(folder.join(file));
        let (cpu_us, name) = (field(&read("schedstat")?, "")? / 1000.0, read("comm")?);
        let if_named = |wanted| if name.trim() == wanted { cpu_us } else { 0.0 };
        let wake_ups = field(&read("status")?, "voluntary_ctxt_switches:")?;
        Ok(Usage { cpu_us, store_us: if_named("store"), bots_us: if_named("bot"), wake_ups })
    }

    pub(crate) fn plus(self, other: Usage) -> Usage {
        self.combine(other, f64::add)
    }

    pub(crate) fn since(self, before: Usage) -> Usage {
        self.combine(before, f64::sub)
    }

    fn combine(self, other: Usage, op: fn(f64, f64) -> f64) -> Usage {
        Usage {
            cpu_us: op(self.cpu_us, other.cpu_us),
            store_us: op(self.store_us, other.store_us),
            bots_us: op(self.bots_us, other.bots_us),
            wake_ups: op(self.wake_ups, other.wake_ups),
        }
    }
}
