//! Unpacks the archives in which wordnets are released.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use lexent_source::{Error, Result, Unpacked, unpack_limit};
use lzma_rust2::XzReader;
use tempfile::TempDir;

/// The most memory that unpacking an `.xz` file may take. The strongest preset of `xz` needs 65 MiB.
const XZ_KIBIBYTES: u32 = 256 << 10;

#[derive(Clone, Copy)]
enum Kind {
    Tar,
    TarGz,
    TarXz,
    Zip,
    /// One compressed file, such as `wordnet.xml.xz`.
    Xz,
}

/// The kind of archive by the end of its name. The first match counts.
const ENDINGS: [(&str, Kind); 7] = [
    (".tar", Kind::Tar),
    (".tar.gz", Kind::TarGz),
    (".tgz", Kind::TarGz),
    (".tar.xz", Kind::TarXz),
    (".txz", Kind::TarXz),
    (".zip", Kind::Zip),
    (".xz", Kind::Xz),
];

/// The unpacked archives of one build. Their folders are deleted when this is dropped.
pub(super) struct Archives<'a> {
    parent: &'a Path,
    /// Each archive, with the folder that it is unpacked in.
    unpacked: Vec<(PathBuf, TempDir)>,
}

impl<'a> Archives<'a> {
    /// Unpacks beside the built file, since the system's temporary folder is often in memory.
    pub fn beside(output: &'a Path) -> Self {
        Self { parent: output.parent().unwrap_or(output), unpacked: Vec::new() }
    }

    /// The folder with the contents of an archive. Any other path comes back as it is.
    pub fn unpack(&mut self, path: &Path) -> Result<PathBuf> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some(&(_, kind)) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending) && !path.is_dir()) else {
            return Ok(path.to_owned());
        };
        let file = File::open(path).map_err(|error| Error::cannot_open(path, error))?;
        let folder = tempfile::tempdir_in(self.parent).map_err(|error| Error::cannot_open(self.parent, error))?;
        let mut output = Output { folder: folder.path(), bytes_left: unpack_limit(path)? };
        output.unpack(kind, path, BufReader::new(file)).map_err(|error| Error::cannot_read(path, error))?;

        let contents = folder.path().to_owned();
        self.unpacked.push((path.to_owned(), folder));
        Ok(contents)
    }

    /// Makes an error about an unpacked file name the archive that holds it.
    pub fn locate(&self, mut error: Error) -> Error {
        for (archive, folder) in &self.unpacked {
            if let Ok(member) = error.path.strip_prefix(folder) {
                error.path = archive.components().chain(member.components()).collect();
            }
        }
        error
    }
}

/// The folder that one archive is unpacked in. Only plain files are written, and only inside it.
struct Output<'a> {
    folder: &'a Path,
    /// How much more the archive may unpack to.
    bytes_left: u64,
}

impl Output<'_> {
    fn unpack(&mut self, kind: Kind, path: &Path, file: BufReader<File>) -> io::Result<()> {
        let xz = |file| XzReader::new_mem_limit(file, true, XZ_KIBIBYTES);
        match kind {
            Kind::Tar => self.unpack_tar(file),
            Kind::TarGz => self.unpack_tar(MultiGzDecoder::new(file)),
            Kind::TarXz => self.unpack_tar(xz(file)),
            Kind::Zip => self.unpack_zip(file),
            Kind::Xz => self.write(Path::new(path.file_stem().unwrap_or_default()), xz(file)),
        }
    }

    fn unpack_tar(&mut self, reader: impl Read) -> io::Result<()> {
        // The limit also covers the headers and the entries that are passed over.
        let mut archive = tar::Archive::new(Unpacked { reader, bytes_left: self.bytes_left });
        for entry in archive.entries()? {
            let entry = entry?;
            if entry.header().entry_type().is_file() {
                let name = entry.path()?.into_owned();
                self.write(&name, entry)?;
            }
        }
        // The decompressor checks its checksum only at the end of the stream.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn unpack_zip(&mut self, file: BufReader<File>) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(file)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            if let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) {
                self.write(&name, entry)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, name: &Path, reader: impl Read) -> io::Result<()> {
        let mut path = self.folder.to_owned();
        path.extend(name.components().filter(|component| matches!(component, Component::Normal(_))));
        fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
        self.bytes_left -= io::copy(&mut Unpacked { reader, bytes_left: self.bytes_left }, &mut File::create(path)?)?;
        Ok(())
    }
}
