//! How much of a path it takes to tell files apart. The rest is the build's folder, which must not count.

use crate::base::path::{base_name, common_tail, components_upward};

/// For each of `files` (a path, and the run it is in): the end of its path that identifies it.
///
/// That is its base name, with as many folders as it takes to separate the files of that name that
/// occur together in one run.
pub fn identifying_tails(files: &[(&str, usize)]) -> Vec<String> {
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, a_run) = files[a];
        let (b, b_run) = files[b];
        (base_name(a), a_run)
            .cmp(&(base_name(b), b_run))
            .then_with(|| components_upward(a).cmp(components_upward(b)))
    });
    let mut tails = vec![String::new(); files.len()];
    for namesakes in order.chunk_by(|&a, &b| base_name(files[a].0) == base_name(files[b].0)) {
        let together = namesakes.windows(2).map(|pair| (files[pair[0]], files[pair[1]]));
        let differing =
            together.filter(|(a, b)| a.1 == b.1 && components_upward(a.0).ne(components_upward(b.0)));
        let depth = 1 + differing.map(|(a, b)| common_tail(a.0, b.0)).max().unwrap_or(0);
        for &index in namesakes {
            let mut components: Vec<_> = components_upward(files[index].0).take(depth).collect();
            components.reverse();
            tails[index] = components.join("/");
        }
    }
    tails
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_count_only_where_one_run_needs_them() {
        let files = [
            ("/old/a/io.c", 0),
            ("/old/b/io.c", 0),
            ("/old/main.c", 0),
            ("/new/a/io.c", 1),
            ("/new/main.c", 1),
        ];
        assert_eq!(
            identifying_tails(&files),
            ["a/io.c", "b/io.c", "main.c", "a/io.c", "main.c"]
        );
    }
}
