//! Work that the command spreads over all cores. WebAssembly has one, and does the same work in order.

/// What `work` makes of each chunk of `size` items, in their order.
pub fn map_chunks<T: Sync, R: Send>(
    items: &[T],
    size: usize,
    work: impl Fn(&[T]) -> R + Send + Sync,
) -> Vec<R> {
    #[cfg(feature = "parallel")]
    use rayon::prelude::*;
    #[cfg(feature = "parallel")]
    let chunks = items.par_chunks(size);
    #[cfg(not(feature = "parallel"))]
    let chunks = items.chunks(size);
    chunks.map(work).collect()
}
