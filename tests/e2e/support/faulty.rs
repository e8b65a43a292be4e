//! Builds C plugins, and drives the one that misbehaves on request.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

use super::{Run, Sandbox, eventually, fixture};

pub fn library(name: &str) -> String {
    format!("{DLL_PREFIX}lexent_{name}{DLL_SUFFIX}")
}

impl Sandbox {
    /// Has `faulty.c` as its only resource, `judge`. `settings` come first in the configuration.
    pub fn faulty(settings: &str) -> Self {
        Self::faulty_with(&["-DENTRY=lexent_faulty_plugin", "-DVERSION=1"], settings)
    }

    pub fn faulty_with(flags: &[&str], settings: &str) -> Self {
        let sandbox = Self::new();
        sandbox.compile(&fixture("faulty.c"), "faulty", flags);
        sandbox.write("lexent.toml", format!("{settings}\nlanguages.en.resources.judge.plugin = 'faulty'\n"));
        sandbox
    }

    pub fn compile(&self, source: &Path, name: &str, flags: &[&str]) {
        let mut command = Command::new("cc");
        command
            .args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-I"])
            .arg(fixture("../../plugins/sdk/include"));
        command.args(flags).arg(source).arg("-o").arg(self.path(library(name))).succeeds();
    }

    /// How many calls with the word "hold" have reached the plugin.
    pub fn held(&self) -> u64 {
        self.path("calls").metadata().map_or(0, |calls| calls.len())
    }

    pub fn await_held(&self) {
        eventually(|| self.held() > 0);
    }

    pub fn release(&self) {
        self.write("released", "");
    }
}
