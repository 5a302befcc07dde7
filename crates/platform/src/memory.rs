//! How much memory this process may still take.

use std::fs::read_to_string;
use std::path::Path;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of what the machine, the control groups and the process's own limits leave. Swap
/// does not count: a search that sweeps its memory at every level would never end there.
pub fn available() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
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
    use super::left_by_groups;
    use std::fs;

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
