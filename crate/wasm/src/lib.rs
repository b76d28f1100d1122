//! The page's door to the core.

use profscope_core as _;
