//! What the tests of resolving share.

use super::{BinaryFile, Library, relevant, resolve};
use crate::base::file::File;
use crate::binary::Identity;
use crate::format::testing::{fixture, folded_lines};
use crate::profile::{Address, Builder, ContextId, Metric, Profile};

/// Fixtures, each as `FIXTURE` or `FIXTURE as PATH`.
pub fn files(paths: &[&str]) -> Vec<BinaryFile> {
    let file = |path: &&str| {
        let (source, name) = path.split_once(" as ").unwrap_or((path, path));
        File {
            path: name.into(),
            ..fixture(source)
        }
    };
    identified(paths.iter().map(file))
}

pub fn identified(files: impl IntoIterator<Item = File>) -> Vec<BinaryFile> {
    let identify =
        |(file, id): (File, u32)| BinaryFile::given(id, file.clone(), Identity::of(&file).unwrap());
    files.into_iter().zip(0..).map(identify).collect()
}

pub fn whole(path: &str) -> Vec<u8> {
    let file = fixture(path);
    file.bytes(0, file.size()).unwrap()
}

pub fn resolved(raw: &Profile, path: &str, files: &[BinaryFile]) -> Profile {
    let relevant: Vec<_> = relevant(raw, path, files).into_iter().cloned().collect();
    let [of_all, of_relevant] =
        [files, &relevant].map(|files| resolve(raw, path, &Library::default().with(files)).unwrap());
    assert_eq!(
        (folded_lines(&of_all), &of_all.notices),
        (folded_lines(&of_relevant), &of_relevant.notices)
    );
    of_all
}

pub fn text_of(notices: &[crate::Problem]) -> String {
    notices.iter().map(|notice| format!("{notice}\n")).collect()
}

/// One sample for each address.
pub fn sampled(module: &str, build_id: &str, addresses: &[Address]) -> Profile {
    let mut builder = Builder::with_metrics([Metric::samples()]).unwrap();
    let module = (!module.is_empty()).then(|| builder.module(module, build_id));
    for &address in addresses {
        let frame = builder.address_frame(module, address);
        let stack = builder.push(None, frame);
        builder.add_sample(stack, ContextId::NONE, &[1]).unwrap();
    }
    builder.finish().unwrap()
}
