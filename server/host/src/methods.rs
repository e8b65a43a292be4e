//! The methods of one task in one language, and which of them a request gets.

use lexent_core::Profile;

use crate::{Error, Result};

/// `M` is the trait of the task's methods.
pub(crate) struct Methods<M: ?Sized> {
    task: &'static str,
    /// The default comes first.
    methods: Vec<(Profile, Box<M>)>,
}

impl<M: ?Sized> Methods<M> {
    /// Takes the methods in order of preference. The default is the one that the configuration
    /// names, or else the first that `can_run`.
    pub fn new(
        task: &'static str,
        methods: Vec<(Profile, Box<M>)>,
        default: Option<&str>,
        can_run: impl Fn(&Profile) -> bool,
    ) -> Result<Self> {
        let mut all = Self { task, methods };
        let first = match default {
            Some(name) => all.position(name).map_err(|error| Error::Config(format!("`{task}_method`: {error}")))?,
            None => all.profiles().position(can_run).unwrap_or(0),
        };
        all.methods[..=first].rotate_right(1);
        Ok(all)
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.methods.iter().map(|(profile, _)| profile)
    }

    /// The method of this name, or the default for an empty one.
    pub fn get(&self, name: &str) -> Result<(Profile, &M)> {
        let (profile, method) = &self.methods[if name.is_empty() { 0 } else { self.position(name)? }];
        Ok((*profile, method))
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.profiles().position(|profile| profile.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::unknown(&format!("{} method", self.task), name, self.profiles().map(|profile| profile.name))
        })
    }
}
