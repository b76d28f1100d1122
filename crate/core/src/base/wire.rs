//! Types that cross to the page. Their TypeScript is generated from these declarations.

/// Declares types that the page sends, or gets and sends back.
macro_rules! requests {
    ($($items:tt)*) => {
        crate::base::wire::declare! { [Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize] $($items)* }
        crate::base::wire::keep_typescript! { $($items)* }
    };
}

/// Declares types that the page only gets.
macro_rules! answers {
    ($($items:tt)*) => {
        crate::base::wire::declare! { [Clone, Debug, PartialEq, serde::Serialize] $($items)* }
        crate::base::wire::keep_typescript! { $($items)* }
    };
}

macro_rules! declare {
    ([$($traits:path),*] $item:item) => {
        #[derive($($traits),*)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        $item
    };
    ($traits:tt $($item:item)*) => { $(crate::base::wire::declare! { $traits $item })* };
}

/// The linker leaves out an object file that nothing calls into, and with it the TypeScript that tsify
/// put there. An empty start function keeps it; the first type lends it a name that no other has.
macro_rules! keep_typescript {
    ($(#[$attribute:meta])* pub $keyword:ident $name:ident $($rest:tt)*) => {
        #[cfg(all(feature = "typescript", target_family = "wasm"))]
        #[allow(non_snake_case)]
        const _: () = {
            #[wasm_bindgen::prelude::wasm_bindgen(start, private)]
            fn $name() {}
        };
    };
}

pub(crate) use {answers, declare, keep_typescript, requests};
