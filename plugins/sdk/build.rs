//! Generates the plugin messages, with no `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../proto/lexent/plugin");
    let descriptors = protox::compile(["lexent/plugin/v1/plugin.proto"], ["../../proto"])?;
    prost_build::Config::new().btree_map(["."]).compile_fds(descriptors)?;
    Ok(())
}
