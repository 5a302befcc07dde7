//! Ctrl-C and SIGTERM, as a flag that long work watches.
//!
//! The handlers are installed when a command first asks for it, so a command with nothing to
//! save dies at once as usual. SIGHUP is left alone, or `nohup` would not protect a long run. So is a
//! signal that the process inherits as ignored, as a shell's background jobs do SIGINT.
#![allow(unsafe_code)]

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

/// How long a signalled command may take to stop, before the signal kills it after all. It may be
/// blocked on a pipe that nobody reads.
const GRACE: Duration = Duration::from_secs(5);

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

fn install_handlers() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Where any of this fails the signal keeps its usual effect, which loses no stored work.
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            let _ = signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize);
        }
        let _ = thread::Builder::new().name("signals".into()).spawn(enforce);
    });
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
/// finished and return anything: the process will [die of the signal](die_if_received), and the error is not
/// printed.
pub fn cancelled() -> bool {
    install_handlers();
    received().is_some()
}

fn received() -> Option<i32> {
    Some(RECEIVED.load(Ordering::SeqCst) as i32).filter(|&signal| signal != 0)
}

fn enforce() {
    while received().is_none() {
        thread::sleep(Duration::from_millis(500));
    }
    thread::sleep(GRACE);
    die_if_received();
}

/// Ends the process by the signal that it has received, if any. A shell ends a loop or a script only for a command
/// that died of Ctrl-C, and not for one that exited with 130.
pub fn die_if_received() {
    let Some(signal) = received() else { return };
    #[cfg(unix)]
    // SAFETY: both calls take any signal's number, and the default action runs none of our code.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    // Windows has no such death, and the first process of a container is spared it.
    std::process::exit(128 + signal);
}
