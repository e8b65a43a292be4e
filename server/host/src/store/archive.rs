//! Unpacks zip and tar archives.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

enum Format {
    Zip,
    Tar,
    TarGzip,
    TarXz,
}

fn format_of(path: &Path) -> Option<Format> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let formats = [
        (".zip", Format::Zip),
        (".whl", Format::Zip),
        (".tar", Format::Tar),
        (".tar.gz", Format::TarGzip),
        (".tgz", Format::TarGzip),
        (".tar.xz", Format::TarXz),
    ];
    formats.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| format)
}

/// Whether a file's name says that it is an archive that can be unpacked.
pub(super) fn is_archive(path: &Path) -> bool {
    format_of(path).is_some()
}

/// Unpacks an archive into a folder. Both `zip` and `tar` keep every entry inside that folder.
pub(super) fn extract(archive: &Path, folder: &Path) -> io::Result<()> {
    let file = BufReader::new(File::open(archive)?);
    match format_of(archive) {
        Some(Format::Zip) => Ok(zip::ZipArchive::new(file)?.extract(folder)?),
        Some(Format::Tar) => tar::Archive::new(file).unpack(folder),
        Some(Format::TarGzip) => tar::Archive::new(MultiGzDecoder::new(file)).unpack(folder),
        Some(Format::TarXz) => tar::Archive::new(XzReader::new(file, true)).unpack(folder),
        None => Err(io::Error::other("it is no zip or tar archive")),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn no_entry_leaves_the_folder() {
        let outer = tempfile::tempdir().unwrap();
        let [folder, tgz, whl] = ["folder", "a.tgz", "a.whl"].map(|name| outer.path().join(name));
        fs::create_dir(&folder).unwrap();

        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(File::create(&tgz).unwrap(), Default::default()));
        let entries = [("kept", ""), ("../escaped", ""), ("up", ".."), ("up/escaped", "")];
        for (name, link) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
            header.set_entry_type(if link.is_empty() { tar::EntryType::Regular } else { tar::EntryType::Symlink });
            header.set_size(0);
            header.set_cksum();
            tar.append(&header, io::empty()).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap();
        let mut zip = zip::ZipWriter::new(File::create(&whl).unwrap());
        zip.start_file("../escaped", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"x").unwrap();
        zip.finish().unwrap();

        assert!(extract(&tgz, &folder).is_err() && extract(&whl, &folder).is_err());
        assert!(folder.join("kept").exists() && !outer.path().join("escaped").exists());
    }
}
