//! What has been dropped, on which side, and the queries that both doors call.

pub mod api;
