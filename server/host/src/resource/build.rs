//! Converting a resource's sources into the file that its plugin serves from.

use std::fs;
use std::path::{Path, PathBuf};

use lexent_sdk::proto::request::Kind;
use lexent_sdk::proto::{BuildRequest, InspectRequest};

use super::{Resource, absolute_path, absolute_paths, documents};
use crate::error::At;
use crate::store::{Inspect, Locked, Policy};
use crate::{Language, Result};

impl Resource {
    /// Builds the resource from sources that are on this machine, and opens it.
    pub(crate) fn build(&self, language: &Language, store: &Locked, policy: Policy) -> Result<()> {
        let paths = if self.description.format.is_empty() {
            self.shared.store.unbuilt_paths(self.recipe())?
        } else {
            eprintln!("Building `{}` of language `{}`", self.name, self.language);
            vec![store.build(self.recipe(), |sources, output| self.convert(language, sources, output))?]
        };
        self.connect(&paths, policy).map_err(|error| self.error(error))?;
        self.shared.store.record_commits(self.recipe())
    }

    /// Builds the resource's file outside the store. An earlier file stays until the new one is whole.
    pub(crate) fn export(&self, language: &Language, output: &Path) -> Result<()> {
        let sources = self.shared.store.unbuilt_paths(self.recipe())?;
        let staging = output.with_added_extension("partial");
        // An interrupted build may have left this folder.
        let _ = fs::remove_dir_all(&staging);
        fs::create_dir(&staging).at(&staging)?;
        let built = staging.join("built");
        let outcome = self.convert(language, &sources, &built).and_then(|()| fs::rename(&built, output).at(output));
        outcome.and(fs::remove_dir_all(&staging).at(&staging))
    }

    /// Writes the built file. Temporary files go into the same folder.
    fn convert(&self, language: &Language, sources: &[PathBuf], output: &Path) -> Result<()> {
        // A file from `lexent build` is copied, so that the user may overwrite theirs while it is served.
        if let [built] = sources
            && lexent_sdk::store::header_of(built).is_some()
        {
            let checked = self.open_verified(sources, Policy { verify: true, lazy: true, ..Policy::default() });
            checked.map_err(|error| self.error(format_args!("{error}; write it again with `lexent build`")))?;
            return fs::copy(built, output).map(drop).at(output);
        }
        let mut request = BuildRequest {
            settings: self.settings.clone(),
            sources: absolute_paths(sources),
            output: absolute_path(output),
            documents: String::new(),
        };
        if self.reads_text() {
            let path = output.with_file_name("documents");
            documents::write(language, &self.config.sources, self.description.terms(), &path)
                .map_err(|error| self.error(error))?;
            request.documents = absolute_path(&path);
        }
        self.provider.call(Kind::Build(request)).map_err(|error| self.error(error))
    }
}

impl Inspect for Resource {
    fn inspect(&self, folder: &Path) -> Result<()> {
        let request = InspectRequest { settings: self.settings.clone(), folder: absolute_path(folder) };
        match self.provider.call(Kind::Inspect(request)) {
            Ok(()) | Err(lexent_sdk::Error::Unsupported(_)) => Ok(()),
            Err(error) => Err(self.error(error)),
        }
    }
}
