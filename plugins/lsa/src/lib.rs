//! The `lsa` plugin: a latent semantic space, from a truncated SVD of a term-by-document matrix.
//!
//! The setting `role` says what it serves as: `vectors`, for the `lsa` method of substitution, or `corpus`, for query
//! expansion.

mod corpus;
mod matrix;
mod space;
mod svd;

use lexent_sdk::proto::DescribeResponse;
use lexent_sdk::{Build, Corpus, Error, Open, Plugin, Result, Settings, Vectors};

use crate::corpus::Index;
use crate::space::Space;

/// An open resource.
pub struct Lsa(Data);

enum Data {
    Vectors(Space),
    Corpus(Box<Index>),
}

#[derive(Clone, Copy)]
enum Role {
    Vectors,
    Corpus,
}

impl Role {
    fn of(settings: &Settings) -> Result<Self> {
        Ok(settings.choice("role", &[("vectors", Self::Vectors), ("corpus", Self::Corpus)])?.unwrap_or(Self::Vectors))
    }
}

impl Plugin for Lsa {
    fn describe(settings: &Settings) -> Result<DescribeResponse> {
        match Role::of(settings)? {
            Role::Vectors => Space::describe(settings),
            Role::Corpus => corpus::describe(settings),
        }
    }

    fn build(build: &Build) -> Result<()> {
        let (Some(documents), []) = (&build.documents, build.sources.as_slice()) else {
            let remedy = "a space's `source` is `corpus:FILE`, `glosses:RESOURCE` or a built file";
            return Err(match build.sources.first() {
                Some(path) => Error::in_file(path, format_args!("is no built space, or is damaged; {remedy}")),
                None => Error::Invalid(remedy.into()),
            });
        };
        match Role::of(&build.settings)? {
            Role::Vectors => Space::build(build, documents),
            Role::Corpus => corpus::build(build, documents),
        }
    }

    fn open(open: &Open) -> Result<Self> {
        Ok(Self(match Role::of(&open.settings)? {
            Role::Vectors => Data::Vectors(Space::open(open)?),
            Role::Corpus => Data::Corpus(Box::new(Index::open(open)?)),
        }))
    }

    fn vectors(&self) -> Option<&dyn Vectors> {
        if let Data::Vectors(space) = &self.0 { Some(space) } else { None }
    }

    fn corpus(&self) -> Option<&dyn Corpus> {
        if let Data::Corpus(index) = &self.0 { Some(&**index) } else { None }
    }
}

lexent_sdk::export!(lexent_lsa_plugin, Lsa);
