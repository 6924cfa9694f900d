//! `bindgen WASM FOLDER` does the part of the `wasm-bindgen` command that the package needs.
//! It compiles much sooner than that command, and the lock file keeps it at the binding's version.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a WebAssembly file, and a folder for the results".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
