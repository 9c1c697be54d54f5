//! Preloaded into a server: every sync waits for as long as the file named by `DISK_GATE` exists.

use std::ffi::{c_char, c_int, c_void};
use std::time::Duration;

const RTLD_NEXT: *mut c_void = -1_isize as *mut c_void;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> extern "C" fn(c_int) -> c_int;
}

fn wait_for_gate() {
    let gate = std::env::var_os("DISK_GATE").expect("the test names the gate");
    while std::fs::exists(&gate).unwrap_or(false) {
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[unsafe(no_mangle)]
extern "C" fn fsync(file: c_int) -> c_int {
    wait_for_gate();
    unsafe { dlsym(RTLD_NEXT, c"fsync".as_ptr())(file) }
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(file: c_int) -> c_int {
    wait_for_gate();
    unsafe { dlsym(RTLD_NEXT, c"fdatasync".as_ptr())(file) }
}
