//! Guesses at what a function is for, from its name.

use super::parts::bare_name;
use crate::base::tuning::find_ascii;

/// An export with hidden names starts the alias of a system function with this. Saved files hold it, so it
/// never changes.
pub const SYSTEM_ALIAS: &str = "system_";
/// The mark in the alias of a function that waits, after any [`SYSTEM_ALIAS`]. It never changes either.
pub const WAITING_ALIAS: &str = "waiting_";
/// The folder in the alias of a system binary. Saved files hold it, so it never changes.
pub const SYSTEM_FOLDER_ALIAS: &str = "system/";

/// What stands before `function_12` or `function_12'2`.
pub(super) fn alias_roles(name: &str) -> Option<&str> {
    let name = &name[..find_ascii(name, b'\'').unwrap_or(name.len())];
    let roles = name
        .trim_end_matches(|digit: char| digit.is_ascii_digit())
        .strip_suffix("function_")?;
    let rest = roles.strip_prefix(SYSTEM_ALIAS).unwrap_or(roles);
    (rest.is_empty() || rest == WAITING_ALIAS).then_some(roles)
}

/// Functions that a thread is inside while it sleeps, less leading underscores and glibc's prefixes.
const WAITS: [&str; 24] = [
    "futex",
    "lll_lock_wait",
    "pthread_cond_",
    "pthread_join",
    "pthread_clockjoin",
    "pthread_barrier_wait",
    "sem_wait",
    "sem_timedwait",
    "new_sem_wait",
    "do_futex_wait",
    "epoll_wait",
    "epoll_pwait",
    "nanosleep",
    "clock_nanosleep",
    "sigwait",
    "sigtimedwait",
    "sigsuspend",
    "io_getevents",
    "io_uring_enter",
    "waitpid",
    "wait4",
    "waitid",
    "accept4",
    "msgrcv",
];
const WAITS_EXACTLY: [&str; 14] = [
    "(idle)", "poll", "ppoll", "select", "pselect", "sleep", "usleep", "pause", "accept", "read", "recv",
    "recvfrom", "recvmsg", "syscall",
];

/// Whether a thread inside the function `name` is probably asleep and not working.
pub fn is_waiting(name: &str) -> bool {
    if let Some(roles) = alias_roles(name) {
        return roles.ends_with(WAITING_ALIAS);
    }
    // A method that happens to be called `read` or `poll` is the program's own.
    let mut name = if name.contains("::") {
        name
    } else {
        bare_name(name)
    };
    name = name.split('@').next().unwrap_or(name);
    for prefix in ["GI_", "libc_"] {
        name = name.trim_start_matches('_');
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    let name = name.trim_start_matches('_');
    let only_wakes = ["wake", "signal", "broadcast", "init", "destroy"]
        .iter()
        .any(|verb| name.contains(verb));
    WAITS_EXACTLY.contains(&name) || (WAITS.iter().any(|wait| name.starts_with(wait)) && !only_wakes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocking_calls_are_known_under_the_names_of_glibc() {
        for (name, expected) in [
            ("pthread_cond_timedwait@@GLIBC_2.3.2", true),
            ("__GI___libc_read", true),
            ("__futex_abstimed_wait_common64", true),
            ("pthread_cond_signal", false),
            ("Queue::poll()", false),
            ("read_config", false),
        ] {
            assert_eq!(is_waiting(name), expected, "{name}");
        }
    }
}
