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

/// The result of `work`. Meanwhile another core does `preparation`, which must only make later work quicker.
/// With one core it is left out.
pub fn while_preparing<R: Send>(preparation: impl FnOnce() + Send, work: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "parallel")]
    if rayon::current_num_threads() > 1 {
        return rayon::join(work, preparation).0;
    }
    drop(preparation);
    work()
}
