//! A scratch folder, and a shell in it that has `profscope` on its path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_profscope");
/// Five runs of a program with its binaries and sources, `before` and `after` a change that slowed it.
const EXAMPLE: &str = "www/examples";

/// The least that passes for a copy of the page, so that tests need no build of it.
pub const PAGE: &str = "<!doctype html><html><!--files--><div id=\"app\"></div></html>";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .into()
}

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let shell = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| shell.write(name, text));
        shell
    }

    /// With copies of the example's folders `before` and `after`.
    pub fn with_example() -> Self {
        let shell = Self::with(&[]);
        shell.out(&format!(
            "cp -R \"$ROOT/{EXAMPLE}/before\" \"$ROOT/{EXAMPLE}/after\" . && chmod -R u+w ."
        ));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Writes a program into `bin`, which comes first on the path.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write(&format!("bin/{name}"), &format!("#!/bin/sh\n{script}\n"));
        self.out(&format!("chmod +x bin/{name}"));
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `$ROOT` is the repository.
    pub fn command(&self, script: &str) -> Command {
        let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let path = env::join_paths(
            [self.path("bin"), Path::new(PROGRAM).parent().unwrap().into()]
                .into_iter()
                .chain(folders),
        );
        let mut command = Command::new("sh");
        command
            .args(["-c", script])
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("PATH", path.unwrap())
            .env("HOME", self.path("home"))
            .env("ROOT", repository());
        command
    }

    pub fn run(&self, script: &str) -> Outcome {
        let output = self.command(script).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Outcome {
            status: output.status.code().unwrap_or(-1),
            out,
            err,
        }
    }

    /// The output of a script that must succeed.
    pub fn out(&self, script: &str) -> String {
        let outcome = self.run(script);
        assert_eq!(outcome.status, 0, "{script}\n{}", outcome.err);
        outcome.out
    }

    pub fn json(&self, script: &str) -> Value {
        serde_json::from_str(&self.out(script)).unwrap()
    }

    /// The total that `top` finds in these files.
    pub fn total(&self, arguments: &str) -> i64 {
        self.json(&format!("profscope top {arguments} --json"))["total"]
            .as_i64()
            .unwrap()
    }

    /// The stacks that `convert` writes, sorted and joined with commas.
    pub fn stacks(&self, arguments: &str) -> String {
        let folded = self.out(&format!("profscope convert {arguments} --to folded"));
        let mut lines: Vec<_> = folded.lines().collect();
        lines.sort_unstable();
        lines.join(", ")
    }

    /// Asserts that the script exits with `status`, prints nothing, and says `words` on standard error.
    pub fn fails(&self, script: &str, status: i32, words: &str) {
        let outcome = self.run(script);
        assert_eq!(
            (outcome.status, &*outcome.out),
            (status, ""),
            "{script}\n{}",
            outcome.err
        );
        assert!(outcome.err.contains(words), "{script}\n{}", outcome.err);
    }
}

/// The rows of a JSON answer, by name.
pub fn rows(answer: &Value) -> BTreeMap<&str, &Value> {
    answer["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| (row["name"].as_str().unwrap(), row))
        .collect()
}

/// A Cachegrind file with one event, from rows of file, function, line and count.
pub fn cachegrind(rows: &[(&str, &str, u32, i64)]) -> String {
    let row = |(file, function, line, count): &(&str, &str, u32, i64)| {
        format!("fl={file}\nfn={function}\n{line} {count}\n")
    };
    let total: i64 = rows.iter().map(|row| row.3).sum();
    format!(
        "desc: test\ncmd: ./app\nevents: Ir\n{}summary: {total}\n",
        rows.iter().map(row).collect::<String>()
    )
}
