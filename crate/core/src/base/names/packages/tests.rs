use super::Place;

/// Each line is a name, a file and a binary, and then the owner and the package that they have.
fn check(cases: &str) {
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let [name, file, binary, expected] = case.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{case} does not have four fields");
        };
        let package = Place::new(file, binary).package(name);
        let found = format!("{:?} {}", package.owner, package.name);
        assert_eq!(found.trim_end(), expected, "{case}");
    }
}

#[test]
fn go_goes_by_import_path() {
    check(
        "main.run                      | /home/a/app/main.go                        | | Own main
         app/store.(*DB).Get           | app/store/db.go                            | | Own app/store
         a.io/b.Map[go.shape.a.io/c.T] | b/map.go                                   | | Own a.io/b
         net/http.(*conn).serve        | /opt/go1.24/src/net/http/server.go         | | System net/http
         net/http.(*conn).serve        |                                            | | System net/http
         internal/bytealg.Count        | internal/bytealg/count_native.go           | | System runtime
         aeshashbody                   | runtime/asm_amd64.s                        | | System runtime
         a.io/yaml/emit.Node           | /home/a/go/pkg/mod/a.io/yaml@v1.2/emit/n.go | | Library a.io/yaml
         a.io/b/c/d.F                  | /app/vendor/a.io/b/c/d/f.go                | | Library a.io/b/c
         sort.part.0                   |                                            | | Own",
    );
}

#[test]
fn rust_goes_by_crate() {
    check(
        "app::cli::run                       | src/cli.rs                              | | Own app
         <app::Id as core::fmt::Debug>::fmt  |                                         | | Own app
         <alloc::vec::Vec<T> as app::Sum>::f | src/sum.rs                              | | Own app
         <&mut core::A as core::B>::next     |                                         | | System std
         core::ptr::read                     |                                         | | System std
         hashbrown::raw::find                | /rust/deps/hashbrown-0.15.2/src/raw.rs  | | System std
         swap                                | /r/lib/rustlib/src/rust/library/core/src/mem.rs | | System std
         md5::compress | /h/.cargo/registry/src/index-19/md-5-0.11.0-rc.1/src/lib.rs   | | Library md-5
         ring::seal    | /h/.cargo/git/checkouts/ring-0a1b/77aa/src/lib.rs             | | Library ring",
    );
}

#[test]
fn c_and_cpp_go_by_namespace_folder_or_binary() {
    check(
        "db::Table::scan(int)         | src/table.cc    | /opt/app                             | Own db
         Table::scan(int)             | src/table.cc    | /opt/app                             | Own src
         core::start()                | src/core.cc     | /opt/app                             | Own core
         std::string db::text<int>(int) |               | /opt/app                             | Own db
         void std::sort<int*>(int*)   |                 | /opt/app                             | System std
         serve                        |                 | /usr/lib/acme/server                 | Own server
         size | /usr/include/c++/12/bits/stl_vector.h   | /opt/app                             | System std
         allocate                     | new_allocator.h |                                      | System std
         _M_rehash                    | hashtable.h     |                                      | System std
         ParseClass: std::hash        |                 |                                      | Own ParseClass
         inflate                      |                 | /usr/lib/x86_64-linux-gnu/libz.so.1  | System libz
         XXH64                        | third_party/xxhash/xxhash.c | /opt/app                 | Library xxhash
         pthread_cond_wait@@GLIBC_2.3.2 |               |                                      | System libc
         __GI___nanosleep             |                 |                                      | System libc
         memmove@plt                  |                 | /opt/app                             | System PLT stubs
         write        | | /usr/lib/system/libsystem_kernel.dylib | System libsystem_kernel.dylib
         NtWriteFile  | | C:/Windows/System32/ntdll.dll          | System ntdll.dll
         schedule                     |                 | [kernel.kallsyms]                    | Kernel kernel
         schedule_[k]                 |                 |                                      | Kernel kernel",
    );
}

#[test]
fn scripts_go_by_where_they_are_installed() {
    check(
        r"price    | /srv/shop/cart.py                                  | | Own /srv/shop
          price    | cart.py                                            | | Own cart.py
          loads    | /usr/lib/python3.12/json/__init__.py               | | System json
          loads    | C:\Python312\Lib\json\__init__.py                  | | System json
          <built-in method time.sleep> |                                | | System built in
          run      | threading.py                                       | | System threading
          _load    | <frozen importlib._bootstrap>                      | | System importlib
          get      | /v/lib/python3.12/site-packages/requests/api.py    | | Library requests
          dot      | | /v/lib/python3.12/site-packages/numpy/core/m.so    | Library numpy
          compile  | node:internal/modules/cjs/loader                   | | System node
          parse    | /a/node_modules/b/node_modules/@babel/parser/i.js  | | Library @babel/parser
          (garbage collector) |                                         | | System V8",
    );
}

#[test]
fn java_goes_by_package() {
    check(
        "com/acme/Cart.total    | | | Own com/acme
         com.acme.Cart.total    | | | Own com.acme
         VMThread::run | | libjvm.so | System libjvm
         java/util/HashMap.get  | | | System JDK",
    );
}
