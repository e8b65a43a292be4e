//! What the released program stored opens with this one.

use std::path::Path;
use std::process::Command;

/// The same command, with its arguments, folder and environment, for another build of lexent.
pub fn with_program(program: &Path, command: &Command) -> Command {
    let mut copy = Command::new(program);
    copy.args(command.get_args()).current_dir(command.get_current_dir().unwrap());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => copy.env(name, value),
            None => copy.env_remove(name),
        };
    }
    copy
}
