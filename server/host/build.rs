//! Has cargo compile the crate again when a built-in pack changes, since `include_dir!` cannot notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=../../packs");
}
