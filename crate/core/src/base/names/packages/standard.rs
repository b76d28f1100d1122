//! The top-level names of the standard libraries whose paths do not tell them from a program's own code.

const GO: &str = "archive bufio bytes cmp compress container context crypto database debug embed encoding \
    errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin \
    reflect regexp runtime slices sort strconv strings sync syscall testing text time unicode unique vendor weak";

/// The modules that are written in Python, less those that no program spends time in.
const PYTHON: &str = "_collections_abc _pydatetime _pydecimal _strptime _weakrefset abc argparse ast asyncio \
    base64 bisect bz2 cProfile calendar codecs collections concurrent configparser contextlib copy copyreg csv \
    ctypes dataclasses datetime decimal difflib dis email encodings enum fnmatch fractions functools \
    genericpath gettext glob gzip hashlib heapq hmac html http importlib inspect ipaddress json linecache \
    locale logging lzma mimetypes multiprocessing ntpath operator os pathlib pickle pkgutil platform posixpath \
    pprint queue random re runpy selectors shlex shutil site socket socketserver sqlite3 sre_compile sre_parse \
    ssl statistics string subprocess sysconfig tarfile tempfile textwrap threading tokenize tomllib traceback \
    typing unittest urllib uuid warnings weakref xml zipfile zipimport";

/// How the names of the headers of GNU's C++ library begin, of those that no program is likely to have.
const CPP_HEADERS: &str = "alloc_traits.h basic_string. char_traits.h hashtable_policy.h \
    new_allocator.h predefined_ops.h shared_ptr_base.h std_function.h stl_ unique_ptr.h unordered_map.h \
    unordered_set.h vector.tcc deque.tcc";

/// Whether a `file` with no folder, as Valgrind's memory tools name it, is of the C++ library.
pub fn is_of_cpp(file: &str) -> bool {
    CPP_HEADERS.split(' ').any(|start| file.starts_with(start)) && !file.contains('/')
}

/// Whether an import path that starts with `element` is of Go's standard library.
pub fn is_of_go(element: &str) -> bool {
    GO.split(' ').any(|name| name == element)
}

/// Whether the top-level `module` is of Python's standard library.
pub fn is_of_python(module: &str) -> bool {
    PYTHON.split(' ').any(|name| name == module)
}
