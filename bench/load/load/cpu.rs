//! The CPU time of whole processes, with that of the threads and children that have ended.

use std::fs;

use anyhow::{Context, Result};

/// The unit of times in `/proc/PID/stat`, whatever the kernel's own tick.
const TICK_US: f64 = 10_000.0;

/// In microseconds, from a clock that counts nanoseconds.
#[cfg(target_os = "linux")]
pub(crate) fn of_process(pid: u32) -> Result<f64> {
    let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(pid.try_into()?))?;
    Ok(std::time::Duration::from(clock.now()?).as_secs_f64() * 1e6)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn of_process(_: u32) -> Result<f64> {
    anyhow::bail!("the benchmark needs Linux")
}

/// A process and its children, in microseconds. Linux gives the sum of the ended ones in ticks.
pub(crate) fn of_family(parent: u32) -> Result<f64> {
    let is_child = |pid: &u32| Stat::of(*pid).is_ok_and(|stat| stat.parent == parent);
    loop {
        let ended = Stat::of(parent)?.ended_children_ticks;
        let all =
            fs::read_dir("/proc")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        let living: f64 = all.filter(is_child).filter_map(|pid| of_process(pid).ok()).sum();
        // A child that ended during the search may be in neither sum.
        if Stat::of(parent)?.ended_children_ticks == ended {
            return Ok(of_process(parent)? + living + ended as f64 * TICK_US);
        }
    }
}

struct Stat {
    parent: u32,
    ended_children_ticks: u64,
}

impl Stat {
    fn of(pid: u32) -> Result<Stat> {
        let text = fs::read_to_string(format!("/proc/{pid}/stat"))?;
        // The second field is a name in brackets, which may hold spaces and brackets.
        let (_, rest) = text.rsplit_once(") ").context("no name")?;
        let field = |number: usize| rest.split(' ').nth(number - 3).context("too few fields");
        let ended_children_ticks = field(16)?.parse::<u64>()? + field(17)?.parse::<u64>()?;
        Ok(Stat { parent: field(4)?.parse()?, ended_children_ticks })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_child_counts_while_it_lives_and_after_it_has_ended() {
        let script =
            "(i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done; echo; read _); echo; read _";
        let mut command = Command::new("sh");
        command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut parent = command.spawn().unwrap();
        let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines();
        lines.next();
        let living = of_family(parent.id()).unwrap();
        writeln!(parent.stdin.as_mut().unwrap()).unwrap();
        lines.next();
        let (ended, alone) = (of_family(parent.id()).unwrap(), of_process(parent.id()).unwrap());
        parent.wait().unwrap();
        assert!(living > alone + 3.0 * TICK_US, "{living} {alone}");
        assert!((ended - living).abs() < 3.0 * TICK_US, "{ended} {living}");
    }
}
