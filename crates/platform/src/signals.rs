//! Ctrl-C and SIGTERM, as a flag that long work watches.
//!
//! The handlers are installed when a command first asks for it, so a command with nothing to
//! save dies at once as usual. SIGHUP is left alone, or `nohup` would not protect a long run. So is a
//! signal that the process inherits as ignored, as a shell's background jobs do SIGINT.
#![allow(unsafe_code)]

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

/// How long a signalled command may take to stop, before the signal kills it after all. It may be
/// blocked on a pipe that nobody reads.
const GRACE: Duration = Duration::from_secs(5);

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The flag that the handlers set. The first call installs them.
fn cancel_flag() -> &'static AtomicBool {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Where any of this fails the signal keeps its usual effect, which loses no stored work.
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            let _ = signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize);
            let _ = signal_hook::flag::register(signal, CANCEL.clone());
        }
        let _ = thread::Builder::new().name("signals".into()).spawn(enforce);
    });
    &CANCEL
}

fn is_ignored(_signal: i32) -> bool {
    #[cfg(unix)]
    // SAFETY: zeros are a valid action. With no new action given, the call only writes the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(_signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
    #[cfg(not(unix))]
    false
}

/// Whether Ctrl-C or SIGTERM has come since the first call. The command should then write what is
/// finished and return anything: its exit status will be 130 or 143, and its error is not printed.
pub fn cancelled() -> bool {
    cancel_flag().load(Ordering::Relaxed)
}

fn received() -> Option<i32> {
    Some(RECEIVED.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
}

fn enforce() {
    loop {
        thread::sleep(Duration::from_millis(500));
        if received().is_some() {
            thread::sleep(GRACE);
            if let Some(signal) = received() {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    }
}

/// Forgets an earlier command of this process.
pub fn reset() {
    CANCEL.store(false, Ordering::SeqCst);
    RECEIVED.store(0, Ordering::SeqCst);
}

/// The shell's status for the signal that stopped the command, which is thereby dealt with.
pub fn exit_status() -> Option<u8> {
    let status = 128 + received()? as u8;
    reset();
    Some(status)
}
