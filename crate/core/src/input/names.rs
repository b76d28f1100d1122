//! Telling source files from profiles. People drop whole folders, and code can quote any format.

use crate::input::Head;
use crate::path::base_name;

const EXTENSIONS: &str = "asm bash bzl c c++ cc cmake cpp cs cu cuh cxx d dart def erl ex f f90 go gradle h h++ hh hpp \
    hs html hxx inc inl ipp java jl js jsx kt ld lua m mjs mk ml mm nim php pl pm proto py pyx r rb rs s scala sh sql \
    swift tcc toml ts tsx yaml yml zig";
const BUILD_FILES: [&str; 6] =
    ["makefile", "gnumakefile", "cmakelists.txt", "dockerfile", "kconfig", "go.mod"];
const DOCUMENTS: [&str; 6] = ["readme", "changelog", "contributing", "license", "copying", "news"];

/// Whether a file is named like code or a build file.
pub fn is_code_name(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    BUILD_FILES.contains(&name.as_str()) || EXTENSIONS.split(' ').any(|known| Some(known) == extension)
}

/// Whether a file is named like a project's documentation.
pub fn is_document_name(path: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
    DOCUMENTS.contains(&stem) && matches!(extension, "" | "md" | "txt" | "rst" | "adoc")
}

/// Whether some line could only be code.
pub fn has_code(head: &Head) -> bool {
    const STARTS: [&str; 14] = [
        "<!DOCTYPE",
        "<html",
        "#include",
        "#define",
        "#if",
        "#!/",
        "//",
        "/*",
        "import ",
        "from ",
        "def ",
        "use ",
        "package ",
        "\"\"\"",
    ];
    head.lines().take(1000).any(|line| {
        STARTS.iter().any(|start| line.starts_with(start.as_bytes()))
            || [b") {", b"\");", b"\"\"\""].iter().any(|end| line.ends_with(*end))
    })
}
