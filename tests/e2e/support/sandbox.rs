//! A temporary folder in which a test runs the program on tiny resources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::model::{self, Head};
use super::{Run, fixture};

pub const MORPHOLOGY: &str =
    "morphology = { plugin = 'morphology', source = 'inflections.csv', settings = { grammar = 'en' } }";

const TINY: &str = r#"
[languages.en.resources]
morphology = { plugin = "morphology", source = "inflections.csv", settings = { grammar = "en" } }
wordnet = { plugin = "wordnet", source = "wordnet" }
thesaurus = { plugin = "thesaurus", source = "thesaurus.txt", settings = { format = "moby" } }
masked_model = { plugin = "encoder", source = "masked", settings = { head = "masked" } }
pair_model = { plugin = "encoder", source = "pair", settings = { head = "pair" } }
"#;

const HUB_VARIABLES: [&str; 7] = [
    "HF_TOKEN",
    "HUGGING_FACE_HUB_TOKEN",
    "HF_TOKEN_PATH",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN",
    "HF_HUB_OFFLINE",
    "TRANSFORMERS_OFFLINE",
    "HUGGINGFACE_HUB_CACHE",
];

/// A folder with its own data, model cache and `lexent.toml`, which names tiny resources.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for file in fs::read_dir(fixture("wordnet")).unwrap().map(Result::unwrap) {
            sandbox.write(Path::new("wordnet").join(file.file_name()), fs::read(file.path()).unwrap());
        }
        for name in ["inflections.csv", "thesaurus.txt"] {
            sandbox.write(name, fs::read(fixture(name)).unwrap());
        }
        model::write(&sandbox.path("masked"), Head::Masked);
        model::write(&sandbox.path("pair"), Head::Pair(&["entailment", "neutral", "contradiction"]));
        sandbox.write("lexent.toml", TINY);
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(String) -> String) {
        self.write(name, change(fs::read_to_string(self.path(name)).unwrap()));
    }

    /// Changes the lowest byte of every weight of the model in a folder, as fine-tuning does.
    pub fn fine_tune(&self, model: &str) {
        let name = format!("{model}/model.safetensors");
        let mut weights = fs::read(self.path(&name)).unwrap();
        let start = 8 + u64::from_le_bytes(weights[..8].try_into().unwrap()) as usize;
        weights[start..].iter_mut().step_by(4).for_each(|byte| *byte ^= 1);
        self.write(name, weights);
    }

    /// The built file whose name starts with a prefix.
    pub fn built(&self, prefix: &str) -> PathBuf {
        let mut files = self.files("home/resources").into_iter();
        files.find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(prefix)).unwrap()
    }

    /// Every file below a folder.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().map(|entry| entry.unwrap().path());
        entries.flat_map(|path| if path.is_dir() { self.files(path) } else { vec![path] }).collect()
    }

    pub fn lexent(&self, arguments: &[&str]) -> Command {
        let mut command = super::command(&self.path("home"));
        command.current_dir(self.0.path()).env("LEXENT_CONFIG", "lexent.toml");
        // The developer's own cache and token must stay out of the tests.
        for name in HUB_VARIABLES {
            command.env_remove(name);
        }
        command.env("HF_HUB_CACHE", self.path("hub")).env("HF_HOME", self.path("hf")).env("NO_PROXY", "127.0.0.1");
        command.env("LEXENT_PLUGIN_DIRS", std::env::join_paths([self.path(""), super::plugin_dir()]).unwrap());
        command.args(arguments);
        command
    }

    /// Replaces the configuration by one with these resources, one on each line.
    pub fn configure(&self, resources: &[&str]) {
        self.write("lexent.toml", format!("[languages.en.resources]\n{}\n", resources.join("\n")));
    }

    /// The substitutes of a target by one method, the best first.
    #[track_caller]
    pub fn ranked(&self, method: &str, marked: &str) -> Vec<String> {
        let response = self.lexent(&["substitute", marked, "--json", "--limit", "100", "--method", method]).json();
        let substitutes = response["substitutes"].as_array().unwrap().iter();
        substitutes.map(|substitute| substitute["text"].as_str().unwrap().to_owned()).collect()
    }

    /// All substitutes of a target, in the order of the alphabet.
    #[track_caller]
    pub fn substitutes(&self, marked: &str) -> Vec<String> {
        let mut texts = self.ranked("", marked);
        texts.sort();
        texts
    }
}
