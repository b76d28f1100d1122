//! What the user could give to get further. Each front end words that last step in its own way.

use crate::base::wire::requests;

requests! {
    /// Something that is missing. Names in it are safe to show.
    #[derive(Eq)]
    pub enum Need {
        /// An executable, a library or a map of generated code.
        Binary {
            /// Its base name.
            name: String,
        },
        /// The debug info of a binary that is already there.
        DebugFile {
            /// The binary's base name.
            name: String,
        },
        /// A copy of `/proc/kallsyms` from the machine that was profiled.
        KernelSymbols,
        /// A source file.
        Source {
            /// Its base name.
            name: String,
            /// It is the baseline's version that is missing.
            baseline: bool,
        },
        /// The processor whose slice of a universal binary ran.
        Processor,
        /// The name of a file's format, where detection cannot tell it.
        Format,
        /// The name of a function that the profiles have.
        FunctionName,
        /// Word that a folder is meant for its sources alone.
        SourcesOnly,
    }
}

impl Need {
    /// The executable of a profile that does not say what it is called.
    pub(crate) fn program() -> Self {
        Self::Binary {
            name: "the program".into(),
        }
    }
}
