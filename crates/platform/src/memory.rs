//! How much memory this process may still take.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// What the user says is free on the machine, or 0.
static STATED: AtomicU64 = AtomicU64::new(0);

/// Takes this figure in place of the one that the system reports for the machine.
pub fn overrule_free(bytes: Option<u64>) {
    STATED.store(bytes.unwrap_or(0), Ordering::Relaxed);
}

/// What a system reports of its memory, in bytes.
struct Report {
    total: u64,
    used: u64,
    available: u64,
}

impl Report {
    /// On macOS the available memory includes the pages that other programs are using, and the used memory is that of
    /// the Activity Monitor. Linux counts the cache of ZFS as used, though it gives way down to its least size.
    /// `zfs_cache` is the text of that cache's statistics.
    fn free(&self, is_macos: bool, zfs_cache: &str) -> u64 {
        let figure = |name: &str| {
            let mut lines = zfs_cache.lines().map(str::split_whitespace);
            lines.find_map(|mut words| {
                words.next().filter(|&it| it == name).and(words.last())?.parse::<u64>().ok()
            })
        };
        let cache = figure("size")
            .zip(figure("c_min"))
            .map_or(0, |(size, least)| size.saturating_sub(least));
        if is_macos {
            self.total.saturating_sub(self.used)
        } else {
            self.total.min(self.available + cache)
        }
    }
}

fn reported_free() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let (total, used, available) =
        (system.total_memory(), system.used_memory(), system.available_memory());
    let zfs_cache = read_to_string("/proc/spl/kstat/zfs/arcstats").unwrap_or_default();
    (available > 0)
        .then(|| Report { total, used, available }.free(cfg!(target_os = "macos"), &zfs_cache))
}

/// The least of what the machine, the control groups and the process's own limits leave. Swap
/// does not count: a search that sweeps its memory at every level would never end there.
pub fn available() -> Option<u64> {
    let machine =
        Some(STATED.load(Ordering::Relaxed)).filter(|&bytes| bytes > 0).or_else(reported_free);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups = left_by_groups(&groups, Path::new("/sys/fs/cgroup"));
    let usable = if usize::BITS < 64 { Some(isize::MAX as u64) } else { None };
    [machine, groups, address_space_left(), usable].into_iter().flatten().min()
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
pub(crate) fn address_space_left() -> Option<u64> {
    let [address_space, data] = process_limits();
    address_space.or(data)?;
    let (mut system, id) = (System::new(), sysinfo::get_current_pid().ok()?);
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
    let (mapped, resident) =
        system.process(id).map_or((0, 0), |own| (own.virtual_memory(), own.memory()));
    let left = |limit: Option<u64>, used| Some(limit?.saturating_sub(used));
    left(address_space, mapped).into_iter().chain(left(data, resident)).min()
}

/// Keeps the allocator from reserving most of a small `ulimit -v`. glibc sets aside 64 MB or more of the address space
/// for each thread. This holds for the whole process, so only a program should call it, before it starts threads.
#[allow(unsafe_code)]
pub fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let [Some(limit), _] = process_limits() {
        let arenas = (limit >> 29).clamp(1, 8 * crate::cpu::cores() as u64);
        // SAFETY: the call only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas as libc::c_int) };
    }
}

/// The least that any of Linux's control groups above the process leaves. `groups` lists those that it is in.
///
/// Each limit is set against the use of that same group, which includes the other steps of a cluster's job.
/// The file cache is not counted as used, since it gives way on demand.
fn left_by_groups(groups: &str, mount: &Path) -> Option<u64> {
    let least = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, counters) = match controllers {
            "" => (mount.to_owned(), "memory.max", ["anon", "shmem"]),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (mount.join("memory"), "memory.limit_in_bytes", ["total_rss", "total_shmem"])
            }
            _ => return None,
        };
        let left = |group: &Path| {
            let read = |name| read_to_string(root.join(group).join(name)).ok();
            let (limit, statistics) =
                (read(limit)?.trim().parse::<u64>().ok()?, read("memory.stat")?);
            let used = statistics.lines().filter_map(|line| line.split_once(' '));
            let used =
                used.filter(|(name, _)| counters.contains(name)).flat_map(|it| it.1.parse::<u64>());
            Some(limit.saturating_sub(used.sum()))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
    };
    groups.lines().filter_map(least).min()
}

/// `ulimit -v` and `ulimit -d`.
fn process_limits() -> [Option<u64>; 2] {
    #[cfg(all(unix, not(target_os = "openbsd")))]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current)
    }
    #[cfg(not(all(unix, not(target_os = "openbsd"))))]
    [None; 2]
}

#[cfg(test)]
mod tests {
    use super::{Report, left_by_groups};
    use std::fs;

    #[test]
    fn other_programs_count_as_used_and_the_cache_of_zfs_does_not() {
        let report = Report { total: 1000, used: 900, available: 300 };
        let cache = "name type data\nc_min 4 50\nsize 4 450\ndata_size 4 7\n";
        assert_eq!(
            [report.free(true, ""), report.free(false, ""), report.free(false, cache)],
            [100, 300, 700]
        );
    }

    #[test]
    fn the_other_steps_of_a_job_count_against_its_limit() {
        for (groups, root, limit, used, unlimited) in [
            ("0::/job/step\n", "", "memory.max", "anon", "max"),
            (
                "5:cpu:/other\n4:memory:/job/step\n",
                "memory",
                "memory.limit_in_bytes",
                "total_rss",
                "9223372036854771712",
            ),
        ] {
            let mount = tempfile::tempdir().unwrap();
            let write = |group: &str, most: &str, bytes: u64| {
                let folder = mount.path().join(root).join(group);
                fs::create_dir_all(&folder).unwrap();
                fs::write(folder.join(limit), format!("{most}\n")).unwrap();
                fs::write(folder.join("memory.stat"), format!("file 90\n{used} {bytes}\n"))
                    .unwrap();
            };
            assert_eq!(left_by_groups(groups, mount.path()), None);
            write("job", "1000", 900);
            write("job/step", unlimited, 10);
            assert_eq!(left_by_groups(groups, mount.path()), Some(100));
            write("job/step", "50", 10);
            assert_eq!(left_by_groups(groups, mount.path()), Some(40));
        }
    }
}
