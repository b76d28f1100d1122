//! Lines that come with a pasted profile and belong to no format.

use crate::base::problem::{Problem, excerpt_of, plural};

const EXAMPLES: usize = 3;

/// The prompts and fences that were left out of a file.
#[derive(Default)]
pub struct Wrapping {
    count: u64,
    examples: Vec<String>,
}

impl Wrapping {
    /// Counts the line with this number as left out, and keeps the first few as examples.
    #[cold]
    pub fn leave_out(&mut self, number: u64, line: &[u8]) {
        self.count += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(format!("line {number}: {}", excerpt_of(line)));
        }
    }

    /// The notice that quotes what was left out, or `None` if nothing was.
    pub fn notice(self) -> Option<Problem> {
        let what = format!(
            "left out {} with a shell prompt or a Markdown fence",
            plural(self.count, "line")
        );
        (self.count > 0).then(|| Problem::new(what).examples(self.examples))
    }
}

/// Whether `line` looks like a Markdown fence, or like a shell prompt with its command.
#[inline]
pub fn is_wrapping(line: &[u8]) -> bool {
    match line.first() {
        Some(b'`' | b'~') => is_fence(line) || is_prompt(line),
        Some(b'$' | b'%' | b'(' | b'[' | b'/' | b'a'..=b'z' | b'A'..=b'Z' | 0xe2) => is_prompt(line),
        _ => false,
    }
}

/// Whether `text` has a `;` as folded stacks use it: commands and prose put a blank after theirs.
pub fn has_callee(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair[0] == b';' && pair[1] != b' ')
}

/// Whether `line` is only a Markdown fence, perhaps with the name of a language.
pub fn is_fence(line: &[u8]) -> bool {
    (line.starts_with(b"```") || line.starts_with(b"~~~"))
        && line[3..]
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"`~-+ ".contains(byte))
        // A word that is a number is data, and no language.
        && !line.windows(2).any(|pair| pair[0] == b' ' && pair[1].is_ascii_digit())
}

fn is_prompt(line: &[u8]) -> bool {
    if let Some(command) = after_short_prompt(line) {
        // `$ 12` is a function named `$` with its count, and so is `$ (a.js:1);run 12`.
        return !has_callee(command)
            && !command
                .iter()
                .all(|byte| byte.is_ascii_digit() || b" .".contains(byte));
    }
    let start = &line[..line.len().min(160)];
    if line == b"$" || (start.starts_with(b"PS ") && start.contains(&b'>')) {
        return true;
    }
    // `user@host:~/folder$ command` and `[user@host folder]# command`, perhaps after `(environment) `.
    let Some(at) = memchr::memchr(b'@', &start[..start.len().min(48)]) else {
        return false;
    };
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let host = start[at + 1..].iter().take_while(|byte| is_word(byte)).count();
    let user = &start[..at];
    let rest = &start[at + 1 + host..];
    let ends_prompt = |(index, byte): (usize, &u8)| {
        b"$#%".contains(byte) && matches!(rest.get(index + 1), None | Some(b' '))
    };
    user.iter().all(|byte| is_word(byte) || b"[() ".contains(byte))
        && matches!(rest.first(), Some(b':' | b' '))
        && rest
            .iter()
            .take_while(|&&byte| byte != b';')
            .enumerate()
            .any(ends_prompt)
}

/// The command after a prompt with no user and host: `$ `, `bash-5.1$ `, `~/app $ `, `/ # ` or `C:\src>`.
#[inline]
fn after_short_prompt(line: &[u8]) -> Option<&[u8]> {
    let after_word = |marks: &[u8]| {
        let end = line
            .iter()
            .take(160)
            .position(|byte| b" ;".contains(byte) || marks.contains(byte))?;
        Some(&line[end..])
    };
    match line {
        [b'$' | b'%', b' ', command @ ..] => Some(command),
        [0xe2, ..] => ["❯ ", "➜ "]
            .iter()
            .find_map(|prompt| line.strip_prefix(prompt.as_bytes())),
        [b'A'..=b'Z', b':', b'\\', ..] => after_word(b">")?.strip_prefix(b">"),
        [b'~', b'/' | b' ' | b'$', ..]
        | [b'/', ..]
        | [b'b', b'a', b's', b'h', b'-', ..]
        | [b's', b'h', b'-', ..] => match after_word(b"$#")? {
            [b' ', b'$' | b'#', b' ', command @ ..] | [b'$' | b'#', b' ', command @ ..] => Some(command),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_and_fences_are_told_from_data() {
        for (line, expected) in [
            ("```text", true),
            ("```main 12", false),
            ("$ head -n 20", true),
            ("dev@box:~/src$ tail -n 5", true),
            ("(venv) dev@box:~$", true),
            ("[root@box tmp]# sleep 10", true),
            ("PS C:\\> type run 2", true),
            ("bash-5.1$ head -n 5", true),
            ("➜  app git:(main) head -n 5", true),
            ("~/app $ head -n 5", true),
            ("/ # sleep 10", true),
            ("C:\\src> type run 2", true),
            ("C:\\app.exe;f<int> 2", false),
            ("/bin/app;Main$ 2", false),
            ("$ 12", false),
            ("$ (a.js:1);run 12", false),
            ("memcpy@GLIBC_2.2.5 3", false),
            ("read@plt;main$ 3", false),
            ("~Parser;free 3", false),
        ] {
            assert_eq!(is_wrapping(line.as_bytes()), expected, "{line}");
        }
    }
}
