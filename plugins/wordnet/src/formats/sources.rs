//! Tells the format of each source, and finds the wordnet in an unpacked release.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use lexent_source::{Error, Result, extension, files};

use super::{multiwordnet, princeton};

/// How far into an XML file its root element is looked for. A licence in a comment may come first.
const XML_HEAD_BYTES: u64 = 64 << 10;

/// The files and folders of a wordnet, by format.
#[derive(Default)]
pub(super) struct Sources {
    pub princeton: Vec<PathBuf>,
    pub multiwordnet: Vec<PathBuf>,
    pub lmf: Vec<PathBuf>,
    pub tabs: Vec<PathBuf>,
}

impl Sources {
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths {
            if path.is_dir() {
                sources.search(path)?;
            } else if extension(path) == "xml" {
                sources.lmf.push(path.clone());
            } else {
                sources.tabs.push(path.clone());
            }
        }
        Ok(sources)
    }

    /// Finds the wordnet in or below a folder, which may also hold a licence, a read-me and other files.
    fn search(&mut self, root: &Path) -> Result<()> {
        let files = files(root)?;
        let folders: BTreeSet<_> =
            files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|folder| folder.starts_with(root)).collect();
        let with_extension = |wanted: &'static str| files.iter().filter(move |file| extension(file) == wanted);
        let lmf: Vec<_> = with_extension("xml").filter(|file| is_lmf(file)).cloned().collect();

        if let Some(folder) = folders.iter().find(|folder| multiwordnet::is_in(folder)) {
            self.multiwordnet.push(folder.into());
        } else if let Some(folder) = folders.iter().find(|folder| princeton::is_in(folder)) {
            self.princeton.push(folder.into());
        } else if !lmf.is_empty() {
            self.lmf.extend(lmf);
        } else {
            match Vec::from_iter(with_extension("tab"))[..] {
                [file] => self.tabs.push(file.clone()),
                [] => {
                    let expected = "Princeton's data.noun, MultiWordNet's folder `common`, or a WN-LMF or .tab file";
                    return Err(Error::in_file(root, format_args!("holds no wordnet; it should have {expected}")));
                }
                // They may be of different languages.
                _ => return Err(Error::in_file(root, "holds several .tab files; name those of one language")),
            }
        }
        Ok(())
    }
}

/// Whether an XML file is WN-LMF. An unreadable one counts as such, so that its reader reports the cause.
fn is_lmf(path: &Path) -> bool {
    let mut head = Vec::new();
    let is_read = lexent_source::open(path).is_ok_and(|file| file.take(XML_HEAD_BYTES).read_to_end(&mut head).is_ok());
    !is_read || String::from_utf8_lossy(&head).to_lowercase().contains("<lexicalresource")
}
